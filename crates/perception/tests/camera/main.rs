//! The camera pipelines, as a user's code drives them.

mod one_camera;
mod stereo;
mod stored;

use perception::Timestamp;

/// The time of a frame at 10 Hz.
fn time(frame: usize) -> Timestamp {
    Timestamp::from_seconds(frame as f64 / 10.0)
}
