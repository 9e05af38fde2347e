#![doc = include_str!("../README.md")]

mod cpu;
#[cfg(feature = "image")]
pub mod image;
mod layer;
mod ops;
mod schedule;
#[cfg(feature = "train")]
pub mod train;
mod weights;

pub use cpu::{Cpu, Matrix};
pub use layer::{Layer, Tracer};
pub use ops::{Dense, Finish, Gathered, Ops, softmax};
pub use schedule::{Optimiser, Schedule};
pub use weights::{Array, Weights, WeightsError};
