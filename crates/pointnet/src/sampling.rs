//! Exact farthest-point sampling. Points are split into compact buckets, and a new sample only
//! visits the buckets that it can bring nearer.

use fearless_simd::{Level, dispatch, f32x16, prelude::*};
use perception_core::{AsPoints, Point, is_finite};

use crate::lanes::{Block, LANES, WORD_BLOCKS, bounds, set_lanes, squared_norm};

/// Up to this many points, visiting them all costs less than splitting them.
const ONE_BUCKET: usize = 1024;

/// The indices of `count` points, each the farthest from those before it.
///
/// The first is the lowest in x (then y, then z), and ties are settled the same way, so the points
/// picked do not depend on the order of `points`. Points that are not finite or that coincide with
/// an earlier pick are never picked, so there may be fewer than `count`.
///
/// ```
/// let line = [[1.0, 0.0, 0.0], [0.0, 0.0, 0.0], [5.0, 0.0, 0.0], [3.0, 0.0, 0.0]];
/// assert_eq!(pointnet::farthest_points(&line, 3), [1, 2, 3]);
/// ```
pub fn farthest_points(points: &(impl AsPoints + ?Sized), count: usize) -> Vec<u32> {
    Sampler::default()
        .sample(&points.as_points(), count, 0.0)
        .iter()
        .map(|pick| pick.index)
        .collect()
}

/// A point picked by a [`Sampler`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pick {
    /// Its index in the cloud.
    pub index: u32,
    /// Its distance from the nearest earlier pick; infinite for the first.
    pub gap: f32,
}

/// [`farthest_points`] with a least spacing, and with memory that is kept between clouds.
#[derive(Clone, Debug, Default)]
pub struct Sampler {
    /// The finite points with their indices, bucket after bucket.
    entries: Vec<(Point, u32)>,
    blocks: Vec<Block>,
    /// Each entry's squared distance from the nearest pick; zero in unused lanes.
    gaps: Vec<[f32; LANES]>,
    blocks_per_bucket: usize,
    /// The lowest and highest corners of sixteen buckets.
    corners: Vec<[Block; 2]>,
    /// Each bucket's largest squared gap, and the entry that has it.
    bucket_gaps: Vec<[f32; LANES]>,
    bucket_leaders: Vec<usize>,
    picks: Vec<Pick>,
}

impl Sampler {
    /// Picks points until there are `count`, or none is left farther than `spacing` from them all.
    pub fn sample(&mut self, points: &[Point], count: usize, spacing: f32) -> &[Pick] {
        self.picks.clear();
        self.entries.clear();
        self.entries.extend(points.iter().copied().zip(0..).filter(|(point, _)| is_finite(*point)));
        if !self.entries.is_empty() {
            self.fill_buckets();
            dispatch!(Level::new(), simd => self.pick(simd, count, (spacing * spacing).max(0.0)));
        }
        &self.picks
    }

    fn fill_buckets(&mut self) {
        let len = self.entries.len();
        // A pick looks at every bucket's box and inside a few buckets: the root balances the two.
        let bucket_len = if len <= ONE_BUCKET { len } else { len.isqrt().max(128) };
        self.blocks_per_bucket = bucket_len.div_ceil(LANES);
        let bucket_len = self.blocks_per_bucket * LANES;
        split(&mut self.entries, bucket_len);

        self.blocks.clear();
        self.gaps.clear();
        for entries in self.entries.chunks(LANES) {
            self.blocks.push(Block::new(entries.iter().map(|entry| entry.0), [0.0; 3]));
            let gap = |lane| if lane < entries.len() { f32::INFINITY } else { 0.0 };
            self.gaps.push(std::array::from_fn(gap));
        }
        let buckets = len.div_ceil(bucket_len);
        self.corners.clear();
        self.corners.resize(buckets.div_ceil(LANES), [Block([[0.0; LANES]; 3]); 2]);
        self.bucket_gaps.clear();
        self.bucket_gaps.resize(buckets.div_ceil(LANES), [0.0; LANES]);
        self.bucket_leaders.resize(buckets, 0);
        for (bucket, entries) in self.entries.chunks(bucket_len).enumerate().filter(|_| buckets > 1)
        {
            let corners = bounds(entries.iter().map(|entry| entry.0));
            for (block, corner) in self.corners[bucket / LANES].iter_mut().zip(corners) {
                block.set(bucket % LANES, corner);
            }
            self.bucket_gaps[bucket / LANES][bucket % LANES] = f32::INFINITY;
        }
    }

    #[inline(always)]
    fn pick<S: Simd>(&mut self, simd: S, count: usize, least_gap: f32) {
        let (mut entry, mut least_x) = (0, f32::INFINITY);
        for (other, ([x, ..], _)) in self.entries.iter().enumerate() {
            if *x <= least_x {
                (entry, least_x) = (self.lower(entry, other), *x);
            }
        }
        let mut gap = f32::INFINITY;
        while self.picks.len() < count {
            let (point, index) = self.entries[entry];
            self.picks.push(Pick { index, gap: gap.sqrt() });
            (gap, entry) = match self.bucket_leaders.len() {
                1 => self.visit(simd, 0, point),
                _ => self.visit_near(simd, point),
            };
            if gap <= least_gap {
                break;
            }
        }
    }

    /// Visits the buckets that a pick at `point` can narrow. Returns the widest gap left, and its entry.
    #[inline(always)]
    fn visit_near<S: Simd>(&mut self, simd: S, point: Point) -> (f32, usize) {
        let mut widest = f32x16::splat(simd, 0.0);
        for group in 0..self.corners.len() {
            let [low, high] = &self.corners[group];
            let mut outside = [widest; 3];
            for (axis, outside) in outside.iter_mut().enumerate() {
                let (low, high) = (low.axis(simd, axis), high.axis(simd, axis));
                *outside = low.max(point[axis]).min(high) - point[axis];
            }
            let gaps = f32x16::from_slice(simd, &self.bucket_gaps[group]);
            let reached = squared_norm(outside).simd_le(gaps) & gaps.simd_gt(0.0);
            for lane in set_lanes(reached.to_bitmask()) {
                let bucket = group * LANES + lane;
                (self.bucket_gaps[group][lane], self.bucket_leaders[bucket]) =
                    self.visit(simd, bucket, point);
            }
            widest = widest.max(f32x16::from_slice(simd, &self.bucket_gaps[group]));
        }
        let gap = widest.reduce_max();
        (gap, self.lowest_with(simd, &self.bucket_gaps, gap, |bucket| self.bucket_leaders[bucket]))
    }

    /// Narrows a bucket's gaps by a pick at `point`. Returns the widest left, and its entry.
    #[inline(always)]
    fn visit<S: Simd>(&mut self, simd: S, bucket: usize, point: Point) -> (f32, usize) {
        let first = bucket * self.blocks_per_bucket;
        let blocks = first..self.blocks.len().min(first + self.blocks_per_bucket);
        let mut widest = f32x16::splat(simd, 0.0);
        for (block, gaps) in self.blocks[blocks.clone()].iter().zip(&mut self.gaps[blocks.clone()])
        {
            let narrowed = block.squared_distances(simd, point).min(f32x16::from_slice(simd, gaps));
            narrowed.store_slice(gaps);
            widest = widest.max(narrowed);
        }
        let gap = widest.reduce_max();
        (gap, self.lowest_with(simd, &self.gaps[blocks], gap, |place| first * LANES + place))
    }

    /// The lowest of the entries whose place in `gaps` holds `gap`, unless that is zero.
    #[inline(always)]
    fn lowest_with<S: Simd>(
        &self,
        simd: S,
        gaps: &[[f32; LANES]],
        gap: f32,
        entry_at: impl Fn(usize) -> usize,
    ) -> usize {
        let mut lowest = None;
        for (word, blocks) in gaps.chunks(WORD_BLOCKS).enumerate().filter(|_| gap > 0.0) {
            let mut equal = 0;
            for (place, gaps) in blocks.iter().enumerate() {
                equal |=
                    f32x16::from_slice(simd, gaps).simd_eq(gap).to_bitmask() << (place * LANES);
            }
            for lane in set_lanes(equal) {
                let entry = entry_at(word * WORD_BLOCKS * LANES + lane);
                lowest = Some(lowest.map_or(entry, |lowest| self.lower(lowest, entry)));
            }
        }
        lowest.unwrap_or(0)
    }

    #[inline(always)]
    fn lower(&self, a: usize, b: usize) -> usize {
        if self.entries[b] < self.entries[a] { b } else { a }
    }
}

/// Halves `entries` along their longest side until each run of `bucket_len` is compact.
fn split(entries: &mut [(Point, u32)], bucket_len: usize) {
    if entries.len() > bucket_len {
        // A few dozen points tell the longest side well enough.
        let [low, high] = bounds(entries.iter().step_by(entries.len() / 32).map(|entry| entry.0));
        let side = |axis: &usize| high[*axis] - low[*axis];
        let axis = (0..3).max_by(|a, b| side(a).total_cmp(&side(b))).unwrap_or(0);
        let middle = entries.len().div_ceil(bucket_len) / 2 * bucket_len;
        entries.select_nth_unstable_by(middle, |a, b| a.0[axis].total_cmp(&b.0[axis]));
        let (lower, upper) = entries.split_at_mut(middle);
        split(lower, bucket_len);
        split(upper, bucket_len);
    }
}
