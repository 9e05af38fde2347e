//! Weights that others trained, from a folder or the hub, and their way onto a burn device.

use std::path::{Path, PathBuf};

use burn::tensor::{Device, Tensor, TensorData};
use hf_hub::HFClientSync;
use safetensors::Dtype;
use serde::de::DeserializeOwned;

use super::{ModelError, hub_name};
use crate::train::Parameters;
use crate::weights::read_tensors;
use crate::{Weights, WeightsError};

/// File `name` of `model`: in that folder if there is one, else in the hub's cache, else downloaded.
fn fetch(model: &Path, name: &str) -> Result<PathBuf, ModelError> {
    let Some((owner, repository)) = hub_name(model).filter(|_| !model.exists()) else {
        return Ok(model.join(name));
    };
    let download = || {
        let repository = HFClientSync::new()?.model(owner, repository);
        let get =
            |cached| repository.download_file().filename(name).local_files_only(cached).send();
        get(true).or_else(|_| get(false))
    };
    download().map_err(|error| {
        ModelError::invalid(
            model,
            format_args!("no such folder, and the hub gave no {name} ({error})"),
        )
    })
}

fn read<T, E: std::fmt::Display>(
    model: &Path,
    name: &str,
    parse: impl FnOnce(&[u8]) -> Result<T, E>,
) -> Result<T, ModelError> {
    let path = fetch(model, name)?;
    let bytes = std::fs::read(&path).map_err(|error| ModelError::invalid(&path, error))?;
    parse(&bytes).map_err(|error| ModelError::invalid(&path, error))
}

/// The `config.json` of a folder or of a hub name.
pub fn pretrained_config<T: DeserializeOwned>(model: &Path) -> Result<T, ModelError> {
    read(model, "config.json", |bytes| serde_json::from_slice(bytes))
}

/// The `model.safetensors` of a folder or of a hub name.
pub fn pretrained_weights(model: &Path) -> Result<Weights, ModelError> {
    // PyTorch saves a count of batches with each normalisation.
    let floats = |bytes: &[u8]| read_tensors(bytes, |dtype| dtype != Dtype::I64);
    let tensors = read(model, "model.safetensors", floats)?;
    Ok(Weights { kind: "pretrained network".into(), description: ().into(), tensors })
}

/// Where a network that is written in burn gets its tensors, to infer or to learn.
pub trait Tensors {
    /// Tensor `name`, provided that it has this `shape`.
    fn named<const D: usize>(
        &self,
        name: &str,
        shape: [usize; D],
    ) -> Result<Tensor<D>, WeightsError>;
}

/// Copies from the weights to the device.
impl Tensors for (&Weights, &Device) {
    fn named<const D: usize>(
        &self,
        name: &str,
        shape: [usize; D],
    ) -> Result<Tensor<D>, WeightsError> {
        Ok(Tensor::from_data(TensorData::new(self.0.tensor(name, &shape)?.to_vec(), shape), self.1))
    }
}

/// Panics on a tensor that is not there: check the weights before they become parameters.
impl Tensors for Parameters {
    fn named<const D: usize>(
        &self,
        name: &str,
        shape: [usize; D],
    ) -> Result<Tensor<D>, WeightsError> {
        Ok(self.get(name, shape))
    }
}

impl super::Batch {
    /// Copies the batch to `device`.
    pub fn to_tensor(&self, device: &Device) -> Tensor<4> {
        Tensor::from_data(TensorData::new(self.values().to_vec(), self.shape()), device)
    }
}
