//! The scores against plain references, published tables and the benchmarks' fine print.

mod classification;
mod detection;
mod errors;
mod reference;
mod rules;
mod tracking;

use perception_core::ImageBox;
use proptest::test_runner::{Config, RngSeed};

fn seeded() -> Config {
    Config { failure_persistence: None, rng_seed: RngSeed::Fixed(3), ..Config::default() }
}

/// A box 40 pixels square whose left edge is at `left`.
fn square(left: f64) -> ImageBox {
    ImageBox::from_corner(left, 0.0, 40.0, 40.0)
}
