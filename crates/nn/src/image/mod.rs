//! What the networks that look at images share: their input, ONNX sessions, ResNet and the hub.

mod batch;
mod error;
mod hub;
#[cfg(feature = "onnx")]
pub mod onnx;
#[cfg(feature = "resnet")]
mod pretrained;
#[cfg(feature = "resnet")]
mod resnet;

pub use batch::{Batch, Colours};
pub use error::{ModelError, Shape};
pub use hub::hub_name;
#[cfg(feature = "resnet")]
pub use pretrained::{Tensors, pretrained_config, pretrained_weights};
#[cfg(feature = "resnet")]
pub use resnet::{ResNet, ResNetLayout};
