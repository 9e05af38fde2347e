//! Rows of matching costs: census distances summed over 3x3 pixels.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::u8x64;

use super::SgmConfig;
use super::block::{Block, LANES, at_least, fill_from};
use super::census::{Census, SPARE};

/// Sums are divided by four, which leaves room in a byte for penalties of several pixels' worth.
const SHIFT: u32 = 2;
/// The cost of a disparity that leaves the right image: between a match (about 3) and chance
/// (about 8), so that a surface can run on past the border instead of taking a wrong disparity.
const UNSEEN: u8 = 6;

/// The costs of two rows. Together they need four rows of distances, where apart they would need six.
#[derive(Default)]
pub(super) struct CostRows {
    costs: Vec<Block>,
    /// For each column from the right, the left image's codes in those four rows.
    codes: Vec<[u8; 4]>,
    /// The columns and the upper row that `costs` holds.
    held: Option<(Range<usize>, usize)>,
}

impl CostRows {
    /// Drops what it holds, before another pair of images.
    pub fn forget(&mut self) {
        self.held = None;
    }

    /// `blocks` blocks for each of `columns` in row `y`.
    #[inline(always)]
    pub fn row<S: Simd>(
        &mut self,
        simd: S,
        census: &Census,
        config: &SgmConfig,
        blocks: usize,
        (columns, y): (Range<usize>, usize),
    ) -> &[Block] {
        let (size, length, top) = (census.size(), columns.len() * blocks, y - y % 2);
        let (upper, lower) =
            at_least(&mut self.costs, 2 * length, Block::ZERO).split_at_mut(length);
        let wanted = (columns.clone(), top);
        if self.held.replace(wanted.clone()) != Some(wanted) {
            let rows =
                [top.saturating_sub(1), top, top + 1, top + 2].map(|y| y.min(size.height - 1));
            let codes = at_least(&mut self.codes, columns.len() + 2, [0; 4]);
            let [a, b, c, d] = rows.map(|y| &census.left(y)[columns.start..columns.end + 2]);
            for (codes, ((&a, &b), (&c, &d))) in
                codes.iter_mut().rev().zip(a.iter().zip(b).zip(c.iter().zip(d)))
            {
                *codes = [a, b, c, d];
            }
            for block in 0..blocks {
                let start = size.width - 1 + SPARE - columns.end + block * LANES;
                let right = rows.map(|y| &census.right(y)[start..]);
                sum_windows(simd, codes, right, blocks, &mut upper[block..], &mut lower[block..]);
            }
            for costs in [&mut *upper, &mut *lower] {
                mark_outside(simd, config, blocks, (columns.clone(), size.width), costs);
            }
        }
        if y == top { upper } else { lower }
    }
}

/// Writes one block of each pixel, `stride` blocks apart, going from the right.
#[inline(always)]
fn sum_windows<S: Simd>(
    simd: S,
    left: &[[u8; 4]],
    right: [&[u8]; 4],
    stride: usize,
    upper: &mut [Block],
    lower: &mut [Block],
) {
    let lower = &mut lower[..upper.len()];
    let [a, b, c, d] = right.map(|row| row.windows(LANES));
    let [mut before, mut here] = [[u8x64::splat(simd, 0); 2]; 2];
    let mut at = left.len() * stride;
    for (codes, ((a, b), (c, d))) in left.iter().zip(a.zip(b).zip(c.zip(d))) {
        let shared = distances(simd, codes[1], b) + distances(simd, codes[2], c);
        let after = [shared + distances(simd, codes[0], a), shared + distances(simd, codes[3], d)];
        at -= stride;
        // The first two columns only start the sums.
        if at < upper.len() {
            upper[at].store((before[0] + here[0] + after[0]) >> SHIFT);
            lower[at].store((before[1] + here[1] + after[1]) >> SHIFT);
        }
        (before, here) = (here, after);
    }
}

#[inline(always)]
fn distances<S: Simd>(simd: S, code: u8, others: &[u8]) -> u8x64<S> {
    (u8x64::from_slice(simd, others) ^ code).count_ones()
}

/// Replaces the costs of lanes that leave the right image or the range of disparities.
#[inline(always)]
fn mark_outside<S: Simd>(
    simd: S,
    config: &SgmConfig,
    blocks: usize,
    (columns, width): (Range<usize>, usize),
    costs: &mut [Block],
) {
    let unseen = u8x64::splat(simd, UNSEEN);
    let (width, first) = (width as isize, config.min_disparity as isize);
    let pixels = (columns.start as isize..).zip(costs.chunks_exact_mut(blocks));
    for (x, pixel) in pixels.take_while(|(x, _)| x - first < config.disparities as isize) {
        fill_from(simd, pixel, (x - first + 1).max(0) as usize, unseen);
    }
    let pixels = columns.rev().zip(costs.rchunks_exact_mut(blocks));
    for (past, pixel) in pixels.map(|(x, pixel)| (x as isize - first - width + 1, pixel)) {
        if past <= 0 {
            break;
        }
        let lanes = pixel.iter_mut().flat_map(|block| &mut block.0);
        lanes.take(past as usize).for_each(|cost| *cost = UNSEEN);
    }
    if config.disparities < blocks * LANES {
        for pixel in costs.chunks_exact_mut(blocks) {
            fill_from(simd, pixel, config.disparities, u8x64::splat(simd, u8::MAX));
        }
    }
}
