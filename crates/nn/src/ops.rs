/// A fully connected layer, applied to each row alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dense {
    /// The part of the network it belongs to, which goes into its tensors' names.
    pub block: &'static str,
    /// Its width.
    pub outputs: usize,
    /// What follows the product with its weights.
    pub finish: Finish,
}

/// What a [`Dense`] layer does after the product with its weights.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Finish {
    /// Adds a bias.
    Bias,
    /// Adds a bias, then ReLU.
    BiasRelu,
    /// Batch normalisation, then ReLU.
    NormRelu,
}

/// Rows made of a row of a shared matrix followed by a few values of their own.
#[derive(Debug)]
pub struct Gathered<'a, Matrix> {
    /// The matrix that the rows start with, if any.
    pub shared: Option<&'a Matrix>,
    /// For each row, its row of `shared`.
    pub rows: &'a [u32],
    /// The rows' own values, row after row.
    pub own: &'a [f32],
    /// How many values of its own each row has; at least one.
    pub own_columns: usize,
}

/// The operations that a network is written in, on `[rows, channels]` matrices.
///
/// A function generic over this trait is run by [`Tracer`](crate::Tracer) to learn its layers, by
/// [`Cpu`](crate::Cpu) to infer, and by burn to train. Layers are told apart by the order of the
/// calls, which must therefore not depend on the data. Shapes or indices that do not fit together
/// are a fault in that function, and panic.
pub trait Ops {
    /// A `[rows, channels]` matrix.
    type Matrix;

    /// A matrix of `values`, row after row; `columns` is at least one.
    fn input(&mut self, values: &[f32], columns: usize) -> Self::Matrix;

    /// Applies the next layer.
    fn dense(&mut self, layer: Dense, input: Self::Matrix) -> Self::Matrix;

    /// Applies the next layer to gathered rows. A shared row is multiplied once, however many rows
    /// start with it.
    fn dense_gathered(&mut self, layer: Dense, input: Gathered<Self::Matrix>) -> Self::Matrix;

    /// The matrices side by side.
    fn concat(&mut self, parts: Vec<Self::Matrix>) -> Self::Matrix;

    /// The channel-wise maximum of each run of rows. Run `i` stops before row `ends[i]`, and is not empty.
    fn max_pool(&mut self, input: Self::Matrix, ends: &[u32]) -> Self::Matrix;

    /// Row `i` is the sum of the rows `rows[i]` of `input`, weighted by `weights[i]`.
    fn blend<const N: usize>(
        &mut self,
        input: Self::Matrix,
        rows: &[[u32; N]],
        weights: &[[f32; N]],
    ) -> Self::Matrix;

    /// Zeroes each value with this probability, in training only.
    fn dropout(&mut self, input: Self::Matrix, _probability: f32) -> Self::Matrix {
        input
    }

    /// Gives back a matrix that no operation will consume, so that its memory can serve again.
    fn discard(&mut self, _matrix: Self::Matrix) {}

    /// Applies one normalised ReLU layer of each width in turn.
    fn mlp(&mut self, block: &'static str, widths: &[usize], input: Self::Matrix) -> Self::Matrix {
        widths.iter().fold(input, |input, &outputs| {
            self.dense(Dense { block, outputs, finish: Finish::NormRelu }, input)
        })
    }
}

/// Turns logits into probabilities, in place.
#[allow(clippy::manual_clamp, reason = "`clamp` keeps NaN")]
pub fn softmax(logits: &mut [f32]) {
    // `min` also replaces NaN, so the shares are finite whatever comes in.
    logits.iter_mut().for_each(|logit| *logit = logit.min(f32::MAX).max(f32::MIN));
    let highest = logits.iter().copied().fold(f32::MIN, f32::max);
    logits.iter_mut().for_each(|logit| *logit = (*logit - highest).exp());
    let total: f32 = logits.iter().sum();
    logits.iter_mut().for_each(|share| *share /= total);
}
