//! What joins [`deep_tracker`] to the rest: its model behind a camera's tracker and, with the
//! `train` feature, scenes to train it on.

mod figures;
#[cfg(feature = "train")]
mod scenes;

pub use figures::{LearnedFigureSettings, LearnedFigures};
#[cfg(feature = "train")]
pub use scenes::TrackScenes;
