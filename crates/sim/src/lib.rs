#![doc = include_str!("../README.md")]

mod bodies;
mod datasets;
mod dice;
mod geometry;
mod lidar;
mod mount;
mod stereo;
pub mod tracks;
mod world;

pub use bodies::Kind;
pub use datasets::{
    LabelledObject, LabelledScene, ObjectConfig, ObjectGenerator, SceneConfig, SceneGenerator,
};
pub use lidar::{LidarConfig, LidarFrame, LidarObject, LidarSim, Mishap, Sensor};
pub use mount::Mount;
pub use stereo::{StereoConfig, StereoFrame, StereoObject, StereoSim};
pub use world::{Actor, WorldConfig};
