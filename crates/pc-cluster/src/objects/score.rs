//! How much a group of points looks like an object.

use perception_core::Box3;

/// An object with this many points has a score of one half.
const EVEN_ODDS_POINTS: f32 = 4.0;
/// The fewest returns from a solid object for each steradian: a twelfth of what 16 beams give.
const SPARSEST: f64 = 650.0;
/// No object looks smaller than this many metres each way.
const SMALLEST_SIDE: f64 = 0.4;

/// The usual angle between returns, by which an object is larger than its points.
const SPACING: f64 = 0.005;
/// One beam's arc is this flat and at least this long, in metres.
const FLAT: f64 = 0.2;
const ARC_LENGTH: f64 = 1.1;
/// Within this range, a vehicle meets more than one beam of any sensor.
const TWO_BEAM_RANGE: f64 = 20.0;
/// The most that an arc scores, within that range and beyond: a swaying beam draws arcs on kerbs and walls.
const ARC_SCORES: [f32; 2] = [0.3, 0.5];

/// Whether `count` points are too few to be anything solid that fills `extent`, as with rain or insects.
pub(super) fn is_spray(count: usize, extent: &Box3) -> bool {
    let area = extent.size.xy().max().max(SMALLEST_SIDE) * extent.size.z.max(SMALLEST_SIDE);
    let range = extent.center.norm().max(extent.size.norm() / 2.0);
    (count as f64) < SPARSEST * area / range.powi(2)
}

/// How much `count` points that fill `shape` look like an object, from 0 to 1.
pub(super) fn score(count: usize, shape: &Box3) -> f32 {
    let range = shape.center.norm();
    let side = shape.size.max() + SPACING * range;
    let score =
        (side / SMALLEST_SIDE).min(1.0) as f32 * count as f32 / (count as f32 + EVEN_ODDS_POINTS);
    let is_arc = shape.size.z < FLAT && side > ARC_LENGTH;
    if is_arc {
        score.min(if range < TWO_BEAM_RANGE { ARC_SCORES[0] } else { ARC_SCORES[1] })
    } else {
        score
    }
}
