use fearless_simd::prelude::*;
use fearless_simd::u8x64;

/// The disparities in one block.
pub(super) const LANES: usize = 64;

/// One byte for each of 64 disparities, on a cache line of its own. It is one vector with AVX-512,
/// two with AVX2 and four with NEON.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Block(pub [u8; LANES]);

impl Block {
    pub const ZERO: Self = Self([0; LANES]);

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> u8x64<S> {
        u8x64::load_array_ref(simd, &self.0)
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, vector: u8x64<S>) {
        vector.store_array(&mut self.0);
    }
}

/// Sets one pixel's bytes to `value` from lane `from` on.
#[inline(always)]
pub(super) fn fill_from<S: Simd>(simd: S, pixel: &mut [Block], from: usize, value: u8x64<S>) {
    let lanes = u8x64::from_fn(simd, |lane| lane as u8);
    for (index, block) in pixel.iter_mut().enumerate() {
        let first = from.saturating_sub(index * LANES).min(LANES) as u8;
        block.store(lanes.simd_ge(first).select(value, block.load(simd)));
    }
}

/// Makes `buffer` at least `length` long, without the spare room that `resize` would add.
pub(super) fn at_least<T: Clone>(buffer: &mut Vec<T>, length: usize, value: T) -> &mut [T] {
    if buffer.len() < length {
        *buffer = Vec::new();
        *buffer = vec![value; length];
    }
    &mut buffer[..length]
}
