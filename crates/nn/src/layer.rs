use crate::{Dense, Finish, Gathered, Ops};

/// Added to a variance before its root is taken; the value that burn and PyTorch use.
pub(crate) const NORM_EPSILON: f32 = 1e-5;

/// A dense layer whose place in a network is known.
///
/// Its tensors are `<name>.weight`, of shape `[inputs, outputs]`, and either `<name>.bias` or the
/// four of batch normalisation: `<name>.scale`, `.shift`, `.mean` and `.variance`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layer {
    /// Its position and block, such as `03.head`.
    pub name: String,
    /// The width of its input.
    pub inputs: usize,
    /// The width of its output.
    pub outputs: usize,
    /// What follows the product with its weights.
    pub finish: Finish,
}

impl Layer {
    /// How many numbers its tensors hold.
    pub fn parameter_count(&self) -> usize {
        (self.inputs + self.vectors().len()) * self.outputs
    }

    /// The full name of its tensor `part`, such as `weight`.
    pub fn tensor_name(&self, part: &str) -> String {
        format!("{}.{part}", self.name)
    }

    /// The tensors with one value an output, and the value that each starts training with.
    pub fn vectors(&self) -> &'static [(&'static str, f32)] {
        match self.finish {
            Finish::Bias | Finish::BiasRelu => &[("bias", 0.0)],
            Finish::NormRelu => &[("scale", 1.0), ("shift", 0.0), ("mean", 0.0), ("variance", 1.0)],
        }
    }
}

/// Runs a network on widths alone, to list its layers.
#[derive(Clone, Debug, Default)]
pub struct Tracer {
    /// The layers met so far, in order.
    pub layers: Vec<Layer>,
}

impl Ops for Tracer {
    type Matrix = usize;

    fn input(&mut self, _: &[f32], columns: usize) -> usize {
        columns
    }

    fn dense(&mut self, Dense { block, outputs, finish }: Dense, inputs: usize) -> usize {
        let name = format!("{:02}.{block}", self.layers.len());
        self.layers.push(Layer { name, inputs, outputs, finish });
        outputs
    }

    fn dense_gathered(&mut self, layer: Dense, input: Gathered<usize>) -> usize {
        self.dense(layer, input.shared.unwrap_or(&0) + input.own_columns)
    }

    fn concat(&mut self, parts: Vec<usize>) -> usize {
        parts.iter().sum()
    }

    fn max_pool(&mut self, input: usize, _: &[u32]) -> usize {
        input
    }

    fn blend<const N: usize>(&mut self, input: usize, _: &[[u32; N]], _: &[[f32; N]]) -> usize {
        input
    }
}
