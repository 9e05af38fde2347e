use std::path::Path;

use kalman_assoc::Detection;
use kalman_assoc::nalgebra::Vector2;
use perception_nn::{Array, Cpu, Dense, Finish, Layer, Ops, Weights, WeightsError, softmax};

use super::wiring::{self, Algebra, MEASUREMENTS, Part, layers};
use crate::Description;

pub(crate) const KIND: &str = "published tracker";
/// The metres that the network's coordinates are divided by.
pub(crate) const SPAN: f64 = 100.0;

/// A frame has more detections than the published network has inputs for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the published network takes {MEASUREMENTS} detections a frame, but there are {0}")]
pub struct TooManyDetections(pub usize);

pub(crate) fn scaled(place: Vector2<f64>) -> Vector2<f32> {
    (place / SPAN).cast()
}

/// A frame's detections in the network's units. Unused inputs lie at the origin.
pub(crate) struct Measurements(pub [Vector2<f32>; MEASUREMENTS]);

impl Measurements {
    pub fn new(detections: &[Detection]) -> Result<Self, TooManyDetections> {
        let place =
            |index| detections.get(index).map(|it: &Detection| scaled(it.shape.center.xy()));
        (detections.len() <= MEASUREMENTS)
            .then(|| Self(std::array::from_fn(|index| place(index).unwrap_or_default())))
            .ok_or(TooManyDetections(detections.len()))
    }

    pub fn distances(&self, track: Vector2<f32>) -> [f32; MEASUREMENTS] {
        self.0.map(|place| (place - track).norm())
    }
}

/// The recurrent network of Milan and others (2017), as the LiDAR thesis builds it. No weights are
/// shipped for it: `perception train tracker --published` makes them.
#[derive(Clone, Debug)]
pub struct PublishedNetwork {
    layers: Vec<(Cpu, usize)>,
}

impl PublishedNetwork {
    /// Checks the kind, version and shapes of `weights`.
    pub fn new(weights: &Weights) -> Result<Self, WeightsError> {
        Description::check(weights, KIND)?;
        let load =
            |layer: Layer| Ok((Cpu::new(std::slice::from_ref(&layer), weights)?, layer.outputs));
        Ok(Self { layers: layers().into_iter().map(load).collect::<Result<_, WeightsError>>()? })
    }

    /// Reads a weights file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, WeightsError> {
        Weights::load(path, |weights| Self::new(&weights))
    }

    /// Weights that are all zero. They track nothing, but take as long to run as any.
    pub fn blank_weights() -> Weights {
        let tensors = layers().into_iter().flat_map(|layer| {
            [("weight", vec![layer.inputs, layer.outputs]), ("bias", vec![layer.outputs])].map(
                |(part, shape)| {
                    let values = vec![0.0; shape.iter().product()];
                    (layer.tensor_name(part), Array { shape, values })
                },
            )
        });
        Description::weights(KIND, tensors)
    }

    /// For each of `tracks`, the probability of each detection and then of none.
    pub(crate) fn associate(
        &mut self,
        tracks: &[Vector2<f32>],
        seen: &Measurements,
    ) -> Vec<Vec<f32>> {
        let distances = tracks.iter().map(|&track| seen.distances(track).to_vec());
        let mut choices = wiring::associate(self, distances);
        choices.iter_mut().for_each(|logits| softmax(logits));
        choices
    }
}

/// The index of the likeliest choice.
pub(crate) fn likeliest(choices: &[f32]) -> usize {
    (0..choices.len()).max_by(|&a, &b| choices[a].total_cmp(&choices[b])).unwrap_or(0)
}

/// A batch of one.
impl Algebra for PublishedNetwork {
    type Matrix = Vec<f32>;

    fn filled(&self, value: f32, columns: usize) -> Vec<f32> {
        vec![value; columns]
    }

    fn dense(&mut self, part: Part, inputs: &[&Vec<f32>]) -> Vec<f32> {
        let input: Vec<f32> = inputs.iter().copied().flatten().copied().collect();
        let ((cpu, outputs), mut output) = (&mut self.layers[part as usize], Vec::new());
        cpu.run(&mut output, |cpu| {
            let input = cpu.input(&input, input.len());
            cpu.dense(Dense { block: "", outputs: *outputs, finish: Finish::Bias }, input)
        });
        output
    }

    fn quarters(matrix: Vec<f32>) -> [Vec<f32>; 4] {
        let width = matrix.len() / 4;
        std::array::from_fn(|quarter| matrix[quarter * width..][..width].to_vec())
    }

    fn add(a: Vec<f32>, b: Vec<f32>) -> Vec<f32> {
        a.into_iter().zip(b).map(|(a, b)| a + b).collect()
    }

    fn multiply(a: Vec<f32>, b: Vec<f32>) -> Vec<f32> {
        a.into_iter().zip(b).map(|(a, b)| a * b).collect()
    }

    fn tanh(matrix: Vec<f32>) -> Vec<f32> {
        matrix.into_iter().map(f32::tanh).collect()
    }

    fn sigmoid(matrix: Vec<f32>) -> Vec<f32> {
        matrix.into_iter().map(|value| 1.0 / (1.0 + (-value).exp())).collect()
    }
}
