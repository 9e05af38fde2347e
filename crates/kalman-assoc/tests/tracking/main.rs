//! The tracker as its users see it.

mod field_cases;
mod filter;
mod fixed_sensor;
mod gating;
mod offline;
mod parts;
mod refusals;

use std::collections::BTreeSet;

use kalman_assoc::{Box3, Detection, Timestamp, Track, Tracker};
use proptest::test_runner::{Config, RngSeed};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// A source of standard normal numbers.
fn noise(seed: u64) -> impl FnMut() -> f64 {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    move || rng.sample(rand_distr::StandardNormal)
}

fn at(seconds: f64) -> Timestamp {
    Timestamp::from_seconds(seconds)
}

fn point(x: f64, y: f64) -> Detection {
    Detection::new(Box3::point([x, y, 0.0]))
}

fn car(x: f64, y: f64, yaw: f64) -> Detection {
    Detection::new(Box3::new([x, y, 0.8], [4.5, 1.8, 1.6], yaw))
}

/// Feeds `frames` at 10 Hz; `scene` is given each frame's number and its seconds.
fn run<Shape>(
    tracker: &mut impl Tracker<Shape>,
    frames: std::ops::Range<u32>,
    mut scene: impl FnMut(u32, f64) -> Vec<Detection<Shape>>,
) -> Vec<Vec<Track<Shape>>> {
    frames
        .map(|frame| (frame, f64::from(frame) / 10.0))
        .map(|(frame, seconds)| tracker.update(at(seconds), &scene(frame, seconds)).unwrap())
        .collect()
}

fn ids<Shape>(frames: &[Vec<Track<Shape>>]) -> Vec<u64> {
    Vec::from_iter(frames.iter().flatten().map(|track| track.id.0).collect::<BTreeSet<_>>())
}
