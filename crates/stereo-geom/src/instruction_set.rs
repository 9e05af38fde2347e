use fearless_simd::Level;
use serde::{Deserialize, Serialize};

/// The widest vector instructions to use. Narrower ones are taken if the processor lacks them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum InstructionSet {
    /// The best that the processor has.
    #[default]
    Best,
    /// No more than AVX2.
    Avx2,
    /// No more than SSE4.2.
    Sse42,
    /// What the program was compiled for: SSE2 or NEON as a rule.
    Baseline,
}

impl InstructionSet {
    /// Every choice.
    pub const ALL: [Self; 4] = [Self::Best, Self::Avx2, Self::Sse42, Self::Baseline];

    /// What it comes to on this processor, for `fearless_simd::dispatch!`.
    pub fn level(self) -> Level {
        let best = Level::new();
        match self {
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Avx2 => best.as_avx2().map_or(best, fearless_simd::Simd::level),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Sse42 => best.as_sse4_2().map_or(best, fearless_simd::Simd::level),
            Self::Baseline => Level::baseline(),
            _ => best,
        }
    }
}
