use std::collections::BTreeMap;

use burn::optim::{
    AdamWConfig, AdamWState, AdaptiveMomentumState, AdjustLrFn, MuonConfig, Optimizer as _,
};
use burn::tensor::Tensor;

use super::parameters::Parameters;
use crate::{Optimiser, Schedule};

/// The momentum that Muon's authors recommend.
const MUON_MOMENTUM: f32 = 0.95;
/// These two are the defaults of Keras.
const RMSPROP_MEMORY: f32 = 0.9;
const EPSILON: f32 = 1e-7;
/// Narrower matrices, such as a network's first and last, do better with Adam.
const MUON_MIN_WIDTH: usize = 16;

/// What the optimiser remembers of each tensor, under `<tensor>.first` and `<tensor>.second`.
pub(super) type Moments = BTreeMap<String, Tensor<1>>;

/// Moves `parameters` down the gradient of `loss`. `step` counts from 0.
pub(super) fn descend(
    parameters: &mut Parameters,
    moments: &mut Moments,
    loss: Tensor<1>,
    schedule: &Schedule,
    step: usize,
) {
    let mut gradients = loss.backward();
    let rate = schedule.rate_at(step);
    let adam = AdamWConfig::new().with_weight_decay(0.0).with_epsilon(EPSILON).build();
    let muon = MuonConfig::new().with_adjust_lr_fn(AdjustLrFn::MatchRmsAdamW).build();
    for (name, (shape, tensor)) in &mut parameters.tensors {
        let Some(gradient) = tensor.grad_remove(&mut gradients) else { continue };
        let keys = [format!("{name}.first"), format!("{name}.second")];
        let [first, second] =
            keys.each_ref().map(|key| moments.remove(key).unwrap_or_else(|| gradient.zeros_like()));
        let decay = if shape.len() > 1 { rate * schedule.weight_decay } else { 0.0 };
        let value = tensor.clone().inner() * (1.0 - decay);
        let matrix = [shape[0], shape[1..].iter().product()];
        let is_wide = matrix.iter().all(|&width| width >= MUON_MIN_WIDTH);
        let (value, remembered) = if schedule.optimiser == Optimiser::Muon && is_wide {
            // burn keeps Muon's momentum private, and a checkpoint needs it: it is kept here.
            let first = first * MUON_MOMENTUM + gradient.clone();
            let ahead = first.clone() * MUON_MOMENTUM + gradient;
            let (value, _) = muon.step(rate, value.reshape(matrix), ahead.reshape(matrix), None);
            (value.reshape(tensor.dims()), [first, second])
        } else if schedule.optimiser == Optimiser::RmsProp {
            let second =
                second * RMSPROP_MEMORY + gradient.clone().square() * (1.0 - RMSPROP_MEMORY);
            (value - gradient * rate / (second.clone().sqrt() + EPSILON), [first, second])
        } else {
            let state = AdamWState::new(AdaptiveMomentumState::new(step, first, second));
            let (value, state) = adam.step(rate, value, gradient, Some(state));
            let state = state.expect("Adam always has a state").momentum;
            (value, [state.moment_1, state.moment_2])
        };
        *tensor = Tensor::from_inner(value).require_grad();
        moments.extend(keys.into_iter().zip(remembered));
    }
}
