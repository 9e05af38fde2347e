//! Eight costs at a time.

use fearless_simd::{f64x8, mask64x8, prelude::*, u64x8};

pub(super) const LANES: usize = 8;

/// `costs`, with infinity for NaN and for minus infinity.
#[inline(always)]
pub(super) fn allowed<S: Simd>(costs: f64x8<S>) -> f64x8<S> {
    costs.simd_gt(f64::NEG_INFINITY).select(costs, f64x8::splat(costs.simd, f64::INFINITY))
}

/// `values` with `value` in one lane.
#[inline(always)]
pub(super) fn with_lane<S: Simd>(values: f64x8<S>, lane: usize, value: f64) -> f64x8<S> {
    let simd = values.simd;
    mask64x8::from_bitmask(simd, 1 << lane).select(f64x8::splat(simd, value), values)
}

/// The least value that each lane has been shown, and the block that it was in.
pub(super) struct Least<S: Simd> {
    pub values: f64x8<S>,
    blocks: u64x8<S>,
}

impl<S: Simd> Least<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        Self { values: f64x8::splat(simd, f64::INFINITY), blocks: u64x8::splat(simd, 0) }
    }

    /// NaN is passed over.
    #[inline(always)]
    pub fn show(&mut self, block: usize, values: f64x8<S>) {
        let block = u64x8::splat(values.simd, block as u64);
        self.blocks = values.simd_lt(self.values).select(block, self.blocks);
        self.values = self.values.min_precise(values);
    }

    /// The least value of all, and a column that has it.
    #[inline(always)]
    pub fn find(&self) -> (f64, usize) {
        let least = self.values.reduce_min();
        let lane = self.values.simd_eq(least).to_bitmask().trailing_zeros() as usize % LANES;
        (least, self.blocks[lane] as usize * LANES + lane)
    }
}
