//! Picks each pixel's disparity from a row of totals, and drops the doubtful ones.

use fearless_simd::prelude::*;

use super::SgmConfig;
use super::block::{Block, LANES, at_least};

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
        let scale = (100 + u32::from(config.uniqueness)) * 1024 / 100;
        for (x, (pixel, lane)) in totals.chunks_exact(blocks).zip(&mut *lanes).enumerate() {
            let mut least = pixel[0].load(simd);
            for block in &pixel[1..] {
                least = least.min(block.load(simd));
            }
            let least = least.reduce_min();
            let close = (u32::from(least) * scale / 1024 + 1).min(255) as u8;
            let (mut best, mut first_close, mut past_close) = (0, 0, 0);
            for (index, block) in pixel.iter().enumerate().rev() {
                let equal = block.load(simd).simd_eq(least).to_bitmask();
                let near = block.load(simd).simd_le(close).to_bitmask();
                let start = index * LANES;
                best = std::hint::select_unpredictable(
                    equal != 0,
                    start + equal.trailing_zeros() as usize,
                    best,
                );
                first_close = std::hint::select_unpredictable(
                    near != 0,
                    start + near.trailing_zeros() as usize,
                    first_close,
                );
                let past = start + LANES - near.leading_zeros() as usize;
                past_close = past_close.max(std::hint::select_unpredictable(near != 0, past, 0));
            }
            let claim = &mut claims[x + range - best];
            *claim = (*claim).min(u32::from(least) << 16 | best as u32);
            let is_unique = (first_close + SLOPE >= best) & (past_close <= best + SLOPE + 1);
            let is_kept = (is_unique | (config.uniqueness == 0)) & (least < u8::MAX);
            *lane = std::hint::select_unpredictable(is_kept, best as i16, NO_LANE);
        }
        let tolerance = if config.left_right_check { LEFT_RIGHT_TOLERANCE } else { u16::MAX };
        for (x, lane) in lanes.iter_mut().enumerate() {
            let claimed = claims[x + range - (*lane).max(0) as usize] as i16;
            let place = x as isize - *lane as isize;
            let is_kept =
                (claimed.abs_diff(*lane) <= tolerance) & (seen.start <= place) & (place < seen.end);
            *lane = std::hint::select_unpredictable(is_kept, *lane, NO_LANE);
        }
    }
}
