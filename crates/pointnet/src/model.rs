//! A trained network on the CPU: what the classifier and the segmenter share.

use perception_core::{Class, ClassScores, Point, SettingError, check_range};
use perception_nn::{Cpu, Weights, WeightsError, softmax};
use serde::{Deserialize, Serialize};

use crate::design::MAX_CLASSES;
use crate::{Batch, Design};

pub(crate) const CLASSIFIER: &str = "point classifier";
pub(crate) const SEGMENTER: &str = "point segmenter";

/// A cloud came with another number of features than the network takes.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "the network takes {per_point} extra value(s) a point, such as intensity, but {points} points came with {found}"
)]
pub struct FeatureMismatch {
    /// Features that the network takes with each point.
    pub per_point: usize,
    /// Points in the cloud.
    pub points: usize,
    /// Feature values given in all.
    pub found: usize,
}

/// What a weights file says of its network.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Description {
    /// Its shape.
    pub design: Design,
    /// The class of each output.
    pub classes: Vec<Class>,
    /// The diagonal, in metres, of the largest object that a classifier learnt from, if known.
    pub largest: Option<f32>,
}

impl Description {
    /// Weights that say this of their network, for the tensors of [`Design::layers`] to be put in.
    pub fn weights_without_tensors(&self) -> Weights {
        Weights {
            kind: self.kind().to_owned(),
            description: serde_json::json!(self),
            tensors: Default::default(),
        }
    }

    pub(crate) fn kind(&self) -> &'static str {
        if self.design.segments() { SEGMENTER } else { CLASSIFIER }
    }

    pub(crate) fn check(&self) -> Result<(), SettingError> {
        check_range("classes", self.classes.len(), 2..=MAX_CLASSES)?;
        self.design.check()
    }

    pub(crate) fn check_features(
        &self,
        points: usize,
        found: usize,
    ) -> Result<(), FeatureMismatch> {
        let per_point = self.design.features;
        if found == points * per_point {
            Ok(())
        } else {
            Err(FeatureMismatch { per_point, points, found })
        }
    }

    pub(crate) fn scores(&self, probabilities: &[f32]) -> ClassScores {
        self.classes.iter().cloned().zip(probabilities.iter().copied()).collect()
    }
}

/// The place of the highest value, the first on a tie.
pub(crate) fn most_probable(probabilities: &[f32]) -> usize {
    (0..probabilities.len())
        .fold(0, |best, i| if probabilities[i] > probabilities[best] { i } else { best })
}

/// The ways to make a network of this kind, for a type that holds a `model` and one `buffer`.
macro_rules! constructors {
    ($kind:expr, $shipped:literal, $buffer:ident) => {
        /// The weights file of [`embedded`](Self::embedded).
        pub const EMBEDDED: &[u8] = include_bytes!($shipped);

        /// The shipped network, which tells pedestrian, cyclist, car, animal and other apart.
        pub fn embedded() -> Self {
            perception_nn::Weights::from_bytes(Self::EMBEDDED)
                .and_then(|weights| Self::new(&weights))
                .expect("the shipped weights are valid")
        }

        /// A network from the file that training wrote.
        pub fn load(
            path: impl AsRef<std::path::Path>,
        ) -> Result<Self, perception_nn::WeightsError> {
            perception_nn::Weights::load(path, |weights| Self::new(&weights))
        }

        /// A network from weights in memory.
        pub fn new(weights: &perception_nn::Weights) -> Result<Self, perception_nn::WeightsError> {
            Ok(Self { model: Model::new(weights, $kind)?, $buffer: Default::default() })
        }

        /// Its design and classes.
        pub fn description(&self) -> &crate::Description {
            &self.model.description
        }
    };
}
pub(crate) use constructors;

#[derive(Clone, Debug)]
pub(crate) struct Model {
    pub description: Description,
    pub batch: Batch,
    /// The latest answer: one row a cloud, or one for each of the batch's sources.
    pub probabilities: Vec<f32>,
    cpu: Cpu,
}

impl Model {
    pub fn new(weights: &Weights, kind: &str) -> Result<Self, WeightsError> {
        let description: Description = weights.describe(kind)?;
        description.check().map_err(|error| WeightsError::Description(error.to_string()))?;
        if description.kind() != kind {
            let (found, expected) = (description.kind().to_owned(), kind.to_owned());
            return Err(WeightsError::Kind { found, expected });
        }
        let cpu = Cpu::new(&description.design.layers(description.classes.len()), weights)?;
        Ok(Self { description, batch: Batch::default(), probabilities: Vec::new(), cpu })
    }

    /// Answers for one cloud; with fewer than `min_points` distinct usable points, the answer is empty.
    pub fn run(
        &mut self,
        points: &[Point],
        features: &[f32],
        min_points: usize,
    ) -> Result<(), FeatureMismatch> {
        self.description.check_features(points.len(), features.len())?;
        let Description { design, classes, .. } = &self.description;
        self.probabilities.clear();
        if self.batch.set(design, points, features) >= min_points.min(design.max_points) {
            self.cpu.run(&mut self.probabilities, |cpu| {
                design.forward(cpu, &self.batch, classes.len())
            });
            self.probabilities.chunks_exact_mut(classes.len()).for_each(softmax);
        }
        Ok(())
    }

    /// A scan's intensity, if the network takes features.
    pub fn features<'a>(&self, intensity: Option<&'a [f32]>) -> &'a [f32] {
        intensity.filter(|_| self.description.design.features > 0).unwrap_or_default()
    }
}
