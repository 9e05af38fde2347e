use burn::tensor::activation::relu;
use burn::tensor::{Int, Tensor, TensorData};
use fearless_simd::{Level, dispatch};
use rand::RngExt;
use rand::rngs::StdRng;

use super::parameters::{Parameters, upload};
use crate::layer::NORM_EPSILON;
use crate::{Dense, Finish, Gathered, Layer, Ops};

/// In a batch of more than twice as many rows, normalisation takes its statistics from this many,
/// evenly spread. They can then be folded into the weights, which saves most passes over the batch.
const STATISTICS_ROWS: usize = 1024;
/// The weight of one batch in the running statistics.
const STATISTICS_SHARE: f32 = 0.05;

/// A matrix on a burn device. A layer's bias and ReLU are put off until the values are needed,
/// because after a max pool they give the same result on far fewer rows.
#[derive(Clone, Debug)]
pub struct Activations {
    values: Tensor<2>,
    bias: Option<Tensor<2>>,
    relu: bool,
}

impl Activations {
    /// The matrix as a tensor.
    pub fn tensor(self) -> Tensor<2> {
        let values = self.bias.into_iter().fold(self.values, Tensor::add);
        if self.relu { relu(values) } else { values }
    }
}

impl From<Tensor<2>> for Activations {
    fn from(values: Tensor<2>) -> Self {
        Self { values, bias: None, relu: false }
    }
}

/// One pass through a network on burn tensors.
#[derive(Debug)]
pub struct BurnOps<'a> {
    layers: std::slice::Iter<'a, Layer>,
    parameters: &'a mut Parameters,
    /// The source of dropout; `None` when inferring.
    training: Option<&'a mut StdRng>,
}

impl<'a> BurnOps<'a> {
    /// A pass that drops out, normalises by the batch and updates the running statistics.
    pub fn training(
        layers: &'a [Layer],
        parameters: &'a mut Parameters,
        rng: &'a mut StdRng,
    ) -> Self {
        Self { layers: layers.iter(), parameters, training: Some(rng) }
    }

    /// A pass that computes what [`Cpu`](crate::Cpu) does.
    pub fn inferring(layers: &'a [Layer], parameters: &'a mut Parameters) -> Self {
        Self { layers: layers.iter(), parameters, training: None }
    }

    fn matrix(&self, values: &[f32], columns: usize) -> Tensor<2> {
        upload(values, self.parameters.device()).reshape([values.len() / columns, columns])
    }

    fn indices(&self, indices: impl IntoIterator<Item = u32>) -> Tensor<1, Int> {
        let indices: Vec<i32> = indices.into_iter().map(u32::cast_signed).collect();
        let shape = [indices.len()];
        Tensor::from_data(TensorData::new(indices, shape), self.parameters.device())
    }

    /// Applies the next layer to an input of `rows` rows. `multiply` gives the product of that input
    /// with a weight matrix, and `sample` gives some of its rows.
    fn apply(
        &mut self,
        rows: usize,
        multiply: impl FnOnce(&Self, Tensor<2>) -> Tensor<2>,
        sample: impl FnOnce(&Self, Vec<u32>) -> Tensor<2>,
    ) -> Activations {
        let layer = self.layers.next().expect("the layers were traced from this network");
        let weight =
            self.parameters.get(&layer.tensor_name("weight"), [layer.inputs, layer.outputs]);
        let vector =
            |ops: &Self, part| ops.parameters.get(&layer.tensor_name(part), [1, layer.outputs]);
        let relu = layer.finish != Finish::Bias;
        if layer.finish != Finish::NormRelu {
            return Activations {
                values: multiply(self, weight),
                bias: Some(vector(self, "bias")),
                relu,
            };
        }
        let (scale, shift) = (vector(self, "scale"), vector(self, "shift"));
        let fold = |(mean, variance): (Tensor<2>, Tensor<2>)| {
            let gain = scale / (variance + NORM_EPSILON).sqrt();
            (gain.clone(), Some(shift - mean * gain))
        };
        if self.training.is_some() && rows <= 2 * STATISTICS_ROWS {
            let product = multiply(self, weight);
            let (gain, bias) = fold(self.observe(layer, product.clone()));
            return Activations { values: product * gain, bias, relu };
        }
        let (gain, bias) = fold(if self.training.is_some() {
            let spread = (0..STATISTICS_ROWS).map(|i| (i * rows / STATISTICS_ROWS) as u32);
            self.observe(layer, sample(self, spread.collect()).matmul(weight.clone()))
        } else {
            (vector(self, "mean"), vector(self, "variance"))
        });
        Activations { values: multiply(self, weight * gain), bias, relu }
    }

    /// Each column's mean and variance, which also go into the layer's running statistics.
    fn observe(&mut self, layer: &Layer, product: Tensor<2>) -> (Tensor<2>, Tensor<2>) {
        let mean = product.clone().mean_dim(0);
        let centred = product - mean.clone();
        let variance = (centred.clone() * centred).mean_dim(0);
        for (part, value) in [("mean", &mean), ("variance", &variance)] {
            self.parameters.average(&layer.tensor_name(part), value.clone(), STATISTICS_SHARE);
        }
        (mean, variance)
    }
}

impl Ops for BurnOps<'_> {
    type Matrix = Activations;

    fn input(&mut self, values: &[f32], columns: usize) -> Activations {
        self.matrix(values, columns).into()
    }

    fn dense(&mut self, _: Dense, input: Activations) -> Activations {
        let input = input.tensor();
        self.apply(
            input.dims()[0],
            |_, weight| input.clone().matmul(weight),
            |ops, rows| input.clone().select(0, ops.indices(rows)),
        )
    }

    fn dense_gathered(&mut self, _: Dense, input: Gathered<Activations>) -> Activations {
        let shared = input.shared.cloned().map(Activations::tensor);
        let own = self.matrix(input.own, input.own_columns);
        let multiply = |ops: &Self, weight: Tensor<2>| {
            let Some(shared) = shared.clone() else { return own.clone().matmul(weight) };
            let split = shared.dims()[1];
            let once = shared.matmul(weight.clone().narrow(0, 0, split));
            once.select(0, ops.indices(input.rows.iter().copied()))
                + own.clone().matmul(weight.narrow(0, split, input.own_columns))
        };
        let sample = |ops: &Self, rows: Vec<u32>| {
            let starts = ops.indices(rows.iter().map(|&row| input.rows[row as usize]));
            let starts = shared.clone().map(|shared| shared.select(0, starts));
            Tensor::cat(
                starts.into_iter().chain([own.clone().select(0, ops.indices(rows))]).collect(),
                1,
            )
        };
        self.apply(input.rows.len(), multiply, sample)
    }

    fn concat(&mut self, mut parts: Vec<Activations>) -> Activations {
        if parts.len() == 1 {
            return parts.remove(0);
        }
        Tensor::cat(parts.into_iter().map(Activations::tensor).collect(), 1).into()
    }

    /// burn has no maximum over runs of unequal length, so the winners are found on the host and
    /// then gathered, which also gives the right gradient.
    fn max_pool(&mut self, input: Activations, ends: &[u32]) -> Activations {
        let columns = input.values.dims()[1];
        let data = input.values.to_data();
        let values = data.as_slice().expect("activations are 32-bit floats");
        let winners = dispatch!(Level::new(), _ => winning_rows(values, columns, ends));
        let winners = self.indices(winners).reshape([ends.len(), columns]);
        Activations { values: input.values.gather(0, winners), ..input }
    }

    fn blend<const N: usize>(
        &mut self,
        input: Activations,
        rows: &[[u32; N]],
        weights: &[[f32; N]],
    ) -> Activations {
        let input = input.tensor();
        let terms = (0..N).map(|n| {
            let weights: Vec<f32> = weights.iter().map(|weights| weights[n]).collect();
            input.clone().select(0, self.indices(rows.iter().map(|rows| rows[n])))
                * self.matrix(&weights, 1)
        });
        terms.reduce(Tensor::add).expect("a blend has a term").into()
    }

    fn dropout(&mut self, input: Activations, probability: f32) -> Activations {
        let Some(rng) = self.training.as_mut().filter(|_| probability > 0.0) else { return input };
        let [rows, columns] = input.values.dims();
        let kept = (1.0 - probability).recip();
        let mask: Vec<f32> = (0..rows * columns)
            .map(|_| if rng.random::<f32>() < probability { 0.0 } else { kept })
            .collect();
        (input.tensor() * self.matrix(&mask, columns)).into()
    }
}

/// For each run and column, the first row that holds the maximum.
#[inline(always)]
fn winning_rows(values: &[f32], columns: usize, ends: &[u32]) -> Vec<u32> {
    let mut winners = vec![0; ends.len() * columns];
    let mut highest = vec![0.0; columns];
    let mut start = 0;
    for (&end, winners) in ends.iter().zip(winners.chunks_exact_mut(columns)) {
        highest.fill(f32::NEG_INFINITY);
        for row in start..end {
            let values = &values[row as usize * columns..][..columns];
            for ((&value, highest), winner) in values.iter().zip(&mut highest).zip(&mut *winners) {
                let wins = value > *highest;
                *winner = if wins { row } else { *winner };
                *highest = if wins { value } else { *highest };
            }
        }
        start = end;
    }
    winners
}
