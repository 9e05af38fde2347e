use perception_core::{AsPoints, Class, ClassScores, Classifier, PointCloud, Scan, StageError};

use crate::FeatureMismatch;
use crate::model::{CLASSIFIER, Model, constructors};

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
    constructors!(CLASSIFIER, "../weights/classifier.safetensors", object);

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
