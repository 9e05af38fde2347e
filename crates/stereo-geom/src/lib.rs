//! Semi-global matching, triangulation and ground extraction for stereo cameras

mod error;
mod holes;
mod instruction_set;
mod sgm;
mod speckle;
mod workers;

pub use error::Error;
pub use holes::fill_holes;
pub use instruction_set::InstructionSet;
pub use sgm::{Paths, SemiGlobalMatcher, SgmConfig};
pub use speckle::remove_speckles;
