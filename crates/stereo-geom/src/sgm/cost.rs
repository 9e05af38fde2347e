//! One row of matching costs: census distances summed over 3x3 pixels.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::u8x64;

use super::SgmConfig;
use super::block::{Block, LANES, fill_from};
use super::census::{Census, SPARE};

/// Sums are divided by four, which leaves room in a byte for penalties of several pixels' worth.
const SHIFT: u32 = 2;
/// The cost of a disparity that leaves the right image: between a match (about 3) and chance
/// (about 8), so that a surface can run on past the border instead of taking a wrong disparity.
const UNSEEN: u8 = 6;

/// Fills `costs` with `blocks` blocks for each of `columns` in row `y`.
#[inline(always)]
pub(super) fn cost_row<S: Simd>(
    simd: S,
    census: &Census,
    config: &SgmConfig,
    blocks: usize,
    (columns, y): (Range<usize>, usize),
    costs: &mut [Block],
) {
    let size = census.size();
    let count = columns.len() + 2;
    let rows = [y.saturating_sub(1), y, (y + 1).min(size.height - 1)];
    let left = rows.map(|y| &census.left(y)[columns.start..][..count]);
    for block in 0..blocks {
        let start = size.width - 1 + SPARE - columns.end + block * LANES;
        let right = rows.map(|y| &census.right(y)[start..][..count + LANES - 1]);
        let mut before = column_sum(simd, left, right, 0);
        let mut here = column_sum(simd, left, right, 1);
        for (column, pixel) in (2..count).zip(costs.chunks_exact_mut(blocks)) {
            let after = column_sum(simd, left, right, column);
            pixel[block].store((before + here + after) >> SHIFT);
            (before, here) = (here, after);
        }
    }

    let unseen = u8x64::splat(simd, UNSEEN);
    let (width, first) = (size.width as isize, config.min_disparity as isize);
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

#[inline(always)]
fn column_sum<S: Simd>(simd: S, left: [&[u8]; 3], right: [&[u8]; 3], column: usize) -> u8x64<S> {
    let mirrored = left[0].len() - 1 - column;
    let mut sum = u8x64::splat(simd, 0);
    for row in 0..3 {
        let codes = u8x64::from_slice(simd, &right[row][mirrored..mirrored + LANES]);
        sum += (codes ^ left[row][column]).count_ones();
    }
    sum
}
