//! From a cloud as it came to the points that a network sees.

use fearless_simd::{Level, dispatch};
use perception_core::Point;

use crate::lanes::bounds;
use crate::{Design, Normalisation};

/// Larger coordinates and features are not measurements, and would overflow inside a network.
const MAX_MAGNITUDE: f32 = 1e8;
/// The one above it stands for a point that is not usable.
const HIGHEST_HASH: u64 = u64::MAX - 1;

/// Whether a network can take this point.
#[inline(always)]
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
    hashes: Vec<u64>,
    bucket_ends: Vec<u32>,
    dealt: Vec<(u64, u32)>,
}

impl Input {
    pub fn prepare(&mut self, design: &Design, points: &[Point], features: &[f32]) {
        // The lowest hashes are nearly always found under a bound that lets a fifth too many through.
        let share = (1.2 * design.max_points as f64 + 16.0) / points.len() as f64;
        self.hashes.resize(points.len(), 0);
        let slots = self.hashes.iter_mut().zip(points);
        match design.features {
            0 => {
                dispatch!(Level::new(), _simd => for (slot, point) in slots { *slot = hash(point, &[]) })
            }
            width => slots
                .zip(features.chunks_exact(width))
                .for_each(|((slot, point), features)| *slot = hash(point, features)),
        }
        for bound in [((share * u64::MAX as f64) as u64).min(HIGHEST_HASH), HIGHEST_HASH] {
            self.collect(bound);
            self.keep_lowest_hashes(design.max_points, bound);
            if self.sources.len() == design.max_points || bound == HIGHEST_HASH {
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
    fn collect(&mut self, bound: u64) {
        let (sources, mut len) = (&mut self.sources, 0);
        sources.resize(self.hashes.len(), (0, 0));
        for (&hash, index) in self.hashes.iter().zip(0..) {
            sources[len] = (hash, index);
            len += usize::from(hash <= bound);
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
#[inline(always)]
fn hash(point: &Point, features: &[f32]) -> u64 {
    const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;
    let hash = point.iter().chain(features).fold(GOLDEN_RATIO, |hash, value| {
        let mixed = (hash ^ u64::from(value.to_bits())).wrapping_mul(GOLDEN_RATIO);
        mixed ^ (mixed >> 32)
    });
    if is_usable(point, features) { hash } else { u64::MAX }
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
    let [stretch, shear] = sums(points, |[x, y, _]| [x * x - y * y, 2.0 * x * y]);
    let (sin, cos) = (f32::atan2(shear, stretch) / 2.0).sin_cos();
    let turned = |[x, y, _]: Point| [cos * x + sin * y, cos * y - sin * x];
    let [ahead, aside] =
        sums(points, |point| turned(point).map(|value| value.powi(3))).map(f32::signum);
    for point in points {
        let [x, y] = turned(*point);
        (point[0], point[1]) = (x * ahead, y * aside);
    }
}

/// Summed in four parts, so that each addition need not wait for the one before.
#[inline(always)]
fn sums(points: &[Point], terms: impl Fn(Point) -> [f32; 2]) -> [f32; 2] {
    let add = |sum: [f32; 2], terms: [f32; 2]| [sum[0] + terms[0], sum[1] + terms[1]];
    let (fours, rest) = points.as_chunks::<4>();
    let parts = fours.iter().fold([[0.0; 2]; 4], |parts, four| {
        std::array::from_fn(|part| add(parts[part], terms(four[part])))
    });
    parts.into_iter().chain(rest.iter().copied().map(&terms)).fold([0.0; 2], add)
}

fn shift(points: &mut [Point], origin: Point) {
    for point in points {
        *point = std::array::from_fn(|axis| point[axis] - origin[axis]);
    }
}
