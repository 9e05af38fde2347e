use std::path::PathBuf;

use burn::tensor::{Device, Tensor};
use perception_core::SettingError;
use rand::SeedableRng;
use rand::rngs::StdRng;

use super::checkpoint::Run;
use super::optimiser::descend;
use super::parameters::Parameters;
use crate::{Schedule, Weights, WeightsError};

/// What a network is to learn.
pub trait Task {
    /// The loss on a batch. For a run to be repeatable and resumable, all chance must come from `rng`.
    fn loss(&mut self, parameters: &mut Parameters, rng: &mut StdRng) -> Tensor<1>;

    /// How well `weights` do on data that `loss` never sees; higher is better.
    fn validate(&mut self, weights: &Weights) -> Result<f64, WeightsError>;
}

/// Where a run computes and keeps its checkpoint.
#[derive(Clone, Debug)]
pub struct Workplace {
    /// burn's device; by default the CPU.
    pub device: Device,
    /// The file that is rewritten after each epoch.
    pub checkpoint: Option<PathBuf>,
    /// Go on from `checkpoint` instead of starting afresh.
    pub resume: bool,
}

impl Default for Workplace {
    fn default() -> Self {
        Self { device: Device::flex(), checkpoint: None, resume: false }
    }
}

/// How far a run has come; reported after every step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Progress {
    /// Steps taken, those before a resume included.
    pub step: usize,
    /// The loss on the latest batch.
    pub loss: f32,
    /// The validation score, if this step ended an epoch.
    pub score: Option<f64>,
}

/// The end of a run.
#[derive(Clone, Debug, PartialEq)]
pub struct Trained {
    /// The weights of the best epoch.
    pub weights: Weights,
    /// Their validation score.
    pub score: f64,
    /// The validation score of each epoch.
    pub scores: Vec<f64>,
}

/// Why a run failed. Its last checkpoint is whole.
#[derive(Debug, thiserror::Error)]
pub enum FitError {
    /// A checkpoint could not be read or written.
    #[error(transparent)]
    Weights(#[from] WeightsError),
    /// The schedule is out of range.
    #[error(transparent)]
    Setting(#[from] SettingError),
    /// The loss stopped being a number.
    #[error("the loss is not finite at step {0}; try a lower `learning_rate`")]
    Diverged(usize),
}

/// Trains a network from `initial` weights, and returns those that validated best.
pub fn fit(
    task: &mut dyn Task,
    initial: Weights,
    schedule: &Schedule,
    Workplace { device, checkpoint, resume }: &Workplace,
    progress: &mut dyn FnMut(Progress),
) -> Result<Trained, FitError> {
    schedule.check()?;
    let mut run = match checkpoint {
        Some(path) if *resume => Run::resume(path, initial, device)?,
        _ => Run::start(initial, device),
    };
    let best = |scores: &[f64]| scores.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    while !schedule.is_over(&run.scores) {
        let mut rng = StdRng::seed_from_u64(schedule.seed.rotate_left(32) ^ run.step as u64);
        run.parameters.step = run.step;
        let loss = task.loss(&mut run.parameters, &mut rng);
        let value: f32 = loss.clone().into_scalar();
        if !value.is_finite() {
            return Err(FitError::Diverged(run.step));
        }
        descend(&mut run.parameters, &mut run.moments, loss, schedule, run.step);
        run.step += 1;
        let mut report = Progress { step: run.step, loss: value, score: None };
        if run.step.is_multiple_of(schedule.steps_per_epoch) {
            let weights = Weights { tensors: run.parameters.to_arrays(), ..run.best.clone() };
            let score = task.validate(&weights)?;
            if score >= best(&run.scores) {
                run.best = weights;
            }
            run.scores.push(score);
            checkpoint.iter().try_for_each(|path| run.save(path))?;
            report.score = Some(score);
        }
        progress(report);
    }
    Ok(Trained { score: best(&run.scores), weights: run.best, scores: run.scores })
}
