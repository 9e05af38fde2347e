//! Points laid out for SIMD.

use fearless_simd::{f32x16, prelude::*};
use perception_core::Point;

/// Points in a block.
pub(crate) const LANES: usize = 16;

/// Blocks whose lanes make one 64-bit mask: a quarter as many branches to mispredict.
pub(crate) const WORD_BLOCKS: usize = 4;

/// The x, the y and the z of sixteen points.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub(crate) struct Block(pub [[f32; LANES]; 3]);

impl Block {
    /// Up to sixteen points; the lanes left over hold `filler`.
    #[inline]
    pub fn new(points: impl Iterator<Item = Point>, filler: Point) -> Self {
        let mut block = Self(filler.map(|value| [value; LANES]));
        (0..LANES).zip(points).for_each(|(lane, point)| block.set(lane, point));
        block
    }

    #[inline]
    pub fn set(&mut self, lane: usize, point: Point) {
        for (axis, value) in self.0.iter_mut().zip(point) {
            axis[lane] = value;
        }
    }

    #[inline(always)]
    pub fn axis<S: Simd>(&self, simd: S, axis: usize) -> f32x16<S> {
        f32x16::from_slice(simd, &self.0[axis])
    }

    #[inline(always)]
    pub fn squared_distances<S: Simd>(&self, simd: S, [x, y, z]: Point) -> f32x16<S> {
        squared_norm([self.axis(simd, 0) - x, self.axis(simd, 1) - y, self.axis(simd, 2) - z])
    }
}

/// Without fused multiply-adds, so that every processor rounds alike and picks the same points.
#[inline(always)]
pub(crate) fn squared_norm<S: Simd>([x, y, z]: [f32x16<S>; 3]) -> f32x16<S> {
    x * x + y * y + z * z
}

/// The lanes whose bits are set, ascending.
#[inline(always)]
pub(crate) fn set_lanes(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lane
    })
}

/// The lowest and the highest corner of the box around `points`.
pub(crate) fn bounds(points: impl IntoIterator<Item = Point>) -> [Point; 2] {
    let (mut low, mut high) = ([f32::INFINITY; 3], [f32::NEG_INFINITY; 3]);
    for point in points {
        for axis in 0..3 {
            low[axis] = if point[axis] < low[axis] { point[axis] } else { low[axis] };
            high[axis] = if point[axis] > high[axis] { point[axis] } else { high[axis] };
        }
    }
    [low, high]
}
