//! Scores of a detector over all confidence thresholds.

use perception_core::Detection;

use crate::error::check_finite;
use crate::ratio::{mean, share};
use crate::similarity::{Pair, reaches, similar_pairs};
use crate::{MetricError, Role, Similarity, Truth};

/// What a detector achieves when it keeps the detections that score `score` or more.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CurvePoint {
    /// The lowest score kept.
    pub score: f32,
    /// The share of the kept detections that are right.
    pub precision: f64,
    /// The share of the truth that they find.
    pub recall: f64,
}

/// Gathers the detections of one class, frame by frame, into a precision-recall curve.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PrecisionRecall {
    /// Each detection's score, and whether it was right.
    outcomes: Vec<(f32, bool)>,
    truth: u64,
}

impl PrecisionRecall {
    /// Adds a frame. From the highest score down, each detection takes the most similar true object
    /// that is still free and reaches `threshold`, as in COCO. One that finds only
    /// [ignored](Role::Ignored) truth is left out. Scores may be on any scale.
    pub fn push<Shape>(
        &mut self,
        truth: &[Truth<Shape>],
        detections: &[Detection<Shape>],
        similarity: &impl Similarity<Shape>,
        threshold: f64,
    ) -> Result<(), MetricError> {
        check_finite("the threshold", [threshold])?;
        check_finite("a score", detections.iter().map(|one| one.score.into()))?;
        let mut ranked: Vec<_> = detections.iter().collect();
        ranked.sort_by(|a, b| b.score.total_cmp(&a.score));
        let true_shapes = truth.iter().map(|one| &one.shape);
        let mut pairs =
            similar_pairs(similarity, true_shapes, ranked.iter().map(|one| &one.shape))?;
        pairs.retain(|pair| reaches(pair.weight, threshold));
        pairs.sort_by(|a, b| a.result.cmp(&b.result).then(b.weight.total_cmp(&a.weight)));

        let mut taken = vec![false; truth.len()];
        let mut outcomes = vec![Some(false); ranked.len()];
        for candidates in pairs.chunk_by(|a, b| a.result == b.result) {
            let is_free =
                |pair: &&Pair, role: Role| truth[pair.truth].role == role && !taken[pair.truth];
            let best = |role| candidates.iter().find(|pair| is_free(pair, role));
            if let Some(pair) = best(Role::Scored).or_else(|| best(Role::Ignored)) {
                taken[pair.truth] = true;
                outcomes[pair.result] = (truth[pair.truth].role == Role::Scored).then_some(true);
            }
        }
        let outcomes = ranked.iter().zip(outcomes);
        self.outcomes.extend(outcomes.filter_map(|(one, right)| Some((one.score, right?))));
        self.truth += truth.iter().filter(|one| one.role == Role::Scored).count() as u64;
        Ok(())
    }

    /// One point for each distinct score, from the highest down, so that the order of equal scores
    /// does not matter.
    pub fn curve(&self) -> Vec<CurvePoint> {
        let mut outcomes = self.outcomes.clone();
        outcomes.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
        let (mut kept, mut right) = (0, 0);
        let point = |tied: &[(f32, bool)]| {
            kept += tied.len() as u64;
            right += tied.iter().filter(|outcome| outcome.1).count() as u64;
            let (precision, recall) = (share(right, kept), share(right, self.truth));
            CurvePoint { score: tied[0].0, precision, recall }
        };
        outcomes.chunk_by(|a, b| a.0 == b.0).map(point).collect()
    }

    /// The area under the curve, with each precision raised to the best at any higher recall
    /// (all-point interpolation, as in Pascal VOC since 2010).
    pub fn average_precision(&self) -> f64 {
        let mut recall = 0.0;
        let strip = |point: &CurvePoint| {
            point.precision * (point.recall - std::mem::replace(&mut recall, point.recall))
        };
        self.envelope().iter().map(strip).fold(0.0, |area, strip| area + strip)
    }

    /// The mean of that raised precision at chosen recalls. KITTI takes 1/40, 2/40, ..., 1, and
    /// COCO 0, 0.01, ..., 1.
    pub fn average_precision_at(&self, recalls: impl IntoIterator<Item = f64>) -> f64 {
        let envelope = self.envelope();
        mean(recalls.into_iter().map(|recall| {
            let first = envelope.partition_point(|point| !reaches(point.recall, recall));
            envelope.get(first).map_or(0.0, |point| point.precision)
        }))
    }

    fn envelope(&self) -> Vec<CurvePoint> {
        let mut curve = self.curve();
        let mut best = 0.0;
        for point in curve.iter_mut().rev() {
            best = point.precision.max(best);
            point.precision = best;
        }
        curve
    }
}
