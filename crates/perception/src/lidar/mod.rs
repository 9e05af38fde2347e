//! The pipeline for a fixed LiDAR: filter, cluster, track, label, raise events.

mod builder;
mod config;
mod error;
mod fragments;
mod level;
mod output;
mod pipeline;
#[cfg(feature = "sim")]
mod street_score;

pub use builder::LidarBuilder;
pub use config::{ClustererChoice, FilterChoice, LidarConfig, TrackerChoice};
pub use error::LidarError;
pub use output::LidarOutput;
pub use pipeline::LidarPipeline;
#[cfg(feature = "sim")]
pub use street_score::StreetScore;
