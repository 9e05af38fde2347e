#![cfg_attr(feature = "sim", doc = include_str!("../README.md"))]
#![cfg_attr(not(feature = "sim"), doc = env!("CARGO_PKG_DESCRIPTION"))]

#[cfg(feature = "camera")]
pub mod camera;
#[cfg(all(feature = "camera", feature = "io"))]
pub mod detections;
pub mod labelling;
pub mod learned;
pub mod lidar;
#[cfg(any(feature = "onnx", feature = "image-networks"))]
pub mod models;
#[cfg(feature = "io")]
pub mod scoring;
pub mod site;
mod timing;

#[cfg(feature = "camera")]
pub use camera::{CameraConfig, ImagePipeline, StereoPipeline};
#[cfg(any(feature = "onnx", feature = "image-networks"))]
pub use image_detect;
pub use kalman_assoc as tracking;
pub use lidar::{LidarConfig, LidarPipeline};
pub use pc_cluster as cluster;
pub use pc_filter as filter;
pub use perception_core::*;
#[cfg(feature = "io")]
pub use perception_io as io;
pub use perception_metrics as metrics;
#[cfg(feature = "sim")]
pub use perception_sim as sim;
#[cfg(feature = "viz")]
pub use perception_viz as viz;
pub use timing::{StageTime, StageTimes};
pub use {deep_tracker, pointnet, scene_events};
#[cfg(feature = "camera")]
pub use {reid, stereo_geom, stereo_track};
