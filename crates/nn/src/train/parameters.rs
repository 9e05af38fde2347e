use std::collections::BTreeMap;

use burn::tensor::{Device, Tensor, TensorData};
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use crate::{Array, Layer};

/// Fresh tensors for `layers`: weights uniform within `1 / sqrt(inputs)` of zero.
pub fn initial_tensors(layers: &[Layer], seed: u64) -> BTreeMap<String, Array> {
    let mut rng = StdRng::seed_from_u64(seed);
    let mut tensors = BTreeMap::new();
    for layer @ &Layer { inputs, outputs, .. } in layers {
        let bound = (inputs as f32).sqrt().recip();
        let values = (0..inputs * outputs).map(|_| rng.random_range(-bound..bound)).collect();
        tensors.insert(layer.tensor_name("weight"), Array { shape: vec![inputs, outputs], values });
        for &(part, value) in layer.vectors() {
            let array = Array { shape: vec![outputs], values: vec![value; outputs] };
            tensors.insert(layer.tensor_name(part), array);
        }
    }
    tensors
}

/// A network's tensors on a burn device, by name. The optimiser moves those that the loss depends on.
#[derive(Debug)]
pub struct Parameters {
    /// Each tensor flattened, beside its shape, so that one map holds every rank.
    pub(super) tensors: BTreeMap<String, (Vec<usize>, Tensor<1>)>,
    /// Steps of training taken so far.
    pub(super) step: usize,
    device: Device,
}

impl Parameters {
    /// Copies `tensors` to `device` and has their gradients tracked.
    pub fn new(tensors: &BTreeMap<String, Array>, device: &Device) -> Self {
        let device = device.clone().autodiff();
        let tensors = (tensors.iter())
            .map(|(name, array)| {
                (name.clone(), (array.shape.clone(), upload(&array.values, &device).require_grad()))
            })
            .collect();
        Self { tensors, step: 0, device }
    }

    /// The device to make a batch on.
    pub fn device(&self) -> &Device {
        &self.device
    }

    /// The tensor `name`, laid out as `shape`. Panics if there is none of that size.
    pub fn get<const D: usize>(&self, name: &str, shape: [usize; D]) -> Tensor<D> {
        self.tensors[name].1.clone().reshape(shape)
    }

    /// Moves tensor `name`, a running statistic, a `share` of the way to `value`. Early in a run it
    /// moves farther, so that its starting value is forgotten at once.
    pub fn average<const D: usize>(&mut self, name: &str, value: Tensor<D>, share: f32) {
        if let Some((_, tensor)) = self.tensors.get_mut(name) {
            let share = share.max(1.0 / (self.step + 1) as f32);
            let value = value.detach().reshape(tensor.dims());
            *tensor = (tensor.clone().detach() * (1.0 - share) + value * share).detach();
        }
    }

    /// Copies the tensors back from the device.
    pub fn to_arrays(&self) -> BTreeMap<String, Array> {
        (self.tensors.iter())
            .map(|(name, (shape, tensor))| {
                (name.clone(), Array { shape: shape.clone(), values: download(tensor.clone()) })
            })
            .collect()
    }
}

pub(super) fn upload(values: &[f32], device: &Device) -> Tensor<1> {
    Tensor::from_data(TensorData::new(values.to_vec(), [values.len()]), device)
}

/// A tensor's values, the last axis varying fastest.
pub fn download<const D: usize>(tensor: Tensor<D>) -> Vec<f32> {
    tensor.try_into_vec_as().expect("the device holds the tensor")
}
