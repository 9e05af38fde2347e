use std::collections::BTreeMap;
use std::path::Path;

use burn::tensor::Device;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::optimiser::Moments;
use super::parameters::{Parameters, download, upload};
use crate::{Array, Weights, WeightsError};

const KIND: &str = "training checkpoint";

/// Everything that a run needs to go on exactly as if it had not stopped.
pub(super) struct Run {
    pub parameters: Parameters,
    pub moments: Moments,
    /// The weights of the epoch with the highest score.
    pub best: Weights,
    /// The validation score of each finished epoch.
    pub scores: Vec<f64>,
    /// Steps taken so far.
    pub step: usize,
}

#[derive(Serialize, Deserialize)]
struct Description {
    network: Value,
    scores: Vec<f64>,
    step: usize,
}

impl Run {
    pub fn start(initial: Weights, device: &Device) -> Self {
        let parameters = Parameters::new(&initial.tensors, device);
        Self { parameters, moments: Moments::new(), best: initial, scores: Vec::new(), step: 0 }
    }

    /// Reads a checkpoint of a run that began with a network like `initial`.
    pub fn resume(path: &Path, initial: Weights, device: &Device) -> Result<Self, WeightsError> {
        Weights::load(path, |saved| {
            let Description { network, scores, step } = saved.describe(KIND)?;
            if network != initial.description {
                let cause = "the checkpoint is of another architecture or of other classes";
                return Err(WeightsError::Description(cause.to_owned()));
            }
            let (mut latest, mut best, mut moments) =
                (BTreeMap::new(), initial.clone(), Moments::new());
            for (name, Array { shape, values }) in &initial.tensors {
                for (group, tensors) in [("latest", &mut latest), ("best", &mut best.tensors)] {
                    let values = saved.tensor(&format!("{group}/{name}"), shape)?.to_vec();
                    tensors.insert(name.clone(), Array { shape: shape.clone(), values });
                }
                for key in [format!("{name}.first"), format!("{name}.second")] {
                    match saved.tensor(&format!("moment/{key}"), &[values.len()]) {
                        Ok(values) => drop(moments.insert(key, upload(values, device))),
                        // Running statistics have no gradient, and so no moments.
                        Err(WeightsError::Missing(_)) => {}
                        Err(error) => return Err(error),
                    }
                }
            }
            Ok(Self { parameters: Parameters::new(&latest, device), moments, best, scores, step })
        })
    }

    pub fn save(&self, path: &Path) -> Result<(), WeightsError> {
        let moments = self.moments.iter().map(|(key, moment)| {
            (key.clone(), Array { shape: moment.dims().to_vec(), values: download(moment.clone()) })
        });
        let groups = [
            ("latest", self.parameters.to_arrays()),
            ("best", self.best.tensors.clone()),
            ("moment", moments.collect()),
        ];
        let tensors = groups.into_iter().flat_map(|(group, tensors)| {
            tensors.into_iter().map(move |(name, array)| (format!("{group}/{name}"), array))
        });
        let (network, scores) = (self.best.description.clone(), self.scores.clone());
        let description = json!(Description { network, scores, step: self.step });
        Weights { kind: KIND.to_owned(), description, tensors: tensors.collect() }.save(path)
    }
}
