//! Seeded randomness.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, RngExt, SeedableRng};
use rand_distr::StandardNormal;

/// A stream of random draws that depends only on its seed.
#[derive(Clone, Debug)]
pub(crate) struct Dice(Xoshiro256PlusPlus);

impl Dice {
    /// The stream numbered `stream` of `seed`. Streams are independent of each other.
    pub fn new(seed: u64, stream: u64) -> Self {
        let scrambled = Xoshiro256PlusPlus::seed_from_u64(seed).next_u64();
        Self(Xoshiro256PlusPlus::seed_from_u64(scrambled ^ stream))
    }

    pub fn seed(&mut self) -> u64 {
        self.0.next_u64()
    }

    #[inline]
    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.0.random::<f32>()
    }

    /// Uniform from `-limit` to `limit`.
    pub fn within(&mut self, limit: f32) -> f32 {
        self.between(-limit, limit)
    }

    /// Uniform in the logarithm, for sizes that span a wide range.
    pub fn scale(&mut self, low: f32, high: f32) -> f32 {
        self.between(low.ln(), high.ln()).exp()
    }

    #[inline]
    pub fn normal(&mut self, deviation: f32) -> f32 {
        deviation * self.0.sample::<f32, _>(StandardNormal)
    }

    #[inline]
    pub fn chance(&mut self, probability: f32) -> bool {
        self.0.random::<f32>() < probability
    }

    /// 1 or -1.
    pub fn sign(&mut self) -> f32 {
        if self.chance(0.5) { 1.0 } else { -1.0 }
    }

    /// A whole number from `low` to `high`, both included.
    pub fn count(&mut self, low: usize, high: usize) -> usize {
        self.0.random_range(low as u64..=high as u64) as usize
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.count(0, choices.len() - 1)]
    }

    /// One of `choices`, each as likely as its weight.
    pub fn weighted<T: Copy>(&mut self, choices: &[(T, f32)]) -> T {
        let mut left = self.between(0.0, choices.iter().map(|(_, weight)| weight).sum());
        let chosen = choices.iter().find(|(_, weight)| {
            left -= weight;
            left < 0.0
        });
        chosen.unwrap_or(&choices[0]).0
    }
}

/// Scrambles `key`, for draws inside vectorised loops, which cannot share a stream.
#[inline(always)]
pub(crate) fn hash(key: u32) -> u32 {
    let key = (key ^ (key >> 16)).wrapping_mul(0x7feb_352d);
    let key = (key ^ (key >> 15)).wrapping_mul(0x846c_a68b);
    key ^ (key >> 16)
}

/// The low 16 bits of `bits` as a number from 0 up to 1.
#[inline(always)]
pub(crate) fn fraction(bits: u32) -> f32 {
    (bits & 0xffff) as i32 as f32 / 65_536.0
}
