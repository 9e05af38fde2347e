//! Trains the learned tracker in closed loop: each epoch learns from the updates that the whole
//! tracker makes with the weights of the epoch before.

use perception_nn::train::burn::tensor::Tensor;
use perception_nn::train::{BurnOps, Parameters, Task, fit, initial_tensors};
use perception_nn::{Layer, Optimiser, Schedule, Weights, WeightsError};
use rand::RngExt;
use rand::rngs::StdRng;
use serde::{Deserialize, Serialize};

use super::rollout::{HORIZONS, Sample, roll_out};
use super::{FitError, LabelledFrame, Progress, Scenes, TrainError, Trained, Workplace, matrix};
use crate::learned::clues::{SUMS, TERMS};
use crate::learned::network::{KIND, OUTPUT_LIMIT, forward, layers};
use crate::learned::state::fading;
use crate::{Description, MotionNetwork};

const BATCH: usize = 512;
/// Steps for each scene that is tracked. A simulated one has about two batches of updates.
const STEPS_PER_SCENE: usize = 2;
const VALIDATION_SCENES: u64 = 45;
/// What each of the horizons counts for.
const HORIZON_WEIGHTS: [f32; HORIZONS.len()] = [0.3, 0.2, 0.5];

/// How a [`MotionNetwork`] is trained. The default made the embedded weights.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LearnedRecipe {
    /// How long and how fast it learns.
    pub schedule: Schedule,
}

impl Default for LearnedRecipe {
    fn default() -> Self {
        let schedule = Schedule {
            epochs: 40,
            steps_per_epoch: 500,
            optimiser: Optimiser::Muon,
            learning_rate: 0.003,
            warm_up_steps: 100,
            decay_share: 0.7,
            weight_decay: 0.02,
            patience: 0,
            min_gain: 0.0,
            seed: 0,
        };
        Self { schedule }
    }
}

impl LearnedRecipe {
    /// A short and gentle run, to adapt trained weights to a recording.
    pub fn fine_tuning() -> Self {
        let (epochs, steps_per_epoch, learning_rate) = (10, 200, 0.0005);
        Self {
            schedule: Schedule {
                epochs,
                steps_per_epoch,
                learning_rate,
                ..Self::default().schedule
            },
        }
    }

    /// Trains a network, from `start` if given. The validation score is the mean log-likelihood of
    /// the true places, now and up to a second on, less a constant.
    pub fn train(
        &self,
        scenes: Scenes,
        start: Option<Weights>,
        workplace: &Workplace,
        progress: &mut dyn FnMut(Progress),
    ) -> Result<Trained, TrainError> {
        let schedule = &self.schedule;
        let layers = layers();
        let initial = start.unwrap_or_else(|| {
            let mut tensors = initial_tensors(&layers, schedule.seed);
            // With a silent head, the first epoch's tracker is the plain Kalman filter.
            let head = layers.last().and_then(|head| tensors.get_mut(&head.tensor_name("weight")));
            head.into_iter().for_each(|head| head.values.fill(0.0));
            Description::weights(KIND, tensors)
        });
        for (part, source) in [("training", scenes.training), ("validation", scenes.validation)] {
            let samples = collect(&initial, source, 0..VALIDATION_SCENES)?;
            if !samples.iter().any(|it| it.outcomes.iter().all(|outcome| outcome.is_known)) {
                return Err(TrainError::NothingToLearn(part));
            }
        }
        let scene_count = (schedule.steps_per_epoch / STEPS_PER_SCENE).clamp(8, 2000);
        let mut task =
            Forecasting { layers, scenes, scene_count, workplace, pool: Vec::new(), failure: None };
        let trained = fit(&mut task, initial, schedule, workplace, progress);
        task.failure.map_or_else(|| Ok(trained?), Err)
    }
}

fn collect(
    weights: &Weights,
    source: &dyn Fn(u64) -> Vec<LabelledFrame>,
    seeds: impl Iterator<Item = u64>,
) -> Result<Vec<Sample>, TrainError> {
    let (network, mut samples) = (MotionNetwork::new(weights).map_err(FitError::from)?, Vec::new());
    for seed in seeds {
        roll_out(&network, &source(seed), &mut samples).map_err(TrainError::Scene)?;
    }
    Ok(samples)
}

struct Forecasting<'a> {
    layers: Vec<Layer>,
    scenes: Scenes<'a>,
    scene_count: usize,
    workplace: &'a Workplace,
    /// This epoch's updates. It is empty between epochs, so a checkpoint need not hold it.
    pool: Vec<Sample>,
    failure: Option<TrainError>,
}

impl Forecasting<'_> {
    /// The mean negative log-likelihood of the outcomes, under a law that falls off exponentially with
    /// distance: real errors have heavier tails than a Gaussian.
    fn misfit(&self, parameters: &mut Parameters, batch: &[&Sample]) -> Tensor<1> {
        let (rows, horizons, device) = (batch.len(), HORIZONS.len(), parameters.device().clone());
        let table = |columns: usize, cell: &dyn Fn(&Sample, usize) -> f32| {
            let cells = batch.iter().flat_map(|it| (0..columns).map(move |i| cell(it, i)));
            matrix(cells.collect(), columns, &device)
        };
        let features: Vec<f32> = batch.iter().flat_map(|it| it.clues.features).collect();
        let outputs =
            forward(&mut BurnOps::inferring(&self.layers, parameters), &features).tensor();
        let outputs = outputs.clamp(-OUTPUT_LIMIT, OUTPUT_LIMIT);
        let terms = batch.iter().flat_map(|it| it.clues.terms.as_flattened()).copied().collect();
        let weighted = outputs.clone().narrow(1, 0, 2 * TERMS) * matrix(terms, 2 * TERMS, &device);
        let scales = outputs.narrow(1, 2 * TERMS, 3).exp();
        let [place, pace, change] = [0, 1, 2].map(|column| scales.clone().narrow(1, column, 1));

        let seconds = table(horizons, &|it, i| it.outcomes[i].seconds);
        let moved = table(horizons, &|it, i| fading(it.outcomes[i].seconds.into())[0] as f32);
        let [along, across] = [0, 1].map(|axis| {
            let [shift, push, acceleration] = SUMS.map(|sum| {
                let is_in = |i: usize| f32::from(i % 2 == axis && sum.contains(&(i / 2)));
                weighted.clone().matmul(matrix((0..2 * TERMS).map(is_in).collect(), 1, &device))
            });
            shift + push * seconds.clone() + acceleration * moved.clone()
                - table(horizons, &|it, i| it.outcomes[i].offset[axis])
        });
        let pace = pace * seconds.clone();
        let [of_place, between, of_pace] = [0, 1, 2].map(|i| table(1, &|it, _| it.spread[i]));
        let variance = place.clone().square() * of_place
            + place * pace.clone() * (between * 2.0)
            + pace.square() * of_pace
            + change.square() * (seconds.clone().square() * seconds / 3.0)
            + 1e-6;
        let distance = ((along.square() + across.square() + 1e-6) * 3.0 / variance.clone()).sqrt();
        let weights =
            table(horizons, &|it, i| f32::from(it.outcomes[i].is_known) * HORIZON_WEIGHTS[i]);
        ((distance + variance.log()) * weights).sum() / rows as f32
    }
}

impl Task for Forecasting<'_> {
    fn loss(&mut self, parameters: &mut Parameters, rng: &mut StdRng) -> Tensor<1> {
        if self.pool.is_empty() {
            let weights = Description::weights(KIND, parameters.to_arrays());
            let seeds = (0..self.scene_count).map(|_| rng.random());
            match collect(&weights, self.scenes.training, seeds) {
                Ok(pool) if !pool.is_empty() => self.pool = pool,
                failed => {
                    self.failure = failed.err().or(Some(TrainError::NothingToLearn("training")));
                    // A loss that is no number ends the run.
                    return Tensor::full([1], f32::NAN, parameters.device());
                }
            }
        }
        let batch: Vec<_> =
            (0..BATCH).map(|_| &self.pool[rng.random_range(0..self.pool.len())]).collect();
        self.misfit(parameters, &batch)
    }

    fn validate(&mut self, weights: &Weights) -> Result<f64, WeightsError> {
        self.pool.clear();
        let samples = collect(weights, self.scenes.validation, 0..VALIDATION_SCENES)
            .map_err(|error| WeightsError::Description(error.to_string()))?;
        let mut parameters = Parameters::new(&weights.tensors, &self.workplace.device);
        let total = samples.chunks(4 * BATCH).map(|batch| {
            let misfit: f32 = self.misfit(&mut parameters, &Vec::from_iter(batch)).into_scalar();
            f64::from(misfit) * batch.len() as f64
        });
        Ok(-total.sum::<f64>() / samples.len().max(1) as f64)
    }
}
