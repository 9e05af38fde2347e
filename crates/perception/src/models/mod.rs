//! Image networks by the name that a user gives: a file, a folder, or a name on the Hugging Face hub.

#[cfg(feature = "image-networks")]
mod market;

use std::path::Path;

pub use image_detect::{DetectorSettings, ModelError};
#[cfg(feature = "image-networks")]
pub use market::read_portraits;
use perception_core::{Detector, Embedder};
#[cfg(feature = "image-networks")]
use reid::networks::TripletEmbedder;

/// A YOLOX or Mask R-CNN from an ONNX file, or a DETR from a folder or a hub name such as
/// `facebook/detr-resnet-50`, with the settings that suit it.
pub fn detector(model: impl AsRef<Path>) -> Result<Box<dyn Detector>, ModelError> {
    detector_with(model, &DetectorSettings::default())
}

/// The same as [`detector`], with other settings.
pub fn detector_with(
    model: impl AsRef<Path>,
    settings: &DetectorSettings,
) -> Result<Box<dyn Detector>, ModelError> {
    let model = model.as_ref();
    settings.check()?;
    match Runtime::of(model)? {
        #[cfg(feature = "onnx")]
        Runtime::Onnx => Ok(Box::new(image_detect::ImageDetector::onnx(model, settings)?)),
        #[cfg(feature = "image-networks")]
        Runtime::Burn if model.is_file() => Err(ModelError::invalid(
            model,
            "give the folder that holds a DETR's weights and its config.json",
        )),
        #[cfg(feature = "image-networks")]
        Runtime::Burn => Ok(Box::new(image_detect::ImageDetector::detr(model, settings)?)),
        #[allow(unreachable_patterns, reason = "it is reached when a feature is off")]
        runtime => Err(runtime.missing(model)),
    }
}

/// Any embedder from an ONNX file, a `.safetensors` file written by `perception train reid`, or a
/// bare ResNet from a folder or a hub name such as `timm/resnet18.a1_in1k`.
pub fn embedder(model: impl AsRef<Path>) -> Result<Box<dyn Embedder>, ModelError> {
    let model = model.as_ref();
    match Runtime::of(model)? {
        #[cfg(feature = "onnx")]
        Runtime::Onnx => Ok(Box::new(reid::networks::OnnxEmbedder::open(model)?)),
        #[cfg(feature = "image-networks")]
        Runtime::Burn if model.is_file() => Ok(Box::new(TripletEmbedder::open(model)?)),
        #[cfg(feature = "image-networks")]
        Runtime::Burn => Ok(Box::new(TripletEmbedder::untrained(model, Default::default())?)),
        #[allow(unreachable_patterns, reason = "it is reached when a feature is off")]
        runtime => Err(runtime.missing(model)),
    }
}

/// What runs a model.
enum Runtime {
    Onnx,
    Burn,
}

impl Runtime {
    fn of(model: &Path) -> Result<Self, ModelError> {
        let is_weights =
            model.extension().is_some_and(|end| end.eq_ignore_ascii_case("safetensors"));
        match model.metadata() {
            Ok(entry) if entry.is_dir() || is_weights => Ok(Self::Burn),
            Ok(_) => Ok(Self::Onnx),
            Err(_) if image_detect::hub_name(model).is_some() => Ok(Self::Burn),
            Err(error) => Err(ModelError::invalid(model, error)),
        }
    }

    fn missing(self, model: &Path) -> ModelError {
        let cause = match self {
            Self::Onnx => "an ONNX model needs a build with the `onnx` feature",
            Self::Burn => {
                "this is no ONNX file, and a folder, a hub name or trained weights need a build \
                 with the `full` feature (in the library, `image-networks`)"
            }
        };
        ModelError::invalid(model, cause)
    }
}
