//! Embeddings without a model, the gallery and the repair.

mod gallery;
mod repair;
mod stripes;

use perception_core::{Timestamp, TrackId};
use reid::Glimpse;

/// The time of a frame at 10 Hz.
fn time(frame: u64) -> Timestamp {
    Timestamp::from_seconds(frame as f64 / 10.0)
}

/// Someone in one of eight outfits, who walks along the line `y` at 1 m/s.
fn walker(track: u64, outfit: usize, frame: u64, y: f64) -> Glimpse {
    let mut looks = vec![0.15; 8];
    looks[outfit] = 1.0;
    looks[frame as usize % 8] += 0.1;
    let glimpse = Glimpse::new(TrackId(track), [frame as f64 / 10.0, y], 1.7).with_embedding(looks);
    Glimpse { velocity: [1.0, 0.0].into(), ..glimpse }
}
