//! How alike a true object and a result are.

use std::ops::Range;

use perception_core::{Box3, ImageBox, SettingError, check_range};

use crate::MetricError;
use crate::nearby::Nearby;

/// The most pairs of a true object and a result with any similarity that one frame may have. The
/// most crowded MOTChallenge frames have a few thousand.
pub const MAX_PAIRS: usize = 1 << 22;

/// The most pairs that are rated in one frame, alike or not: about a second's work.
const MAX_RATED: usize = 64 * MAX_PAIRS;

const EVERYWHERE: [Range<f64>; 2] = [const { f64::NEG_INFINITY..f64::INFINITY }; 2];

/// Rates a result against a true object. Any `Fn(&Shape, &Shape) -> f64` is one.
pub trait Similarity<Shape> {
    /// 1 for a perfect match; 0 or less for none.
    fn between(&self, truth: &Shape, result: &Shape) -> f64;

    /// A rectangle, as x and y ranges, such that shapes whose rectangles do not meet have no similarity.
    /// Those pairs are then never rated, which keeps crowded frames fast.
    fn reach(&self, _shape: &Shape) -> [Range<f64>; 2] {
        EVERYWHERE
    }
}

impl<Shape, F: Fn(&Shape, &Shape) -> f64> Similarity<Shape> for F {
    fn between(&self, truth: &Shape, result: &Shape) -> f64 {
        self(truth, result)
    }
}

/// Intersection over union: of areas for image boxes, of volumes for rotated 3D boxes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Iou;

impl Similarity<ImageBox> for Iou {
    fn between(&self, truth: &ImageBox, result: &ImageBox) -> f64 {
        truth.iou(result)
    }

    fn reach(&self, shape: &ImageBox) -> [Range<f64>; 2] {
        [shape.left..shape.right, shape.top..shape.bottom]
    }
}

impl Similarity<Box3> for Iou {
    fn between(&self, truth: &Box3, result: &Box3) -> f64 {
        truth.iou(result)
    }

    fn reach(&self, shape: &Box3) -> [Range<f64>; 2] {
        around(shape, shape.size.xy().norm() / 2.0)
    }
}

/// The distance between centres, seen from above. The similarity falls in a straight line from 1,
/// through the usual match threshold of 0.5 at `max_distance`, to 0 at twice that.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GroundDistance {
    max_distance: f64,
}

impl GroundDistance {
    /// Matches centres up to `max_distance` metres apart.
    pub fn new(max_distance: f64) -> Result<Self, SettingError> {
        check_range("max_distance", max_distance, 0.001..=1e6)?;
        Ok(Self { max_distance })
    }

    /// The distance that a similarity stands for. Given MOTP, it is the matches' mean distance.
    pub fn metres(&self, similarity: f64) -> f64 {
        (1.0 - similarity) * 2.0 * self.max_distance
    }
}

impl Similarity<Box3> for GroundDistance {
    fn between(&self, truth: &Box3, result: &Box3) -> f64 {
        1.0 - (truth.center - result.center).xy().norm() / (2.0 * self.max_distance)
    }

    fn reach(&self, shape: &Box3) -> [Range<f64>; 2] {
        around(shape, self.max_distance)
    }
}

fn around(shape: &Box3, radius: f64) -> [Range<f64>; 2] {
    [shape.center.x, shape.center.y].map(|middle| middle - radius..middle + radius)
}

/// A true object and a result, by index, with a weight above zero.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pair {
    pub truth: usize,
    pub result: usize,
    pub weight: f64,
}

/// Every pair with some similarity, which is its weight, ordered by true object.
pub(crate) fn similar_pairs<'a, Shape: 'a>(
    similarity: &impl Similarity<Shape>,
    truth: impl Iterator<Item = &'a Shape>,
    results: impl Iterator<Item = &'a Shape>,
) -> Result<Vec<Pair>, MetricError> {
    let reach = |shape| {
        let extent = similarity.reach(shape);
        // A shape with NaN in it is rated against all, so that it is judged rather than lost.
        let has_nan = extent.iter().any(|range| range.start.is_nan() || range.end.is_nan());
        if has_nan { EVERYWHERE } else { extent }
    };
    let results: Vec<_> = results.enumerate().map(|result| (reach(result.1), result)).collect();
    let (mut pairs, mut rated) = (Vec::with_capacity(2 * results.len()), 0);
    let results = Nearby::new(results);
    for (truth, true_shape) in truth.enumerate() {
        for &(result, shape) in results.near(reach(true_shape)) {
            rated += 1;
            let weight = similarity.between(true_shape, shape);
            if weight.is_nan() || weight > 1.0 + 1e-6 {
                return Err(MetricError::Similarity { value: weight });
            } else if weight > 0.0 {
                pairs.push(Pair { truth, result, weight: weight.min(1.0) });
            }
        }
        for (count, limit) in [(pairs.len(), MAX_PAIRS), (rated, MAX_RATED)] {
            if count > limit {
                return Err(MetricError::TooManyPairs { limit });
            }
        }
    }
    Ok(pairs)
}

/// Whether a similarity reaches a threshold, with the machine epsilon of slack that TrackEval allows.
pub(crate) fn reaches(similarity: f64, threshold: f64) -> bool {
    similarity >= threshold - f64::EPSILON
}
