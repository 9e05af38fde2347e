//! From a cloud as it came to the points that a network sees.

use perception_core::Point;

use crate::lanes::bounds;
use crate::{Design, Normalisation};

/// Larger coordinates and features are not measurements, and would overflow inside a network.
const MAX_MAGNITUDE: f32 = 1e8;

/// Whether a network can take this point.
pub(crate) fn is_usable(point: &Point, features: &[f32]) -> bool {
    point.iter().chain(features).fold(true, |all, value| all & (value.abs() <= MAX_MAGNITUDE))
}

/// A cloud thinned, normalised and put in an order that depends only on its values.
#[derive(Clone, Debug, Default)]
pub(crate) struct Input {
    /// The hash and the index in the cloud of each point that is kept.
    pub sources: Vec<(u64, u32)>,
    pub points: Vec<Point>,
    /// The sides of the box around `points`.
    pub size: Point,
}

impl Input {
    pub fn prepare(&mut self, design: &Design, points: &[Point], features: &[f32]) {
        self.sources.clear();
        for (index, point) in points.iter().enumerate() {
            let features = &features[index * design.features..][..design.features];
            if is_usable(point, features) {
                self.sources.push((hash(point, features), index as u32));
            }
        }
        self.keep_lowest_hashes(design.max_points);
        self.points.clear();
        self.points.extend(self.sources.iter().map(|&(_, index)| points[index as usize]));
        normalise(&mut self.points, design.normalisation);
        let [low, high] = bounds(self.points.iter().copied());
        self.size = std::array::from_fn(|axis| high[axis] - low[axis]);
    }

    /// An even sample that no reordering or repeating of points changes.
    fn keep_lowest_hashes(&mut self, count: usize) {
        let key = |source: &(u64, u32)| source.0;
        if self.sources.len() > count {
            self.sources.select_nth_unstable_by_key(count, key);
            self.sources[..count].sort_unstable_by_key(key);
            if self.sources[..count].is_sorted_by(|a, b| a.0 < b.0) {
                return self.sources.truncate(count);
            }
        }
        self.sources.sort_unstable_by_key(key);
        self.sources.dedup_by_key(|source| source.0);
        self.sources.truncate(count);
    }
}

/// A multiply-and-fold mix of the values' bits. It is part of what a trained network means, so it
/// cannot be left to a hasher that may change between versions.
fn hash(point: &Point, features: &[f32]) -> u64 {
    const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;
    point.iter().chain(features).fold(GOLDEN_RATIO, |hash, value| {
        let mixed = (hash ^ u64::from(value.to_bits())).wrapping_mul(GOLDEN_RATIO);
        mixed ^ (mixed >> 32)
    })
}

fn normalise(points: &mut [Point], normalisation: Normalisation) {
    let count = points.len() as f64;
    let mean = std::array::from_fn(|axis| {
        (points.iter().map(|point| f64::from(point[axis])).sum::<f64>() / count) as f32
    });
    shift(points, mean);
    match normalisation {
        Normalisation::Metric => {}
        Normalisation::UnitSphere => {
            let squared =
                points.iter().map(|[x, y, z]| x * x + y * y + z * z).fold(1e-12, f32::max);
            let shrink = squared.sqrt().recip();
            points.as_flattened_mut().iter_mut().for_each(|value| *value *= shrink);
        }
        Normalisation::Aligned => align(points),
    }
}

/// Turns centred points' principal horizontal axis onto x, mirrors them so that their longer tails
/// point along +x and +y, and centres their box. Views that differ by a turn then look the same.
fn align(points: &mut [Point]) {
    let (stretch, shear) = (points.iter()).fold((0.0, 0.0), |(stretch, shear), [x, y, _]| {
        (stretch + x * x - y * y, shear + 2.0 * x * y)
    });
    let (sin, cos) = (f32::atan2(shear, stretch) / 2.0).sin_cos();
    let mut skew = [0.0; 2];
    for [x, y, _] in points.iter_mut() {
        (*x, *y) = (cos * *x + sin * *y, cos * *y - sin * *x);
        skew = [skew[0] + x.powi(3), skew[1] + y.powi(3)];
    }
    for [x, y, _] in points.iter_mut() {
        (*x, *y) = (*x * skew[0].signum(), *y * skew[1].signum());
    }
    let [low, high] = bounds(points.iter().copied());
    shift(points, std::array::from_fn(|axis| low[axis].midpoint(high[axis])));
}

fn shift(points: &mut [Point], origin: Point) {
    for point in points {
        *point = std::array::from_fn(|axis| point[axis] - origin[axis]);
    }
}
