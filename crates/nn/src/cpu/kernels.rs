//! The inner loops. Each is inlined into a `dispatch!`, which compiles it once an instruction set.

use fearless_simd::{f32x16, prelude::*};

use super::matrix::{LINE, Matrix};

/// Weights are stored in panels of this many columns, each small enough for the nearest cache.
pub(super) const PANEL: usize = 4 * LINE;

/// `start + input * weights`, with values under `floor` raised to it.
#[derive(Clone, Copy)]
pub(super) struct Product<'a> {
    pub input: &'a [f32],
    pub input_stride: usize,
    pub panels: &'a [Matrix],
    /// The row of the weights that the input's first column meets, and how many columns it has.
    pub first: usize,
    pub depth: usize,
    /// Padded rows that the sums start from.
    pub start: &'a [f32],
    /// Which row of `start` each sum takes; the first if `None`.
    pub start_rows: Option<&'a [u32]>,
    pub floor: f32,
}

/// One panel's weights, and where its columns lie in rows of `stride`.
#[derive(Clone, Copy)]
struct Panel<'a> {
    weights: &'a [f32],
    width: usize,
    column: usize,
    stride: usize,
}

impl Product<'_> {
    #[inline(always)]
    pub fn write<S: Simd>(self, simd: S, output: &mut Matrix) {
        let ([rows, _], stride) = (output.shape(), output.stride());
        let output = output.padded_mut();
        for (index, panel) in self.panels.iter().enumerate() {
            let (width, column) = (panel.stride(), index * PANEL);
            let weights = &panel.padded()[self.first * width..];
            let panel = |width, column, stride| Panel { weights, width, column, stride };
            // Narrow layers are shallow too, so their time goes to indexing unless the sizes are constants.
            match (width, stride) {
                (16, 16) => self.bands(simd, panel(16, 0, 16), rows, output),
                (32, 32) => self.bands(simd, panel(32, 0, 32), rows, output),
                (48, 48) => self.bands(simd, panel(48, 0, 48), rows, output),
                (64, 64) => self.bands(simd, panel(64, 0, 64), rows, output),
                (64, _) => self.bands(simd, panel(64, column, stride), rows, output),
                _ => self.bands(simd, panel(width, column, stride), rows, output),
            }
        }
    }

    #[inline(always)]
    fn bands<S: Simd>(self, simd: S, panel: Panel, rows: usize, output: &mut [f32]) {
        let mut row = 0;
        while row + 6 <= rows {
            self.band::<S, 6>(simd, panel, row, output);
            row += 6;
        }
        while row + 2 <= rows {
            self.band::<S, 2>(simd, panel, row, output);
            row += 2;
        }
        if row < rows {
            self.band::<S, 1>(simd, panel, row, output);
        }
    }

    #[inline(always)]
    #[allow(clippy::needless_range_loop, reason = "plain loops unroll into registers")]
    fn band<S: Simd, const ROWS: usize>(
        self,
        simd: S,
        panel: Panel,
        row: usize,
        output: &mut [f32],
    ) {
        let Panel { width, column, stride, .. } = panel;
        let mut band = Band {
            inputs: [&self.input[..0]; ROWS],
            starts: [&self.start[column..][..width]; ROWS],
            output: &mut output[row * stride..][..ROWS * stride],
            depth: self.depth,
            floor: self.floor,
        };
        for r in 0..ROWS {
            band.inputs[r] = &self.input[(row + r) * self.input_stride..][..self.depth];
        }
        if let Some(rows) = self.start_rows {
            for (start, &row) in band.starts.iter_mut().zip(&rows[row..][..ROWS]) {
                *start = &self.start[row as usize * stride + column..][..width];
            }
        }
        // Six rows of four vectors fill AVX-512's 32 registers, and six of two the 16 of AVX2.
        match (S::f32s::LEN, width) {
            (LINE, 16) => band.tile::<S, 1>(simd, panel, 0),
            (LINE, 48) => band.tile::<S, 3>(simd, panel, 0),
            (LINE, 64) => band.tile::<S, 4>(simd, panel, 0),
            (lanes, _) => {
                for tile in 0..width / (2 * lanes) {
                    band.tile::<S, 2>(simd, panel, tile * 2 * lanes);
                }
            }
        }
    }
}

/// A few rows of a [`Product`].
struct Band<'a, const ROWS: usize> {
    inputs: [&'a [f32]; ROWS],
    starts: [&'a [f32]; ROWS],
    output: &'a mut [f32],
    depth: usize,
    floor: f32,
}

impl<const ROWS: usize> Band<'_, ROWS> {
    #[inline(always)]
    #[allow(clippy::needless_range_loop, reason = "plain loops unroll into registers")]
    fn tile<S: Simd, const VECTORS: usize>(&mut self, simd: S, panel: Panel, offset: usize) {
        let lanes = S::f32s::LEN;
        let columns = offset..offset + VECTORS * lanes;
        let mut sums = [[S::f32s::splat(simd, 0.0); VECTORS]; ROWS];
        for r in 0..ROWS {
            let start = &self.starts[r][columns.clone()];
            for v in 0..VECTORS {
                sums[r][v] = S::f32s::from_slice(simd, &start[v * lanes..][..lanes]);
            }
        }
        let mut rest = panel.weights;
        for k in 0..self.depth {
            let (row, later) = rest.split_at(panel.width);
            let (row, mut weights) = (&row[columns.clone()], sums[0]);
            rest = later;
            for v in 0..VECTORS {
                weights[v] = S::f32s::from_slice(simd, &row[v * lanes..][..lanes]);
            }
            for r in 0..ROWS {
                for v in 0..VECTORS {
                    sums[r][v] = weights[v].mul_add(self.inputs[r][k], sums[r][v]);
                }
            }
        }
        for r in 0..ROWS {
            let output = &mut self.output[r * panel.stride + panel.column..][columns.clone()];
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
