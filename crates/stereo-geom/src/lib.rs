#![doc = include_str!("../README.md")]

mod cloud;
mod error;
mod foot;
mod ground;
mod holes;
mod instruction_set;
mod locate;
mod obstacles;
mod rectifier;
mod rig;
mod sgm;
mod speckle;
mod triangulation;
mod uv_disparity;
mod workers;

pub use cloud::StereoCloud;
pub use error::Error;
pub use foot::FootPoint;
pub use ground::{Ground, GroundConfig, GroundEstimator};
pub use holes::fill_holes;
pub use instruction_set::InstructionSet;
pub use locate::{Location, Locator, LocatorConfig};
pub use obstacles::{ObstacleConfig, ObstacleMasks};
pub use rectifier::{Rectifier, Side, distort};
pub use rig::{StereoNoise, StereoPoint, StereoRig};
pub use sgm::{Paths, SemiGlobalMatcher, SgmConfig};
pub use speckle::remove_speckles;
pub use triangulation::triangulate;
pub use uv_disparity::{u_disparity, v_disparity};
