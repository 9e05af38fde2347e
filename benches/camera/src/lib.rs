//! Accuracy runs of the camera pipelines, shared by `camera-accuracy` and the tests.

pub mod depths;
pub mod pairs;
pub mod pets;
pub mod rendered;

use std::path::PathBuf;

use anyhow::{Context, Result};

/// The path of `name` in the real data.
pub fn data(name: &str) -> Result<PathBuf> {
    let root = std::env::var_os("PERCEPTION_DATA").context("PERCEPTION_DATA is not set")?;
    Ok(PathBuf::from(root).join(name))
}
