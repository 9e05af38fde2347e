//! What the networks that look at images share: their input, ONNX sessions, ResNet and the hub.

mod batch;
mod error;
mod hub;
#[cfg(feature = "onnx")]
pub mod onnx;

pub use batch::{Batch, Colours};
pub use error::{ModelError, Shape};
pub use hub::hub_name;
