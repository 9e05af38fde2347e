#![doc = include_str!("../README.md")]

mod association;
mod error;
mod frame_steps;
mod life;
mod measurement;
mod motion;
mod offline;
mod outline;
mod pose;
mod presets;
mod saved;
mod tracker;

pub use association::{
    AssociationSettings, Associator, Candidates, Cost, Distance, Grid, Likelihood, MAX_PAIRS,
    Optimal, TooCrowded,
};
pub use error::TrackError;
pub use life::{Existence, History, LifeSettings, Scores};
pub use measurement::Measurement;
pub use motion::{
    BoxModel, BoxMotion, BoxState, Estimate, Expectation, Fit, ImageModel, ImageMotion, ImageState,
    Kalman, MotionModel, Window,
};
pub use nalgebra;
pub use offline::{RefineSettings, Refiner};
pub use outline::{OutlineSettings, OutlineTracker};
pub use perception_assign as assign;
pub use perception_core::{
    Box3, Class, Detection, ImageBox, Pose, Prediction, SettingError, StageError, Timestamp, Track,
    TrackId, TrackState, Tracker,
};
pub use presets::{Baseline, BoxSettings, BoxTracker, ImageSettings, ImageTracker, Settings};
pub use saved::SavedTracks;
pub use tracker::MultiTracker;
