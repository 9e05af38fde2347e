//! Inference on slices, without burn.

mod kernels;
mod matrix;

use std::sync::Arc;

use fearless_simd::{Level, dispatch};

use self::kernels::{PANEL, Product};
pub use self::matrix::Matrix;
use crate::layer::NORM_EPSILON;
use crate::{Dense, Finish, Gathered, Layer, Ops, Weights, WeightsError};

/// A layer with its normalisation folded into its weights and bias.
#[derive(Debug)]
struct Folded {
    panels: Vec<Matrix>,
    bias: Matrix,
    floor: f32,
}

impl Folded {
    fn new(layer: &Layer, weights: &Weights) -> Result<Self, WeightsError> {
        let Layer { inputs, outputs, finish, .. } = *layer;
        let values = weights.tensor(&layer.tensor_name("weight"), &[inputs, outputs])?;
        let vector = |part| weights.tensor(&layer.tensor_name(part), &[outputs]);
        let (mut gain, mut offset) = (vec![1.0; outputs], vec![0.0; outputs]);
        if finish == Finish::NormRelu {
            let (scale, shift) = (vector("scale")?, vector("shift")?);
            let (mean, variance) = (vector("mean")?, vector("variance")?);
            for i in 0..outputs {
                gain[i] = scale[i] / (variance[i].max(0.0) + NORM_EPSILON).sqrt();
                offset[i] = shift[i] - mean[i] * gain[i];
            }
        } else {
            offset.copy_from_slice(vector("bias")?);
        }
        let panel = |first: usize| {
            let columns = first..outputs.min(first + PANEL);
            let mut panel = Matrix::default().reshaped(inputs, columns.len());
            for (row, values) in panel.rows_mut().zip(values.chunks_exact(outputs)) {
                row.iter_mut()
                    .zip(columns.clone())
                    .for_each(|(weight, i)| *weight = values[i] * gain[i]);
            }
            panel
        };
        Ok(Self {
            panels: (0..outputs).step_by(PANEL).map(panel).collect(),
            bias: filled(Matrix::default(), &offset, outputs),
            floor: if finish == Finish::Bias { f32::MIN } else { 0.0 },
        })
    }

    /// The product of `input`, of `depth` columns, with the rows of the weights from `first` to the last.
    fn product<'a>(
        &'a self,
        layer: Dense,
        first: usize,
        input: &'a [f32],
        [depth, input_stride]: [usize; 2],
    ) -> Product<'a> {
        let Self { panels, bias, floor } = self;
        assert_eq!([panels[0].shape()[0], bias.shape()[1]], [first + depth, layer.outputs]);
        Product {
            input,
            input_stride,
            panels,
            first,
            depth,
            start: bias.padded(),
            start_rows: None,
            floor: *floor,
        }
    }
}

fn filled(memory: Matrix, values: &[f32], columns: usize) -> Matrix {
    let mut matrix = memory.reshaped(values.len() / columns, columns);
    for (row, values) in matrix.rows_mut().zip(values.chunks_exact(columns)) {
        row.copy_from_slice(values);
    }
    matrix
}

/// Runs a trained network on one thread, with the widest SIMD that the processor has.
/// Clones share the weights; memory is kept from one run to the next.
#[derive(Clone, Debug)]
pub struct Cpu {
    layers: Arc<[Folded]>,
    next_layer: usize,
    spare: Vec<Matrix>,
    level: Level,
}

impl Cpu {
    /// Takes the tensors of `layers` from `weights`, checking every shape.
    pub fn new(layers: &[Layer], weights: &Weights) -> Result<Self, WeightsError> {
        let layers = layers.iter().map(|layer| Folded::new(layer, weights));
        let layers = layers.collect::<Result<_, _>>()?;
        Ok(Self { layers, next_layer: 0, spare: Vec::new(), level: Level::new() })
    }

    /// Runs `network`, the function that the layers were traced from, and writes its answer into
    /// `output`, row after row.
    pub fn run(&mut self, output: &mut Vec<f32>, network: impl FnOnce(&mut Self) -> Matrix) {
        self.next_layer = 0;
        let answer = network(self);
        output.clear();
        answer.rows().for_each(|row| output.extend_from_slice(row));
        self.discard(answer);
    }

    fn matrix(&mut self, rows: usize, columns: usize) -> Matrix {
        self.spare.pop().unwrap_or_default().reshaped(rows, columns)
    }
}

fn multiply(level: Level, product: Product, output: &mut Matrix) {
    dispatch!(level, simd => product.write(simd, output));
}

impl Ops for Cpu {
    type Matrix = Matrix;

    fn input(&mut self, values: &[f32], columns: usize) -> Matrix {
        filled(self.spare.pop().unwrap_or_default(), values, columns)
    }

    fn dense(&mut self, layer: Dense, input: Matrix) -> Matrix {
        let [rows, columns] = input.shape();
        let mut output = self.matrix(rows, layer.outputs);
        let product = self.layers[self.next_layer].product(
            layer,
            0,
            input.padded(),
            [columns, input.stride()],
        );
        multiply(self.level, product, &mut output);
        self.next_layer += 1;
        self.discard(input);
        output
    }

    fn dense_gathered(&mut self, layer: Dense, input: Gathered<Matrix>) -> Matrix {
        let [shared_rows, shared_columns] = input.shared.map_or([0, 0], Matrix::shape);
        let mut output = self.matrix(input.rows.len(), layer.outputs);
        let mut partial = self.matrix(shared_rows, layer.outputs);
        let mut product = self.layers[self.next_layer].product(
            layer,
            shared_columns,
            input.own,
            [input.own_columns; 2],
        );
        if let Some(shared) = input.shared {
            let (values, input_stride) = (shared.padded(), shared.stride());
            let once = Product {
                input: values,
                input_stride,
                first: 0,
                depth: shared_columns,
                floor: f32::MIN,
                ..product
            };
            multiply(self.level, once, &mut partial);
            (product.start, product.start_rows) = (partial.padded(), Some(input.rows));
        }
        multiply(self.level, product, &mut output);
        self.next_layer += 1;
        self.discard(partial);
        output
    }

    fn concat(&mut self, mut parts: Vec<Matrix>) -> Matrix {
        if parts.len() == 1 {
            return parts.remove(0);
        }
        let columns = parts.iter().map(|part| part.shape()[1]).sum();
        let mut output = self.matrix(parts[0].shape()[0], columns);
        let mut column = 0;
        for part in parts {
            for (row, values) in output.rows_mut().zip(part.rows()) {
                row[column..][..values.len()].copy_from_slice(values);
            }
            column += part.shape()[1];
            self.discard(part);
        }
        output
    }

    fn max_pool(&mut self, input: Matrix, ends: &[u32]) -> Matrix {
        let mut output = self.matrix(ends.len(), input.shape()[1]);
        dispatch!(self.level, simd => kernels::max_pool(simd, &input, ends, &mut output));
        self.discard(input);
        output
    }

    fn blend<const N: usize>(
        &mut self,
        input: Matrix,
        rows: &[[u32; N]],
        weights: &[[f32; N]],
    ) -> Matrix {
        let mut output = self.matrix(rows.len(), input.shape()[1]);
        dispatch!(self.level, simd => kernels::blend(simd, &input, rows, weights, &mut output));
        self.discard(input);
        output
    }

    fn discard(&mut self, matrix: Matrix) {
        self.spare.push(matrix);
    }
}
