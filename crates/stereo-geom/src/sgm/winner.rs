//! Picks each pixel's disparity from a row of totals, and drops the doubtful ones.

use std::hint::select_unpredictable;

use fearless_simd::prelude::*;
use fearless_simd::u8x64;

use super::SgmConfig;
use super::block::{Block, LANES, at_least, least_of};

/// In an image of lanes: no disparity. It is over one away from every lane.
pub(super) const NO_LANE: i16 = -2;
/// Disparities this near the winner are its own slopes, not rivals.
const SLOPE: usize = 2;
/// The disparities by which the two views may disagree.
const LEFT_RIGHT_TOLERANCE: u16 = 1;

#[derive(Default)]
pub(super) struct Winners {
    /// For each place in the right image, the least total that claims it, above that claim's lane.
    claims: Vec<u32>,
    /// Zeros with a peak in the middle. A window on it covers a winner and its slopes.
    cover: Vec<u8>,
}

impl Winners {
    /// Writes the winning lanes of a row. `seen` is the range of `x - lane` inside the right image.
    #[inline(always)]
    pub fn pick<S: Simd>(
        &mut self,
        simd: S,
        config: &SgmConfig,
        (totals, blocks): (&[Block], usize),
        seen: std::ops::Range<isize>,
        lanes: &mut [i16],
    ) {
        let range = blocks * LANES;
        let claims = at_least(&mut self.claims, lanes.len() + range, 0);
        claims.fill(u32::MAX);
        let cover = at_least(&mut self.cover, 2 * range, 0);
        cover[range - SLOPE..=range + SLOPE].fill(u8::MAX);
        let scale = (100 + u32::from(config.uniqueness)) * 1024 / 100;
        let is_lenient = config.uniqueness == 0;
        for (x, (pixel, lane)) in totals.chunks_exact(blocks).zip(&mut *lanes).enumerate() {
            let mut least = pixel[0].load(simd);
            for block in &pixel[1..] {
                least = least.min(block.load(simd));
            }
            let least = least_of(simd, least);
            let mut best = 0;
            for block in pixel.iter().rev() {
                let first = block.load(simd).simd_eq(least).to_bitmask().trailing_zeros() as usize;
                best = first + select_unpredictable(first == LANES, best, 0);
            }
            let best = best.min(range - 1);
            let mut rival = u8x64::splat(simd, u8::MAX);
            for (block, cover) in pixel.iter().zip(cover[range - best..][..range].as_chunks().0) {
                rival = rival.min(block.load(simd) | u8x64::load_array_ref(simd, cover));
            }
            let close = (u32::from(least) * scale / 1024 + 1).min(255) as u8;
            let is_kept = (rival.simd_le(close).all_false() | is_lenient) & (least < u8::MAX);
            *lane = select_unpredictable(is_kept, best as i16, NO_LANE);
            let claim = &mut claims[x + range - best];
            *claim = (*claim).min(u32::from(least) << 16 | best as u32);
        }
        if config.left_right_check {
            // `claims[x..][range - lane]` is the claim on the place of column `x` at `lane`.
            for (lane, claims) in lanes.iter_mut().zip(claims.windows(range + 1)) {
                let claimed = claims[range - ((*lane as u16) as usize).min(range)] as i16;
                *lane = select_unpredictable(
                    claimed.abs_diff(*lane) <= LEFT_RIGHT_TOLERANCE,
                    *lane,
                    NO_LANE,
                );
            }
        }
        for (x, lane) in lanes.iter_mut().enumerate() {
            let place = x as i32 - i32::from(*lane);
            *lane = if (seen.start as i32 <= place) & (place < seen.end as i32) {
                *lane
            } else {
                NO_LANE
            };
        }
    }
}
