#![doc = include_str!("../README.md")]

mod description;
mod learned;
pub mod published;
#[cfg(feature = "train")]
pub mod train;

use description::Description;
pub use learned::{
    BuildError, LearnedModel, LearnedSettings, LearnedState, LearnedTracker, MotionNetwork,
};
pub use perception_nn::{Schedule, Weights, WeightsError};
