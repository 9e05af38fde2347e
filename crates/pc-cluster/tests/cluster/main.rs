//! What `pc-cluster` promises.

mod boxes;
mod dbscan;
mod objects;
mod range_aware;

use pc_cluster::Point;
use proptest::test_runner::{Config, RngSeed};

fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}

/// A lattice of about `step` over the upright rectangle from `from` to `to`.
fn wall(from: [f32; 2], to: [f32; 2], height: f32, step: f32) -> Vec<Point> {
    let columns = ((to[0] - from[0]).hypot(to[1] - from[1]) / step).ceil() as usize;
    let place = |column: usize, axis: usize| {
        from[axis] + (to[axis] - from[axis]) * column as f32 / columns as f32
    };
    let rows = 0..=(height / step) as usize;
    rows.flat_map(|row| {
        (0..=columns).map(move |column| [place(column, 0), place(column, 1), row as f32 * step])
    })
    .collect()
}
