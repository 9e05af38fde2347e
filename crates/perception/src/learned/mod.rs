//! What joins [`deep_tracker`] to the rest: its model behind a camera's tracker and, with the
//! `train` feature, scenes to train it on.

#[cfg(feature = "camera")]
mod figures;
#[cfg(feature = "train")]
mod scenes;

#[cfg(feature = "camera")]
pub use figures::{LearnedFigureSettings, LearnedFigures};
#[cfg(feature = "train")]
pub use scenes::TrackScenes;
