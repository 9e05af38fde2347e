use std::path::Path;

use perception_core::{AsPoints, Class, ClassScores, Classifier, PointCloud, Scan, StageError};
use perception_nn::{Weights, WeightsError};

use crate::model::{CLASSIFIER, Model};
use crate::{Description, FeatureMismatch};

/// Fewer distinct points than this have no shape to tell.
const MIN_POINTS: usize = 5;
/// How much larger than any in training an object may be.
const SIZE_MARGIN: f32 = 1.2;
/// With five classes, a best guess below this is little better than the runners-up.
const MIN_PROBABILITY: f32 = 0.4;
/// A shape that was never trained on mostly shows as a toss-up between `Other` and a class of its size.
const TOSS_UP: f32 = 0.05;

/// The most probable class. It is `Unknown` if there is no answer, if its probability is under 0.4, or
/// if `Other` comes second by less than 0.05.
pub fn decide(scores: &ClassScores) -> Class {
    let sure = scores.best().filter(|(best, most)| {
        let is_close = |(class, next): &(Class, f32)| {
            *class == Class::Other && class != best && most - next < TOSS_UP
        };
        *most >= MIN_PROBABILITY && !scores.probabilities.iter().any(is_close)
    });
    sure.map_or(Class::Unknown, |(class, _)| class.clone())
}

/// Says what an object is from its points, in metres with z up.
///
/// It runs on one thread and keeps its memory between calls; clones share the weights.
#[derive(Clone, Debug)]
pub struct PointClassifier {
    model: Model,
    object: PointCloud,
}

impl PointClassifier {
    /// The weights file of [`embedded`](Self::embedded).
    pub const EMBEDDED: &[u8] = include_bytes!("../weights/classifier.safetensors");

    /// The shipped network, which tells pedestrian, cyclist, car, animal and other apart.
    pub fn embedded() -> Self {
        Weights::from_bytes(Self::EMBEDDED)
            .and_then(|weights| Self::new(&weights))
            .expect("the shipped weights are valid")
    }

    /// A network from the file that training wrote.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, WeightsError> {
        Weights::load(path, |weights| Self::new(&weights))
    }

    /// A network from weights in memory.
    pub fn new(weights: &Weights) -> Result<Self, WeightsError> {
        Ok(Self { model: Model::new(weights, CLASSIFIER)?, object: PointCloud::default() })
    }

    /// Its design and classes.
    pub fn description(&self) -> &Description {
        &self.model.description
    }

    /// Each class's probability. Points that are not finite are skipped. The answer is empty for
    /// fewer than five distinct points, and for an object much larger than any in training.
    /// A network that takes features refuses.
    pub fn scores(
        &mut self,
        points: &(impl AsPoints + ?Sized),
    ) -> Result<ClassScores, FeatureMismatch> {
        self.scores_with(points, &[])
    }

    /// [`scores`](Self::scores) for a network that takes `features`, given point after point.
    pub fn scores_with(
        &mut self,
        points: &(impl AsPoints + ?Sized),
        features: &[f32],
    ) -> Result<ClassScores, FeatureMismatch> {
        self.model.run(&points.as_points(), features, MIN_POINTS)?;
        // A network answers with false certainty for sizes that it has never seen.
        if self
            .description()
            .largest
            .is_some_and(|largest| self.model.batch.last_diagonal() > largest * SIZE_MARGIN)
        {
            return Ok(ClassScores::default());
        }
        Ok(self.model.description.scores(&self.model.probabilities))
    }

    /// [`scores`](Self::scores) of a cloud, with its intensity if the network takes a feature.
    pub fn cloud_scores(&mut self, cloud: &PointCloud) -> Result<ClassScores, FeatureMismatch> {
        self.scores_with(cloud, self.model.features(cloud.intensity.as_deref()))
    }
}

impl Classifier for PointClassifier {
    fn classify(
        &mut self,
        scan: &Scan,
        objects: &[&[u32]],
    ) -> Result<Vec<ClassScores>, StageError> {
        let mut object = std::mem::take(&mut self.object);
        let scores = objects.iter().map(|indices| {
            scan.select(indices, &mut object);
            self.cloud_scores(&object)
        });
        let scores = scores.collect::<Result<_, _>>();
        self.object = object;
        Ok(scores?)
    }
}
