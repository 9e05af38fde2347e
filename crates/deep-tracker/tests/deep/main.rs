//! The learned trackers, as a user sees them.

mod field_cases;
mod learned;
mod published;
#[cfg(feature = "train")]
mod training;
mod weights;

use kalman_assoc::{Box3, Detection, Timestamp, Track, Tracker};
use perception_sim::tracks::{Observer, Scenery, TrackFrame};

fn point(x: f64, y: f64) -> Detection {
    Detection::new(Box3::point([x, y, 0.0]))
}

fn at(seconds: f64) -> Timestamp {
    Timestamp::from_seconds(seconds)
}

/// Eight seconds under a detector with random faults.
fn scene(seed: u64) -> Vec<TrackFrame> {
    Observer::random(seed).watch(&Scenery::in_turn(seed).paths(8.0, seed), seed).unwrap()
}

fn run(tracker: &mut impl Tracker, frames: &[TrackFrame]) -> Vec<Vec<Track>> {
    frames.iter().map(|frame| tracker.update(frame.time, &frame.detections).unwrap()).collect()
}
