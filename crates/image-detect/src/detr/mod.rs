//! DETR (Carion et al. 2020) in burn, from the files that Hugging Face's `transformers` saves.

mod transformer;

use std::collections::BTreeMap;
use std::path::Path;
use std::time::{Duration, Instant};

use perception_core::nalgebra::Vector2;
use perception_core::{Class, ImageBox, ImageSize, ImageView, Sighting};
use perception_nn::image::{Batch, Colours, ModelError, ResNet, ResNetLayout};
use perception_nn::image::{pretrained_config, pretrained_weights};
use perception_nn::train::burn::tensor::Device;
use perception_nn::train::download;
use perception_nn::{WeightsError, softmax};
use serde::Deserialize;

use self::transformer::Transformer;
use crate::fit::{COCO_SCALE, Fit};
use crate::{Labels, Network, Profile, Wanted};

const BACKBONE: &str = "model.backbone.conv_encoder.model.";
/// COCO's category ids run from 0, which is unused, to 90.
const COCO_IDS: usize = 91;

/// What is read of `config.json`.
#[derive(Deserialize)]
struct Config {
    model_type: String,
    d_model: usize,
    encoder_layers: usize,
    encoder_attention_heads: usize,
    encoder_ffn_dim: usize,
    decoder_layers: usize,
    decoder_attention_heads: usize,
    decoder_ffn_dim: usize,
    num_queries: usize,
    activation_function: String,
    position_embedding_type: String,
    #[serde(default)]
    dilation: bool,
    id2label: BTreeMap<usize, String>,
}

impl Config {
    /// The first thing in it that this implementation would get wrong.
    fn obstacle(&self) -> Option<&'static str> {
        let heads = [self.encoder_attention_heads, self.decoder_attention_heads];
        let demands = [
            (self.model_type == "detr", "`model_type` must be \"detr\""),
            (self.activation_function == "relu", "`activation_function` must be \"relu\""),
            (self.position_embedding_type == "sine", "`position_embedding_type` must be \"sine\""),
            (!self.dilation, "`dilation` must be false"),
            (
                self.d_model > 0 && self.d_model.is_multiple_of(4),
                "`d_model` must be a multiple of 4",
            ),
            (
                heads.iter().all(|&n| self.d_model.is_multiple_of(n)),
                "the heads must divide `d_model`",
            ),
            (
                self.num_queries.min(self.encoder_ffn_dim).min(self.decoder_ffn_dim) > 0,
                "no width may be 0",
            ),
        ];
        demands.into_iter().find(|(is_met, _)| !is_met).map(|(_, demand)| demand)
    }

    fn labels(&self) -> Labels {
        if self.id2label.len() == COCO_IDS
            && self.id2label.get(&1).is_some_and(|name| name == "person")
        {
            return Labels::CocoIds;
        }
        Labels::Own(self.id2label.values().map(|name| Class::from_name(name)).collect())
    }
}

pub(crate) struct Detr {
    backbone: ResNet,
    transformer: Transformer,
    labels: Labels,
    batch: Batch,
    device: Device,
    time_running: Duration,
}

impl Detr {
    pub fn open(model: &Path) -> Result<Self, ModelError> {
        let config: Config = pretrained_config(model)?;
        if let Some(demand) = config.obstacle() {
            return Err(ModelError::invalid(model, format_args!("in config.json, {demand}")));
        }
        let (weights, device) = (pretrained_weights(model)?, Device::flex());
        let (tensors, layout) = ((&weights, &device), ResNetLayout::of(&weights, BACKBONE));
        let unfit = |error: WeightsError| ModelError::invalid(model, error);
        Ok(Self {
            backbone: ResNet::new(layout, &tensors, BACKBONE).map_err(unfit)?,
            transformer: Transformer::new(&config, layout.channels(), &tensors).map_err(unfit)?,
            labels: config.labels(),
            batch: Batch::new(ImageSize::default(), Colours::IMAGENET),
            device,
            time_running: Duration::ZERO,
        })
    }
}

impl Network for Detr {
    fn profile(&self) -> Profile {
        // Its scores crowd near 1; on PETS 2009 a lower cut only adds wrong boxes.
        let wanted = Wanted { labels: self.labels.clone(), min_score: 0.9 };
        Profile { input: COCO_SCALE, wanted, max_overlap: 0.5, tiles: 0 }
    }

    fn propose(
        &mut self,
        image: ImageView<[u8; 3]>,
        tile: &ImageBox,
        wanted: &Wanted,
    ) -> Result<Vec<Sighting>, ModelError> {
        let fit = Fit::to_coco_scale(tile, 1);
        fit.fill(&mut self.batch, image);
        let start = Instant::now();
        let answers =
            self.transformer.answer(self.backbone.features(self.batch.to_tensor(&self.device)));
        let [_, columns] = answers.logits.dims();
        let (mut logits, boxes) = (download(answers.logits), download(answers.boxes));
        self.time_running += start.elapsed();

        let (width, height) = (fit.input.width as f64, fit.input.height as f64);
        let decode = |(shares, place): (&mut [f32], &[f32; 4])| {
            softmax(shares);
            // The last column stands for "no object".
            let classes = shares[..columns - 1].iter().enumerate();
            let (label, &score) = classes.max_by(|a, b| a.1.total_cmp(b.1))?;
            let [x, y, across, down] = place.map(f64::from);
            let shape = ImageBox::from_center(
                Vector2::new(x * width, y * height),
                across * width,
                down * height,
            );
            wanted.detection(label, score, fit.in_image(shape)).map(Sighting::from)
        };
        Ok(logits.chunks_exact_mut(columns).zip(boxes.as_chunks().0).filter_map(decode).collect())
    }

    fn time_running(&self) -> Duration {
        self.time_running
    }
}
