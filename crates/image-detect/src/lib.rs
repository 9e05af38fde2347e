#![doc = include_str!("../README.md")]

mod detector;
#[cfg(feature = "burn")]
mod detr;
#[cfg(any(feature = "onnx", feature = "burn"))]
mod fit;
mod labels;
#[cfg(feature = "onnx")]
mod mask_rcnn;
mod network;
mod riders;
mod settings;
mod suppression;
mod tiling;
#[cfg(feature = "onnx")]
mod yolox;

pub use detector::ImageDetector;
pub use labels::Labels;
pub use network::{Network, Profile, Wanted};
pub use perception_nn::image::{ModelError, hub_name};
pub use settings::{DetectorSettings, Export};
