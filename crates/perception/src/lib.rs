#![doc = include_str!("../README.md")]

pub mod camera;
pub mod detections;
pub mod labelling;
pub mod learned;
pub mod lidar;
pub mod models;
pub mod scoring;
pub mod site;
mod timing;

pub use camera::{CameraConfig, ImagePipeline, StereoPipeline};
pub use kalman_assoc as tracking;
pub use lidar::{LidarConfig, LidarPipeline};
pub use pc_cluster as cluster;
pub use pc_filter as filter;
pub use perception_core::*;
pub use perception_io as io;
pub use perception_metrics as metrics;
pub use perception_sim as sim;
pub use perception_viz as viz;
pub use pointnet;
pub use stereo_geom;
pub use stereo_track;
pub use timing::{StageTime, StageTimes};
pub use {deep_tracker, image_detect, reid, scene_events};
