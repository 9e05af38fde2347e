//! The network that weighs a track's filters, and its weights file.

use std::path::Path;
use std::sync::LazyLock;

use perception_nn::{Cpu, Dense, Finish, Layer, Ops, Tracer, Weights, WeightsError};

use super::clues::{FEATURES, TERMS};
use crate::Description;

pub(crate) const KIND: &str = "learned tracker";
/// The width of the two hidden layers.
const WIDTH: usize = 64;
/// A weight for each term on each axis, then the logarithms of the three spreads.
pub(crate) const OUTPUTS: usize = 2 * TERMS + 3;
/// The largest size of an output. It bounds a correction by how far the filters disagree.
pub(crate) const OUTPUT_LIMIT: f32 = 4.0;

pub(crate) fn forward<O: Ops>(ops: &mut O, features: &[f32]) -> O::Matrix {
    let mut values = ops.input(features, FEATURES);
    for _ in 0..2 {
        let layer = Dense { block: "body", outputs: WIDTH, finish: Finish::BiasRelu };
        values = ops.dense(layer, values);
    }
    ops.dense(Dense { block: "head", outputs: OUTPUTS, finish: Finish::Bias }, values)
}

pub(crate) fn layers() -> Vec<Layer> {
    let mut tracer = Tracer::default();
    forward(&mut tracer, &[]);
    tracer.layers
}

/// The learned tracker's network. The default has the embedded weights; clones share them.
#[derive(Clone, Debug)]
pub struct MotionNetwork(Cpu);

impl MotionNetwork {
    /// Checks the kind, version and shapes of `weights`.
    pub fn new(weights: &Weights) -> Result<Self, WeightsError> {
        Description::check(weights, KIND)?;
        Ok(Self(Cpu::new(&layers(), weights)?))
    }

    /// Reads a file that `perception train tracker` wrote.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, WeightsError> {
        Weights::load(path, |weights| Self::new(&weights))
    }

    /// The embedded weights, which were trained on the simulator alone.
    pub fn embedded_weights() -> Weights {
        Weights::from_bytes(include_bytes!("../../weights/learned.safetensors"))
            .expect("the embedded weights are whole")
    }

    pub(super) fn run(&mut self, features: &[f32], outputs: &mut Vec<f32>) {
        self.0.run(outputs, |cpu| forward(cpu, features));
        for output in outputs {
            *output = if output.is_nan() { 0.0 } else { output.clamp(-OUTPUT_LIMIT, OUTPUT_LIMIT) };
        }
    }
}

impl Default for MotionNetwork {
    fn default() -> Self {
        static EMBEDDED: LazyLock<MotionNetwork> = LazyLock::new(|| {
            MotionNetwork::new(&MotionNetwork::embedded_weights())
                .expect("the embedded weights fit")
        });
        EMBEDDED.clone()
    }
}
