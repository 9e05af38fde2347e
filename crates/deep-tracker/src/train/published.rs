//! Trains the published network as the thesis does (section 4.5.3). The two modules share no weights
//! and each is given true inputs, so that one run trains them separately.

use kalman_assoc::nalgebra::Vector2;
use perception_core::check_range;
use perception_nn::train::burn::tensor::activation::{log_sigmoid, sigmoid};
use perception_nn::train::burn::tensor::{Device, Tensor};
use perception_nn::train::{Parameters, Task, cross_entropy, fit, initial_tensors};
use perception_nn::{Layer, Optimiser, Schedule, Weights, WeightsError};
use rand::RngExt;
use rand::rngs::StdRng;
use serde::{Deserialize, Serialize};

use super::{
    FitError, LabelledFrame, LearnedRecipe, Progress, Scenes, TrainError, Trained, Workplace,
    matrix,
};
use crate::Description;
use crate::published::network::{KIND, Measurements, likeliest, scaled};
use crate::published::wiring::{self, Algebra, Associated, CHOICES, HIDDEN, Part, layers};
use crate::published::{MEASUREMENTS, PublishedNetwork, SLOTS};

/// The frames of a sequence: two seconds.
const FRAMES: usize = 20;
/// The weights of prediction, update, existence and change of existence. The thesis gives none.
const TERM_WEIGHTS: [f32; 4] = [1.0, 1.0, 0.1, 0.01];
const VALIDATION_SCENES: u64 = 20;

/// How a [`PublishedNetwork`] is trained. The default is the thesis's 50,000 steps of RMSprop, but
/// for the rate: the thesis's loses 5% every 20,000 steps, and this falls to zero over the last fifth.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PublishedRecipe {
    /// Two-second sequences in a batch, for the predict and update module.
    pub sequences: usize,
    /// Frames drawn from each, up to all 20, for the association module. They take most of the time.
    pub frames: usize,
    /// How long and how fast it learns.
    pub schedule: Schedule,
}

impl Default for PublishedRecipe {
    fn default() -> Self {
        let schedule = Schedule {
            epochs: 250,
            steps_per_epoch: 200,
            optimiser: Optimiser::RmsProp,
            decay_share: 0.2,
            weight_decay: 0.0,
            ..LearnedRecipe::default().schedule
        };
        Self { sequences: 10, frames: FRAMES, schedule }
    }
}

impl PublishedRecipe {
    /// Trains on the first 20 frames of each scene; objects past ten and detections past fifteen are
    /// left out. The validation score is the share of objects that are put with the right detection.
    pub fn train(
        &self,
        scenes: Scenes,
        workplace: &Workplace,
        progress: &mut dyn FnMut(Progress),
    ) -> Result<Trained, TrainError> {
        check_range("sequences", self.sequences, 1..=1000).map_err(FitError::from)?;
        check_range("frames", self.frames, 1..=FRAMES).map_err(FitError::from)?;
        let initial = Description::weights(KIND, initial_tensors(&layers(), self.schedule.seed));
        Ok(fit(
            &mut Modules { scenes, recipe: self },
            initial,
            &self.schedule,
            workplace,
            progress,
        )?)
    }
}

/// One frame, with each object in a slot.
struct Slotted {
    /// Where each slot's object was in the frame before, and is now.
    before: [Option<Vector2<f32>>; SLOTS],
    now: [Option<Vector2<f32>>; SLOTS],
    /// The index of its detection, or that of "missing".
    choices: [usize; SLOTS],
    seen: Measurements,
}

impl Slotted {
    fn sequence(frames: &[LabelledFrame]) -> [Self; FRAMES] {
        let (mut ids, mut now, nothing) = ([None; SLOTS], [None; SLOTS], LabelledFrame::default());
        std::array::from_fn(|index| {
            let (frame, before) = (frames.get(index).unwrap_or(&nothing), now);
            // A slot that has just been left stays empty for this frame.
            for &(id, _) in &frame.objects {
                let free =
                    ids.iter().position(Option::is_none).filter(|_| !ids.contains(&Some(id)));
                free.into_iter().for_each(|slot| ids[slot] = Some(id));
            }
            ids = ids.map(|id| id.filter(|&id| frame.place_of(id).is_some()));
            now = ids.map(|id| frame.place_of(id?).map(scaled));
            let choice =
                |id: Option<u64>| frame.sources.iter().position(|it| id.is_some() && *it == id);
            let choices = ids.map(|id| choice(id).map_or(MEASUREMENTS, |it| it.min(MEASUREMENTS)));
            let detections = &frame.detections[..frame.detections.len().min(MEASUREMENTS)];
            Self {
                before,
                now,
                choices,
                seen: Measurements::new(detections).expect("they are cut to fit"),
            }
        })
    }

    /// The track that the association module is shown in `slot`, and the choice that it should make.
    fn question(&self, slot: usize) -> (Vector2<f32>, usize) {
        self.before[slot]
            .map_or((Vector2::zeros(), MEASUREMENTS), |place| (place, self.choices[slot]))
    }
}

struct OnBurn {
    layers: [(Tensor<2>, Tensor<2>); 7],
    rows: usize,
    device: Device,
}

impl OnBurn {
    fn new(parameters: &Parameters, rows: usize) -> Self {
        let layers = layers().map(|layer| {
            let Layer { inputs, outputs, .. } = layer;
            let get = |part, rows| parameters.get(&layer.tensor_name(part), [rows, outputs]);
            (get("weight", inputs), get("bias", 1))
        });
        Self { layers, rows, device: parameters.device().clone() }
    }
}

impl Algebra for OnBurn {
    type Matrix = Tensor<2>;

    fn filled(&self, value: f32, columns: usize) -> Tensor<2> {
        Tensor::full([self.rows, columns], value, &self.device)
    }

    fn dense(&mut self, part: Part, inputs: &[&Tensor<2>]) -> Tensor<2> {
        let (weight, bias) = self.layers[part as usize].clone();
        Tensor::cat(inputs.iter().copied().cloned().collect(), 1).matmul(weight) + bias
    }

    fn quarters(matrix: Tensor<2>) -> [Tensor<2>; 4] {
        let width = matrix.dims()[1] / 4;
        std::array::from_fn(|quarter| matrix.clone().narrow(1, quarter * width, width))
    }

    fn add(a: Tensor<2>, b: Tensor<2>) -> Tensor<2> {
        a + b
    }

    fn multiply(a: Tensor<2>, b: Tensor<2>) -> Tensor<2> {
        a * b
    }

    fn tanh(matrix: Tensor<2>) -> Tensor<2> {
        matrix.tanh()
    }

    fn sigmoid(matrix: Tensor<2>) -> Tensor<2> {
        sigmoid(matrix)
    }
}

/// The four-term loss, through all the frames of `sequences`.
fn motion_loss(parameters: &Parameters, sequences: &[[Slotted; FRAMES]]) -> Tensor<1> {
    let mut burn = OnBurn::new(parameters, sequences.len());
    let mut hidden = burn.filled(0.0, HIDDEN);
    let losses = (0..FRAMES).map(|frame| {
        let table = |columns: usize, cell: &dyn Fn(&Slotted, usize) -> f32| {
            let cells =
                sequences.iter().flat_map(|it| (0..columns).map(move |i| cell(&it[frame], i)));
            matrix(cells.collect(), columns, parameters.device())
        };
        let coordinate = |place: Option<Vector2<f32>>, i: usize| place.map_or(0.0, |it| it[i % 2]);
        let before = table(2 * SLOTS, &|it, i| coordinate(it.before[i / 2], i));
        let now = table(2 * SLOTS, &|it, i| coordinate(it.now[i / 2], i));
        let associated = Associated {
            measured: table(2 * SLOTS, &|it, i| {
                coordinate(it.seen.0.get(it.choices[i / 2]).copied(), i)
            }),
            missing: table(2 * SLOTS, &|it, i| f32::from(it.choices[i / 2] == MEASUREMENTS)),
            existence: table(2 * SLOTS, &|it, i| f32::from(it.before[i / 2].is_some())),
        };
        let predicted = wiring::predict(&mut burn, &before, &mut hidden);
        let [updated, logits] = wiring::update(&mut burn, &hidden, predicted.clone(), associated);
        let existed = table(SLOTS, &|it, i| f32::from(it.before[i].is_some()));
        let sign = table(SLOTS, &|it, i| if it.now[i].is_some() { 1.0 } else { -1.0 });
        let terms = [
            (predicted - now.clone()).square(),
            (updated - now).square(),
            -log_sigmoid(logits.clone() * sign),
            (sigmoid(logits) - existed).abs(),
        ];
        terms.into_iter().zip(TERM_WEIGHTS).map(|(term, weight)| term.mean() * weight)
    });
    Tensor::cat(losses.flatten().collect(), 0).sum() / FRAMES as f32
}

fn association_loss(parameters: &Parameters, frames: &[&Slotted]) -> Tensor<1> {
    let distances = (0..SLOTS).map(|slot| {
        let rows = frames.iter().flat_map(|frame| frame.seen.distances(frame.question(slot).0));
        matrix(rows.collect(), MEASUREMENTS, parameters.device())
    });
    let logits = wiring::associate(&mut OnBurn::new(parameters, frames.len()), distances);
    let labels = (0..SLOTS).flat_map(|slot| frames.iter().map(move |frame| frame.question(slot).1));
    cross_entropy(Tensor::cat(logits, 0), &Vec::from_iter(labels), &[1.0; CHOICES], 0.0)
}

struct Modules<'a> {
    scenes: Scenes<'a>,
    recipe: &'a PublishedRecipe,
}

impl Task for Modules<'_> {
    fn loss(&mut self, parameters: &mut Parameters, rng: &mut StdRng) -> Tensor<1> {
        let PublishedRecipe { sequences, frames, .. } = *self.recipe;
        let sequences: Vec<_> = (0..sequences)
            .map(|_| Slotted::sequence(&(self.scenes.training)(rng.random())))
            .collect();
        let stride = FRAMES / frames;
        let frames: Vec<_> = (sequences.iter())
            .flat_map(|it| {
                it.iter().rev().skip(rng.random_range(0..stride)).step_by(stride).take(frames)
            })
            .collect();
        motion_loss(parameters, &sequences) + association_loss(parameters, &frames)
    }

    fn validate(&mut self, weights: &Weights) -> Result<f64, WeightsError> {
        let (mut network, mut right, mut asked) = (PublishedNetwork::new(weights)?, 0, 0);
        let scenes = (0..VALIDATION_SCENES).map(self.scenes.validation);
        for frame in scenes.flat_map(|scene| Slotted::sequence(&scene)) {
            let tracks: [_; SLOTS] = std::array::from_fn(|slot| frame.question(slot).0);
            let choices = network.associate(&tracks, &frame.seen);
            for slot in (0..SLOTS).filter(|&slot| frame.before[slot].is_some()) {
                right += u32::from(likeliest(&choices[slot]) == frame.choices[slot]);
                asked += 1;
            }
        }
        Ok(f64::from(right) / f64::from(asked.max(1)))
    }
}
