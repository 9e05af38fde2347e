//! Accuracy runs and timings of the image networks.

pub mod crowd;
pub mod people;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use perception::image_detect::{DetectorSettings, ImageDetector};

/// The folder of the real data.
pub fn data() -> Result<PathBuf> {
    Ok(std::env::var_os("PERCEPTION_DATA").context("PERCEPTION_DATA is not set")?.into())
}

/// Loads a detector as itself, because the boxed stage does not say how long its network took.
pub fn detector(model: &Path, settings: &DetectorSettings) -> Result<ImageDetector> {
    #[cfg(feature = "burn")]
    if !model.is_file() {
        return Ok(ImageDetector::detr(model, settings)?);
    }
    Ok(ImageDetector::onnx(model, settings)?)
}
