#![doc = include_str!("../README.md")]

mod abstraction;
mod architecture;
mod batch;
mod classifier;
mod dataset;
mod design;
mod input;
mod lanes;
mod model;
mod neighbours;
mod network;
mod propagation;
mod recipe;
mod sampling;
mod segmenter;
#[cfg(feature = "train")]
pub mod train;

pub use abstraction::{Neighbourhoods, Scale, SetAbstraction};
pub use architecture::Architecture;
pub use batch::{Batch, Level};
pub use classifier::{PointClassifier, decide};
pub use dataset::{Dataset, Sample};
pub use design::{Design, MAX_CLASSES, Normalisation, Output};
pub use model::{Description, FeatureMismatch};
pub use neighbours::{Groups, ball_query};
pub use perception_nn as nn;
pub use propagation::{FeaturePropagation, Interpolation};
pub use recipe::Recipe;
pub use sampling::{Pick, Sampler, farthest_points};
pub use segmenter::{Segmentation, Segmenter};
