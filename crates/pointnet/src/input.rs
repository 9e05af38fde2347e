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
    bucket_ends: Vec<u32>,
    dealt: Vec<(u64, u32)>,
}

impl Input {
    pub fn prepare(&mut self, design: &Design, points: &[Point], features: &[f32]) {
        // The lowest hashes are nearly always found under a bound that lets a fifth too many through.
        let share = (1.2 * design.max_points as f64 + 16.0) / points.len() as f64;
        for bound in [(share * u64::MAX as f64) as u64, u64::MAX] {
            match design.features {
                0 => self.collect(points, |_| &[], bound),
                width => self.collect(points, |index| &features[index * width..][..width], bound),
            }
            self.keep_lowest_hashes(design.max_points, bound);
            if self.sources.len() == design.max_points || bound == u64::MAX {
                break;
            }
        }
        self.points.clear();
        self.points.extend(self.sources.iter().map(|&(_, index)| points[index as usize]));
        normalise(&mut self.points, design.normalisation);
        let [low, high] = bounds(self.points.iter().copied());
        self.size = std::array::from_fn(|axis| high[axis] - low[axis]);
        if design.normalisation == Normalisation::Aligned {
            shift(&mut self.points, std::array::from_fn(|axis| low[axis].midpoint(high[axis])));
        }
    }

    /// Lists the usable points whose hash is at most `bound`, without a branch to mispredict.
    fn collect<'a>(&mut self, points: &[Point], features: impl Fn(usize) -> &'a [f32], bound: u64) {
        self.sources.resize(points.len(), (0, 0));
        let mut len = 0;
        for (index, point) in points.iter().enumerate() {
            let hash = hash(point, features(index));
            self.sources[len] = (hash, index as u32);
            len += usize::from(is_usable(point, features(index)) & (hash <= bound));
        }
        self.sources.truncate(len);
    }

    /// An even sample that no reordering or repeating of points changes. Hashes are evenly spread,
    /// so dealing them into buckets by size all but sorts them.
    fn keep_lowest_hashes(&mut self, count: usize, bound: u64) {
        let buckets = 2 * self.sources.len();
        let scale = ((buckets as u64) << 32) / ((bound >> 32) + 1);
        let bucket = |hash: u64| (((hash >> 32) * scale) >> 32) as usize;
        self.bucket_ends.clear();
        self.bucket_ends.resize(buckets, 0);
        self.sources.iter().for_each(|source| self.bucket_ends[bucket(source.0)] += 1);
        let mut start = 0;
        self.bucket_ends.iter_mut().for_each(|len| start += std::mem::replace(len, start));
        self.dealt.resize(self.sources.len(), (0, 0));
        for &source in &self.sources {
            let end = &mut self.bucket_ends[bucket(source.0)];
            self.dealt[*end as usize] = source;
            *end += 1;
        }

        self.sources.clear();
        for &source in &self.dealt {
            let kept = &mut self.sources;
            match kept.last() {
                Some(last) if source.0 <= last.0 => {
                    let place = kept
                        .iter()
                        .rposition(|earlier| earlier.0 < source.0)
                        .map_or(0, |below| below + 1);
                    if kept[place].0 != source.0 {
                        kept.insert(place, source);
                    }
                }
                Some(last) if kept.len() >= count && bucket(source.0) > bucket(last.0) => break,
                _ => kept.push(source),
            }
        }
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
    let add = |sum: [f64; 3], point: &Point| {
        std::array::from_fn(|axis| sum[axis] + f64::from(point[axis]))
    };
    let mean = points.iter().fold([0.0; 3], add).map(|sum| (sum / points.len() as f64) as f32);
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

/// Turns centred points' principal horizontal axis onto x, and mirrors them so that their longer
/// tails point along +x and +y. Views that differ by a turn then look the same.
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
}

fn shift(points: &mut [Point], origin: Point) {
    for point in points {
        *point = std::array::from_fn(|axis| point[axis] - origin[axis]);
    }
}
