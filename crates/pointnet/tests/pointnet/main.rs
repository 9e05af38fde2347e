//! The crate as a user sees it.

mod architectures;
mod field_cases;
mod geometry;
#[cfg(feature = "train")]
mod training;

use perception_core::Point;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

fn rng(seed: u64) -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(seed)
}

/// `count` points spread through a box of `size` some metres from the origin.
fn filled_box(size: Point, count: usize, seed: u64) -> Vec<Point> {
    let mut rng = rng(seed);
    (0..count).map(|_| size.map(|side| 3.0 + side * rng.random::<f32>())).collect()
}
