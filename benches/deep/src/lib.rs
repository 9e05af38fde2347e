//! Measures the learned trackers against Kalman filters.

pub mod constant_velocity;
pub mod forecast;
pub mod hour;
pub mod real;
pub mod thesis;

use anyhow::{Result, anyhow};
use kalman_assoc::{Box3, Expectation, MultiTracker, Tracker};
use perception_metrics::{GroundDistance, Sequence, TrackingScores, Truth};
use perception_sim::tracks::TrackFrame;

fn default_tracker<M: Expectation>(model: M) -> Result<MultiTracker<M>> {
    Ok(MultiTracker::with_model(model, Default::default(), Default::default())?)
}

/// Matches up to 1 m apart.
fn sequence() -> Result<Sequence<GroundDistance>> {
    Ok(Sequence::new(GroundDistance::new(1.0)?))
}

/// Only the objects that `counts` accepts must be found; a track on any other is neither right nor wrong.
fn truth(frame: &TrackFrame, counts: impl Fn(u64) -> bool) -> Vec<Truth<Box3>> {
    (frame.objects.iter())
        .map(|&(id, place)| Truth::new(id, Box3::point(place.push(0.0))).ignored_if(!counts(id)))
        .collect()
}

/// Scores `tracker` on `frames`.
pub fn score(mut tracker: impl Tracker, frames: &[TrackFrame]) -> Result<TrackingScores> {
    let mut sequence = sequence()?;
    for (number, frame) in (0..).zip(frames) {
        let tracks =
            tracker.update(frame.time, &frame.detections).map_err(|error| anyhow!(error))?;
        sequence.push(number, &truth(frame, |_| true), &tracks)?;
    }
    Ok(sequence.score())
}
