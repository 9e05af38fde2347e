use std::path::Path;

use perception_core::{ImageSize, RgbImage};
use perception_nn::image::{Batch, Colours, ModelError, ResNet, ResNetLayout, pretrained_weights};
use perception_nn::train::burn::tensor::Device;
use perception_nn::train::download;
use perception_nn::{Weights, WeightsError};

/// Crops in one pass when nothing is learned.
pub(super) const BATCH: usize = 8;

/// A ResNet that only infers.
#[derive(Debug)]
pub(super) struct Backbone {
    pub layout: ResNetLayout,
    network: ResNet,
    device: Device,
}

impl Backbone {
    pub fn new(weights: &Weights, device: &Device) -> Result<Self, WeightsError> {
        let layout = ResNetLayout::of(weights, "");
        Ok(Self {
            layout,
            network: ResNet::new(layout, &(weights, device), "")?,
            device: device.clone(),
        })
    }

    /// The ResNet of a folder or hub name on the CPU, and its weights without their classifier.
    pub fn pretrained(model: &Path) -> Result<(Self, Weights), ModelError> {
        let mut weights = pretrained_weights(model)?;
        weights.tensors.retain(|name, _| !name.starts_with("fc."));
        let backbone = Self::new(&weights, &Device::flex()).map_err(|error| {
            ModelError::invalid(model, format_args!("not a ResNet as timm saves it: {error}"))
        })?;
        Ok((backbone, weights))
    }

    /// One row of `layout.channels()` numbers for each crop.
    pub fn features(&self, batch: &Batch) -> Vec<f32> {
        download(self.network.pooled(batch.to_tensor(&self.device)))
    }
}

/// Whole images stretched to `size`, each mirrored if its flag says so.
pub(super) fn batch_of<'a>(
    size: ImageSize,
    images: impl IntoIterator<Item = (&'a RgbImage, bool)>,
) -> Batch {
    let mut batch = Batch::new(size, Colours::IMAGENET);
    for (image, is_mirrored) in images {
        let mirror = || RgbImage::from_fn(image.size(), |x, y| image[(image.width() - 1 - x, y)]);
        let mirrored = is_mirrored.then(mirror);
        batch.push(mirrored.as_ref().unwrap_or(image).view(), &image.size().bounds(), size);
    }
    batch
}
