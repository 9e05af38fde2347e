#![doc = include_str!("../README.md")]

mod box3;
mod class;
mod cloud;
mod detection;
mod event;
mod image_box;
mod image_stage;
mod points;
pub mod road_user;
mod setting;
mod snapshot;
mod stage;
mod time;
mod track;
mod vision;
mod zone;

pub use box3::Box3;
pub use class::{Class, ClassEvidence, ClassScores};
pub use cloud::{
    Frame, MAX_POINTS, Origin, PointCloud, Scan, TooManyPoints, UnknownSensorPosition,
};
pub use detection::{Cluster, Detection};
pub use event::*;
pub use image_box::ImageBox;
pub use image_stage::{Depth, Detector, Embedder, Shot, Sighting};
pub use nalgebra;
pub use points::{AsPoints, Point, is_finite};
pub use setting::{SettingError, check_range};
pub use snapshot::{Snapshot, SnapshotError};
pub use stage::{Classifier, Clusterer, Filter, StageError, Tracker};
pub use time::Timestamp;
pub use track::{Prediction, Track, TrackId, TrackState};
pub use vision::*;
pub use zone::*;

/// A rigid transform from a sensor's axes to the world's.
pub type Pose = nalgebra::Isometry3<f64>;
