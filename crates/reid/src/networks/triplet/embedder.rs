use std::path::Path;

use perception_core::{Embedder, ImageView, Sighting, StageError};
use perception_nn::image::{Batch, Colours, ModelError};
use perception_nn::train::burn::tensor::Device;
use perception_nn::{Weights, WeightsError};
use serde::{Deserialize, Serialize};

use super::backbone::{BATCH, Backbone};
use super::head::Head;
use crate::networks::Architecture;
use crate::networks::crops::embed_crops;

pub(super) const KIND: &str = "re-identification network";

/// What a weights file says of its network. The backbone's tensors are in the file too.
#[derive(Serialize, Deserialize)]
pub(super) struct Description {
    pub architecture: Architecture,
    /// The folder or hub name that training started from.
    pub backbone: String,
    pub fine_tuned: bool,
}

/// A trained TriNet or siamese matcher, or a ResNet alone, on the CPU.
#[derive(Debug)]
pub struct TripletEmbedder {
    backbone: Backbone,
    head: Option<Head>,
    batch: Batch,
    length: usize,
}

impl TripletEmbedder {
    /// The network that a [`Training`](super::Training) gave.
    pub fn new(weights: &Weights) -> Result<Self, WeightsError> {
        let Description { architecture, .. } = weights.describe(KIND)?;
        let backbone = Backbone::new(weights, &Device::flex())?;
        let head = Some(Head::new(architecture, backbone.layout.channels(), weights)?);
        let batch = Batch::new(architecture.crop(), Colours::IMAGENET);
        Ok(Self { backbone, head, batch, length: architecture.length() })
    }

    /// Loads a file that `perception train reid` wrote.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, ModelError> {
        Ok(Weights::load(path, |weights| Self::new(&weights))?)
    }

    /// A ResNet with no head, on crops of the size that `architecture` takes: a baseline. `model` is
    /// a folder with `model.safetensors` or a hub name, such as `timm/resnet18.a1_in1k`.
    pub fn untrained(
        model: impl AsRef<Path>,
        architecture: Architecture,
    ) -> Result<Self, ModelError> {
        let (backbone, _) = Backbone::pretrained(model.as_ref())?;
        let batch = Batch::new(architecture.crop(), Colours::IMAGENET);
        Ok(Self { length: backbone.layout.channels(), backbone, head: None, batch })
    }
}

impl Embedder for TripletEmbedder {
    fn embed(
        &mut self,
        image: ImageView<[u8; 3]>,
        objects: &[&Sighting],
    ) -> Result<Vec<Vec<f32>>, StageError> {
        let Self { backbone, head, batch, length } = self;
        Ok(embed_crops(batch, image, objects, (BATCH, *length), |batch| {
            let features = backbone.features(batch);
            Ok(head.as_mut().map(|head| head.embed(&features)).unwrap_or(features))
        })?)
    }
}
