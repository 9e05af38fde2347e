#![doc = include_str!("../README.md")]

mod corners;
mod flow;
mod patch;
mod pyramid;

pub use corners::{Corner, CornerConfig, CornerDetector, CornerResponse};
pub use flow::{FlowConfig, FrameSizesDiffer, Lost, OpticalFlow};
pub use pyramid::Pyramid;
