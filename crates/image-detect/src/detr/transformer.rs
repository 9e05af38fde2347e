//! DETR's encoder, decoder and heads, on `[tokens, width]` matrices of one image.

use std::f32::consts::TAU;

use perception_nn::WeightsError;
use perception_nn::image::Tensors;
use perception_nn::train::burn::tensor::activation::{relu, sigmoid};
use perception_nn::train::burn::tensor::module::{attention, layer_norm, linear};
use perception_nn::train::burn::tensor::{Tensor, TensorData};

use super::Config;

type Result<T> = std::result::Result<T, WeightsError>;

const NORM_EPSILON: f64 = 1e-5;
/// The ratio of the longest wavelength in the position code to the shortest.
const TEMPERATURE: f32 = 10_000.0;

pub(super) struct Transformer {
    projection: Linear,
    encoder: Vec<(Attention, FeedForward)>,
    decoder: Vec<(Attention, Attention, FeedForward)>,
    queries: Tensor<2>,
    norm: Norm,
    classifier: Linear,
    box_head: [Linear; 3],
}

/// One row for each query.
pub(super) struct Answers {
    pub logits: Tensor<2>,
    /// The centre, width and height, as shares of the image.
    pub boxes: Tensor<2>,
}

impl Transformer {
    pub fn new(config: &Config, channels: usize, tensors: &impl Tensors) -> Result<Self> {
        let width = config.d_model;
        let encoder = (0..config.encoder_layers).map(|index| {
            let name = format!("model.encoder.layers.{index}");
            Ok((
                Attention::new(
                    tensors,
                    &format!("{name}.self_attn"),
                    width,
                    config.encoder_attention_heads,
                )?,
                FeedForward::new(tensors, &name, width, config.encoder_ffn_dim)?,
            ))
        });
        let decoder = (0..config.decoder_layers).map(|index| {
            let (name, heads) =
                (format!("model.decoder.layers.{index}"), config.decoder_attention_heads);
            let attention = |part| Attention::new(tensors, &format!("{name}.{part}"), width, heads);
            let feed_forward = FeedForward::new(tensors, &name, width, config.decoder_ffn_dim)?;
            Ok((attention("self_attn")?, attention("encoder_attn")?, feed_forward))
        });
        let kernel = tensors.named("model.input_projection.weight", [width, channels, 1, 1])?;
        let box_layer = |index, outputs| {
            Linear::new(tensors, &format!("bbox_predictor.layers.{index}"), width, outputs)
        };
        Ok(Self {
            projection: Linear {
                weight: kernel.reshape([width, channels]).transpose(),
                bias: tensors.named("model.input_projection.bias", [width])?,
            },
            encoder: encoder.collect::<Result<_>>()?,
            decoder: decoder.collect::<Result<_>>()?,
            queries: tensors
                .named("model.query_position_embeddings.weight", [config.num_queries, width])?,
            norm: Norm::new(tensors, "model.decoder.layernorm", width)?,
            classifier: Linear::new(
                tensors,
                "class_labels_classifier",
                width,
                config.id2label.len() + 1,
            )?,
            box_head: [box_layer(0, width)?, box_layer(1, width)?, box_layer(2, 4)?],
        })
    }

    /// What each query finds in one image's feature map.
    pub fn answer(&self, features: Tensor<4>) -> Answers {
        let ([_, channels, rows, columns], [_, width]) = (features.dims(), self.queries.dims());
        let places =
            Tensor::<2>::from_data(position_code(rows, columns, width), &features.device());
        let mut memory =
            self.projection.apply(features.reshape([channels, rows * columns]).transpose());
        for (attention, feed_forward) in &self.encoder {
            let placed = memory.clone() + places.clone();
            memory = feed_forward
                .apply(attention.apply(memory.clone(), [placed.clone(), placed, memory]));
        }
        let keys = memory.clone() + places;
        let mut objects = self.queries.zeros_like();
        for (among_objects, to_image, feed_forward) in &self.decoder {
            let asking = objects.clone() + self.queries.clone();
            objects = among_objects.apply(objects.clone(), [asking.clone(), asking, objects]);
            let asking = objects.clone() + self.queries.clone();
            objects =
                feed_forward.apply(to_image.apply(objects, [asking, keys.clone(), memory.clone()]));
        }
        let (objects, [first, second, last]) = (self.norm.apply(objects), &self.box_head);
        let boxes = sigmoid(last.apply(relu(second.apply(relu(first.apply(objects.clone()))))));
        Answers { logits: self.classifier.apply(objects), boxes }
    }
}

/// For each cell, sines and cosines of its row, then of its column.
fn position_code(rows: usize, columns: usize, width: usize) -> TensorData {
    let pairs = width / 4;
    let waves = |index: usize, count: usize| -> Vec<f32> {
        let angle = TAU * (index + 1) as f32 / count as f32;
        let phases = (0..pairs).map(|pair| angle / TEMPERATURE.powf(pair as f32 / pairs as f32));
        phases.flat_map(|phase| [phase.sin(), phase.cos()]).collect()
    };
    let [down, across] = [rows, columns]
        .map(|count| (0..count).map(|index| waves(index, count)).collect::<Vec<_>>());
    let cells =
        down.iter().flat_map(|row| across.iter().flat_map(move |column| row.iter().chain(column)));
    TensorData::new(cells.copied().collect(), [rows * columns, width])
}

struct Linear {
    weight: Tensor<2>,
    bias: Tensor<1>,
}

impl Linear {
    fn new(tensors: &impl Tensors, name: &str, inputs: usize, outputs: usize) -> Result<Self> {
        let weight = tensors.named(&format!("{name}.weight"), [outputs, inputs])?.transpose();
        Ok(Self { weight, bias: tensors.named(&format!("{name}.bias"), [outputs])? })
    }

    fn apply(&self, input: Tensor<2>) -> Tensor<2> {
        linear(input, self.weight.clone(), Some(self.bias.clone()))
    }
}

struct Norm([Tensor<1>; 2]);

impl Norm {
    fn new(tensors: &impl Tensors, name: &str, width: usize) -> Result<Self> {
        let vector = |part| tensors.named(&format!("{name}.{part}"), [width]);
        Ok(Self([vector("weight")?, vector("bias")?]))
    }

    fn apply(&self, input: Tensor<2>) -> Tensor<2> {
        let [scale, shift] = self.0.clone();
        layer_norm(input, scale, Some(shift), NORM_EPSILON)
    }
}

/// Multi-head attention, added to its input and normalised.
struct Attention {
    /// For the queries, the keys and the values.
    inputs: [Linear; 3],
    output: Linear,
    norm: Norm,
    heads: usize,
}

impl Attention {
    fn new(tensors: &impl Tensors, name: &str, width: usize, heads: usize) -> Result<Self> {
        let layer = |part| Linear::new(tensors, &format!("{name}.{part}_proj"), width, width);
        let norm = Norm::new(tensors, &format!("{name}_layer_norm"), width)?;
        Ok(Self {
            inputs: [layer("q")?, layer("k")?, layer("v")?],
            output: layer("out")?,
            norm,
            heads,
        })
    }

    fn apply(&self, input: Tensor<2>, sources: [Tensor<2>; 3]) -> Tensor<2> {
        let [tokens, width] = input.dims();
        let [queries, keys, values] = std::array::from_fn(|part| {
            let shape = [1, sources[part].dims()[0], self.heads, width / self.heads];
            self.inputs[part].apply(sources[part].clone()).reshape(shape).swap_dims(1, 2)
        });
        let mixed = attention(queries, keys, values, None, None, Default::default());
        self.norm.apply(self.output.apply(mixed.swap_dims(1, 2).reshape([tokens, width])) + input)
    }
}

/// Two layers, added to their input and normalised.
struct FeedForward {
    widen: Linear,
    narrow: Linear,
    norm: Norm,
}

impl FeedForward {
    fn new(tensors: &impl Tensors, name: &str, width: usize, hidden: usize) -> Result<Self> {
        Ok(Self {
            widen: Linear::new(tensors, &format!("{name}.fc1"), width, hidden)?,
            narrow: Linear::new(tensors, &format!("{name}.fc2"), hidden, width)?,
            norm: Norm::new(tensors, &format!("{name}.final_layer_norm"), width)?,
        })
    }

    fn apply(&self, input: Tensor<2>) -> Tensor<2> {
        self.norm.apply(self.narrow.apply(relu(self.widen.apply(input.clone()))) + input)
    }
}
