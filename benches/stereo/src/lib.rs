//! The real stereo data under `PERCEPTION_DATA`, and scores on it.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result};

pub mod disparity;
pub mod scene;

/// The path of `name` in the real data.
pub fn data(name: &str) -> Result<PathBuf> {
    Ok(PathBuf::from(std::env::var_os("PERCEPTION_DATA").context("PERCEPTION_DATA is not set")?)
        .join(name))
}

/// The shortest of `repeats` runs of `work`, in milliseconds.
pub fn best_ms<T>(repeats: usize, mut work: impl FnMut() -> T) -> f64 {
    let once = |_| {
        let start = Instant::now();
        std::hint::black_box(work());
        start.elapsed().as_secs_f64() * 1e3
    };
    (0..repeats).map(once).fold(f64::INFINITY, f64::min)
}
