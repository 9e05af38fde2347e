//! The inner loops. Each is inlined into a `dispatch!`, which compiles it once an instruction set.

use fearless_simd::{f32x16, prelude::*};

use super::matrix::{LINE, Matrix};

/// `start + input * weights`, with values under `floor` raised to it.
pub(super) struct Product<'a> {
    pub input: &'a [f32],
    pub input_stride: usize,
    /// One padded row for each column of the input.
    pub weights: &'a [f32],
    /// Padded rows that the sums start from.
    pub start: &'a [f32],
    /// Which row of `start` each sum takes; the first if `None`.
    pub start_rows: Option<&'a [u32]>,
    pub floor: f32,
}

impl Product<'_> {
    #[inline(always)]
    pub fn write<S: Simd>(&self, simd: S, output: &mut Matrix) {
        let ([rows, _], stride) = (output.shape(), output.stride());
        let output = output.padded_mut();
        // Twelve sums hide the latency of a multiply-add and still fit AVX2's sixteen registers.
        let mut row = 0;
        while row + 6 <= rows {
            self.band::<S, 6>(simd, row, stride, output);
            row += 6;
        }
        while row + 2 <= rows {
            self.band::<S, 2>(simd, row, stride, output);
            row += 2;
        }
        if row < rows {
            self.band::<S, 1>(simd, row, stride, output);
        }
    }

    #[inline(always)]
    fn band<S: Simd, const ROWS: usize>(
        &self,
        simd: S,
        row: usize,
        stride: usize,
        output: &mut [f32],
    ) {
        let mut column = 0;
        while column + 2 * S::f32s::LEN <= stride {
            self.tile::<S, ROWS, 2>(simd, row, column, stride, output);
            column += 2 * S::f32s::LEN;
        }
        if column < stride {
            self.tile::<S, ROWS, 1>(simd, row, column, stride, output);
        }
    }

    #[inline(always)]
    #[allow(clippy::needless_range_loop, reason = "plain loops unroll into registers")]
    fn tile<S: Simd, const ROWS: usize, const VECTORS: usize>(
        &self,
        simd: S,
        row: usize,
        column: usize,
        stride: usize,
        output: &mut [f32],
    ) {
        let lanes = S::f32s::LEN;
        let width = VECTORS * lanes;
        let depth = self.weights.len() / stride;
        let mut inputs = [&self.input[..0]; ROWS];
        let mut sums = [[S::f32s::splat(simd, 0.0); VECTORS]; ROWS];
        for r in 0..ROWS {
            inputs[r] = &self.input[(row + r) * self.input_stride..][..depth];
            let start_row = self.start_rows.map_or(0, |rows| rows[row + r] as usize);
            let start = &self.start[start_row * stride + column..][..width];
            for v in 0..VECTORS {
                sums[r][v] = S::f32s::from_slice(simd, &start[v * lanes..][..lanes]);
            }
        }
        for k in 0..depth {
            let weights = &self.weights[k * stride + column..][..width];
            for v in 0..VECTORS {
                let weight = S::f32s::from_slice(simd, &weights[v * lanes..][..lanes]);
                for r in 0..ROWS {
                    sums[r][v] = weight.mul_add(inputs[r][k], sums[r][v]);
                }
            }
        }
        for r in 0..ROWS {
            let output = &mut output[(row + r) * stride + column..][..width];
            for v in 0..VECTORS {
                sums[r][v].max(self.floor).store_slice(&mut output[v * lanes..][..lanes]);
            }
        }
    }
}

#[inline(always)]
pub(super) fn max_pool<S: Simd>(simd: S, input: &Matrix, ends: &[u32], output: &mut Matrix) {
    let lines = input.stride() / LINE;
    let input = input.padded().as_chunks::<LINE>().0;
    let output = output.padded_mut().as_chunks_mut::<LINE>().0;
    let mut start = 0;
    for (&end, output) in ends.iter().zip(output.chunks_exact_mut(lines)) {
        for (line, output) in output.iter_mut().enumerate() {
            let mut highest = f32x16::splat(simd, f32::MIN);
            for row in start..end as usize {
                highest = highest.max(f32x16::from_slice(simd, &input[row * lines + line]));
            }
            highest.store_slice(output);
        }
        start = end as usize;
    }
}

#[inline(always)]
pub(super) fn blend<S: Simd, const N: usize>(
    simd: S,
    input: &Matrix,
    rows: &[[u32; N]],
    weights: &[[f32; N]],
    output: &mut Matrix,
) {
    let lines = input.stride() / LINE;
    let input = input.padded().as_chunks::<LINE>().0;
    let output = output.padded_mut().as_chunks_mut::<LINE>().0;
    for ((rows, weights), output) in rows.iter().zip(weights).zip(output.chunks_exact_mut(lines)) {
        for (line, output) in output.iter_mut().enumerate() {
            let mut sum = f32x16::splat(simd, 0.0);
            for (&row, &weight) in rows.iter().zip(weights) {
                let values = f32x16::from_slice(simd, &input[row as usize * lines + line]);
                sum = values.mul_add(weight, sum);
            }
            sum.store_slice(output);
        }
    }
}
