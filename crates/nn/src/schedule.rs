use perception_core::{SettingError, check_range};
use serde::{Deserialize, Serialize};

/// The rule that turns gradients into steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Optimiser {
    /// Adam, with decoupled weight decay.
    Adam,
    /// Orthogonalised momentum for the wide matrices, and Adam for the other tensors.
    Muon,
    /// RMSprop, without momentum.
    RmsProp,
}

/// How long and how fast a network learns.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Schedule {
    /// The most epochs to run. Each ends with a validation and a checkpoint.
    pub epochs: usize,
    /// Batches in an epoch.
    pub steps_per_epoch: usize,
    /// The rule that turns gradients into steps.
    pub optimiser: Optimiser,
    /// The highest learning rate.
    pub learning_rate: f64,
    /// Steps over which the rate rises from zero.
    pub warm_up_steps: usize,
    /// The last share of the run, from 0 to 1, over which the rate falls linearly to zero.
    pub decay_share: f64,
    /// The share of each weight taken off in a step, over the learning rate.
    pub weight_decay: f64,
    /// Stop once this many epochs have not raised the validation score by `min_gain`; 0 never does.
    pub patience: usize,
    /// The rise in the validation score that counts as progress.
    pub min_gain: f64,
    /// Decides the first weights, the batches and dropout.
    pub seed: u64,
}

impl Schedule {
    /// Refuses settings that training cannot work with.
    pub fn check(&self) -> Result<(), SettingError> {
        check_range("epochs", self.epochs, 1..=1_000_000)?;
        check_range("steps_per_epoch", self.steps_per_epoch, 1..=1_000_000)?;
        check_range("learning_rate", self.learning_rate, 1e-9..=1.0)?;
        check_range("decay_share", self.decay_share, 0.0..=1.0)?;
        check_range("weight_decay", self.weight_decay, 0.0..=1.0)?;
        check_range("min_gain", self.min_gain, 0.0..=1.0)
    }

    /// Steps in a run that does not stop early.
    pub fn steps(&self) -> usize {
        self.epochs.saturating_mul(self.steps_per_epoch)
    }

    /// The learning rate at `step`, counted from 0.
    pub fn rate_at(&self, step: usize) -> f64 {
        let rising = (step + 1) as f64 / self.warm_up_steps as f64;
        let left = 1.0 - step as f64 / self.steps() as f64;
        self.learning_rate * rising.min(left / self.decay_share).min(1.0)
    }

    /// Whether a run with these validation scores, one an epoch, is over.
    pub fn is_over(&self, scores: &[f64]) -> bool {
        let (earlier, recent) = scores.split_at(scores.len().saturating_sub(self.patience));
        let best = |scores: &[f64]| scores.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        let stalled = self.patience > 0 && best(recent) < best(earlier) + self.min_gain;
        stalled || scores.len() >= self.epochs
    }
}
