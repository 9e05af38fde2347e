//! Lucas-Kanade alignment of one window on one layer. A row of the window is one vector.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;
use perception_core::nalgebra::{Matrix2, Vector2};

use crate::pyramid::{Layer, PADDING};

/// The window's side, in pixels. Its samples lie half a pixel off its centre.
pub(crate) const SIDE: usize = 16;
/// How far outside a layer a window's centre may be and still be read, gradients included.
const OVERHANG: f32 = (PADDING - SIDE / 2 - 3) as f32;

/// A window's samples with what is needed to find it again.
pub(crate) struct Patch<S: Simd> {
    simd: S,
    values: [f32x16<S>; SIDE],
    /// Weighted gradients less their mean, which makes the match blind to a change of brightness.
    gradients: [[f32x16<S>; 2]; SIDE],
    /// The weighted covariance of the gradients.
    tensor: Matrix2<f32>,
    /// The weights of the columns and of the rows.
    weights: (f32x16<S>, [f32; SIDE]),
}

impl<S: Simd> Patch<S> {
    /// The window round `center`, unless that is too far outside the layer. `weights` sum to one.
    #[inline(always)]
    pub fn cut(
        simd: S,
        layer: &Layer,
        center: Vector2<f32>,
        weights: &[f32; SIDE],
    ) -> Option<Self> {
        let window = Window::at(layer, center)?;
        let zero = f32x16::splat(simd, 0.0);
        let (rows, left, right) = (
            window.sample::<S, { SIDE + 2 }>(simd, 1, 0),
            window.sample::<S, SIDE>(simd, 0, 1),
            window.sample::<S, SIDE>(simd, 2, 1),
        );
        // Samples outside the image only repeat its edge, which does not move with the scene.
        let columns = f32x16::from_fn(simd, |i| i as f32) + (center.x - (SIDE - 1) as f32 / 2.0);
        let is_inside = columns.simd_ge(0.0) & columns.simd_le((layer.size.width - 1) as f32);
        let across = is_inside.select(f32x16::load_array_ref(simd, weights), zero);
        let mut patch = Self {
            simd,
            values: [zero; SIDE],
            gradients: [[zero; 2]; SIDE],
            tensor: Matrix2::zeros(),
            weights: (across, *weights),
        };
        let down = &mut patch.weights.1;
        let [mut total, mut sum_x, mut sum_y, mut xx, mut xy, mut yy] = [zero; 6];
        for y in 0..SIDE {
            let row = center.y - (SIDE - 1) as f32 / 2.0 + y as f32;
            if !(0.0..=(layer.size.height - 1) as f32).contains(&row) {
                down[y] = 0.0;
            }
            let weight = across * down[y];
            let (gx, gy) = ((right[y] - left[y]) * 0.5, (rows[y + 2] - rows[y]) * 0.5);
            let (weighted_x, weighted_y) = (gx * weight, gy * weight);
            (patch.values[y], patch.gradients[y]) = (rows[y + 1], [weighted_x, weighted_y]);
            (total, sum_x, sum_y) = (total + weight, sum_x + weighted_x, sum_y + weighted_y);
            (xx, xy, yy) = (xx + weighted_x * gx, xy + weighted_x * gy, yy + weighted_y * gy);
        }
        let sum = Vector2::new(sum_x.reduce_sum(), sum_y.reduce_sum());
        let mean = sum / total.reduce_sum().max(f32::MIN_POSITIVE);
        for (gradients, down) in patch.gradients.iter_mut().zip(*down) {
            *gradients =
                [gradients[0] - across * (down * mean.x), gradients[1] - across * (down * mean.y)];
        }
        let xy = xy.reduce_sum();
        patch.tensor =
            Matrix2::new(xx.reduce_sum(), xy, xy, yy.reduce_sum()) - sum * mean.transpose();
        Some(patch)
    }

    /// The root mean square gradient in the window's weakest direction, in grey levels a pixel.
    #[inline(always)]
    pub fn texture(&self) -> f32 {
        let (a, b, c) = (self.tensor.m11, self.tensor.m12, self.tensor.m22);
        ((a + c) / 2.0 - ((a - c) * (a - c) / 4.0 + b * b).sqrt()).max(0.0).sqrt()
    }

    /// The weighted correlation, from -1 to 1, with the window round `center`; zero if that is blank.
    #[inline(always)]
    pub fn correlation(&self, layer: &Layer, center: Vector2<f32>) -> Option<f32> {
        let rows = Window::at(layer, center)?.sample::<S, SIDE>(self.simd, 1, 1);
        // Greys are taken about the middle sample's, so that the squares keep their precision.
        let (own_grey, other_grey) = (self.values[SIDE / 2][SIDE / 2], rows[SIDE / 2][SIDE / 2]);
        let [mut total, mut a, mut b, mut aa, mut ab, mut bb] = [f32x16::splat(self.simd, 0.0); 6];
        for ((&own, &other), &down) in self.values.iter().zip(&rows).zip(&self.weights.1) {
            let (own, other, weight) = (own - own_grey, other - other_grey, self.weights.0 * down);
            (total, a, b) = (total + weight, a + own * weight, b + other * weight);
            (aa, ab, bb) =
                (aa + own * weight * own, ab + own * weight * other, bb + other * weight * other);
        }
        let (total, a, b) = (total.reduce_sum(), a.reduce_sum(), b.reduce_sum());
        let spreads = (aa.reduce_sum() * total - a * a) * (bb.reduce_sum() * total - b * b);
        Some(if spreads > 0.0 { (ab.reduce_sum() * total - a * b) / spreads.sqrt() } else { 0.0 })
    }

    /// Moves `center` by Gauss-Newton steps until one is under `precision`.
    /// `None` if the window leaves the layer.
    #[inline(always)]
    pub fn align(
        &self,
        layer: &Layer,
        mut center: Vector2<f32>,
        iterations: usize,
        precision: f32,
    ) -> Option<Vector2<f32>> {
        let inverse = self.tensor.try_inverse()?;
        let mut last = Vector2::zeros();
        for _ in 0..iterations {
            let rows = Window::at(layer, center)?.sample::<S, SIDE>(self.simd, 1, 1);
            let [mut x, mut y] = [f32x16::splat(self.simd, 0.0); 2];
            for ((&row, &value), &[gx, gy]) in rows.iter().zip(&self.values).zip(&self.gradients) {
                (x, y) = (x + (value - row) * gx, y + (value - row) * gy);
            }
            let mut step = inverse * Vector2::new(x.reduce_sum(), y.reduce_sum());
            // Sharp texture makes the steps overshoot and swing; the answer then lies between.
            if step.dot(&last) < 0.0 {
                step /= 2.0;
            }
            (center, last) = (center + step, step);
            if step.norm_squared() < precision * precision {
                break;
            }
        }
        Some(center)
    }
}

/// A window's place in a layer, with one more sample on every side.
struct Window<'a> {
    pixels: &'a [f32],
    stride: usize,
    fraction: Vector2<f32>,
}

impl<'a> Window<'a> {
    #[inline(always)]
    fn at(layer: &'a Layer, center: Vector2<f32>) -> Option<Self> {
        let reaches = |at: f32, length: usize| (-OVERHANG..=length as f32 + OVERHANG).contains(&at);
        if !(reaches(center.x, layer.size.width) && reaches(center.y, layer.size.height)) {
            return None;
        }
        let corner = center.add_scalar(PADDING as f32 - (SIDE + 1) as f32 / 2.0);
        let (x, y, stride) = (corner.x as u32, corner.y as u32, layer.padded.width());
        let pixels = &layer.padded.pixels()[y as usize * stride + x as usize..];
        Some(Self { pixels, stride, fraction: corner - Vector2::new(x as f32, y as f32) })
    }

    /// `ROWS` rows of bilinear samples, from sample `x` of row `y` on.
    #[inline(always)]
    fn sample<S: Simd, const ROWS: usize>(&self, simd: S, x: usize, y: usize) -> [f32x16<S>; ROWS] {
        let mut rows = [f32x16::splat(simd, 0.0); ROWS];
        let mut above = self.across(simd, x, y);
        for (y, row) in (y + 1..).zip(&mut rows) {
            let below = self.across(simd, x, y);
            (*row, above) = (above + (below - above) * self.fraction.y, below);
        }
        rows
    }

    #[inline(always)]
    fn across<S: Simd>(&self, simd: S, x: usize, y: usize) -> f32x16<S> {
        let pixels = &self.pixels[y * self.stride + x..][..SIDE + 1];
        let (left, right) =
            (f32x16::from_slice(simd, &pixels[..SIDE]), f32x16::from_slice(simd, &pixels[1..]));
        left + (right - left) * self.fraction.x
    }
}
