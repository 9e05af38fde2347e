//! Learned embedders: any ONNX model with the `onnx` feature, and the stereo thesis's two triplet
//! networks, with their training, with `burn`.

mod architecture;
#[cfg(any(feature = "onnx", feature = "burn"))]
mod crops;
#[cfg(feature = "onnx")]
mod onnx;
#[cfg(feature = "burn")]
mod triplet;

pub use architecture::Architecture;
#[cfg(feature = "onnx")]
pub use onnx::OnnxEmbedder;
#[cfg(any(feature = "onnx", feature = "burn"))]
pub use perception_nn::image::{Colours, ModelError};
#[cfg(feature = "burn")]
pub use triplet::{Portrait, Recipe, Training, TrainingError, TripletEmbedder, batch_hard_loss};
