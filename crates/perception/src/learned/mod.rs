//! Scenes to train a learned tracker on, with the `train` feature. The trackers themselves are in
//! [`deep_tracker`].

#[cfg(feature = "train")]
mod scenes;

#[cfg(feature = "train")]
pub use scenes::TrackScenes;
