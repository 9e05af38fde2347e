//! Trackers that are fed their own output for an hour.

use anyhow::{Result, anyhow};
use kalman_assoc::Tracker;
use perception_sim::tracks::{Observer, Scenery, TrackFrame};

/// An hour of a street whose people and vehicles are there throughout.
pub fn street() -> Result<Vec<TrackFrame>> {
    Ok(Observer::default().watch(&Scenery::Street.paths(3600.0, 2022), 2022)?)
}

/// The mean distance from each detected object to the track that its detection fed, in each of six
/// equal parts of `frames`.
pub fn errors(mut tracker: impl Tracker, frames: &[TrackFrame]) -> Result<Vec<f64>> {
    let mean_error = |part: &[TrackFrame]| {
        let mut errors = Vec::new();
        for frame in part {
            let tracks =
                tracker.update(frame.time, &frame.detections).map_err(|error| anyhow!(error))?;
            errors.extend(tracks.iter().filter_map(|track| {
                let id = frame.sources[track.detection?]?;
                let (_, place) = frame.objects.iter().find(|object| object.0 == id)?;
                Some((track.shape.center.xy() - place).norm())
            }));
        }
        Ok(crate::forecast::mean(errors.iter()))
    };
    frames.chunks(frames.len().div_ceil(6)).map(mean_error).collect()
}
