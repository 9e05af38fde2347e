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

/// The least byte. Paths wait on this at every pixel, and x86 has an instruction for it that the
/// compiler finds only at times.
#[inline(always)]
pub(super) fn least_of<S: Simd>(simd: S, vector: u8x64<S>) -> u8 {
    #[cfg(target_arch = "x86_64")]
    if let Some(sse) = simd.level().as_sse4_2() {
        use std::arch::x86_64::{
            _mm_cvtsi128_si32, _mm_min_epu8, _mm_minpos_epu16, _mm_srli_epi16,
        };
        fearless_simd::kernel!(
            #[inline(always)]
            fn least(sse: Sse4_2, bytes: [u8; 16]) -> u8 {
                let bytes = fearless_simd::u8x16::load_array(sse, bytes).into();
                _mm_cvtsi128_si32(_mm_minpos_epu16(_mm_min_epu8(bytes, _mm_srli_epi16::<8>(bytes))))
                    as u8
            }
        );
        let (low, high) = vector.split();
        let (low, high) = low.min(high).split();
        return least(sse, low.min(high).to_array());
    }
    simd.reduce_min_u8x64(vector)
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
