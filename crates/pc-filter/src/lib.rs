#![doc = include_str!("../README.md")]

mod background;
mod chain;
mod crop;
mod directions;
mod ground;
mod landmarks;
mod max_distance;
#[cfg(feature = "outliers")]
mod outlier;
mod stateless;
mod voxel;

pub use background::{AdaptiveBackground, BackgroundConfig};
pub use chain::Chain;
pub use crop::{Crop, CropConfig};
pub use ground::{GroundConfig, GroundFilter, floor_among};
pub use landmarks::Landmarks;
pub use max_distance::{MaxDistanceConfig, MaxDistanceFilter};
#[cfg(feature = "outliers")]
pub use outlier::{OutlierFilter, OutlierRule};
pub use perception_core::{
    Box3, Filter, Health, Point, Prediction, Scan, SettingError, StageError, Timestamp,
};
pub use voxel::VoxelFilter;
