use perception_nn::{Cpu, Dense, Finish, Layer, Ops, Tracer, Weights, WeightsError};

use crate::networks::Architecture;

/// The dense layers that turn a backbone's features into an embedding.
pub(super) fn head<O: Ops>(
    ops: &mut O,
    architecture: Architecture,
    features: O::Matrix,
) -> O::Matrix {
    let hidden = ops.mlp("head", architecture.hidden(), features);
    ops.dense(Dense { block: "head", outputs: architecture.length(), finish: Finish::Bias }, hidden)
}

pub(super) fn layers(architecture: Architecture, channels: usize) -> Vec<Layer> {
    let mut tracer = Tracer::default();
    head(&mut tracer, architecture, channels);
    tracer.layers
}

/// A trained [`head`].
#[derive(Debug)]
pub(super) struct Head {
    cpu: Cpu,
    architecture: Architecture,
    channels: usize,
}

impl Head {
    pub fn new(
        architecture: Architecture,
        channels: usize,
        weights: &Weights,
    ) -> Result<Self, WeightsError> {
        Ok(Self {
            cpu: Cpu::new(&layers(architecture, channels), weights)?,
            architecture,
            channels,
        })
    }

    /// One embedding for each row of `features`, not yet of unit length.
    pub fn embed(&mut self, features: &[f32]) -> Vec<f32> {
        let mut embeddings = Vec::new();
        self.cpu.run(&mut embeddings, |cpu| {
            let features = cpu.input(features, self.channels);
            head(cpu, self.architecture, features)
        });
        embeddings
    }
}
