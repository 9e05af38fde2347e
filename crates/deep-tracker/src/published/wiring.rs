//! The network of the thesis's appendix A.3, written once for the CPU and for burn.

use perception_nn::{Finish, Layer};

/// The objects that it holds.
pub const SLOTS: usize = 10;
/// The detections that it takes in a frame.
pub const MEASUREMENTS: usize = 15;
/// Each detection, then "missing".
pub(crate) const CHOICES: usize = MEASUREMENTS + 1;
pub(crate) const HIDDEN: usize = 300;
const MEMORY: usize = 500;
/// The last LSTM's outputs lie within 1 of zero, where a softmax could never pass 0.33. The thesis
/// does not say how it gets round that.
const SHARPNESS: f32 = 8.0;

/// The dense layers. A recurrent one takes its input and its last output side by side.
#[derive(Clone, Copy)]
pub(crate) enum Part {
    Elman,
    Prediction,
    InnerLstm,
    OuterLstm,
    Update,
    Positions,
    Existence,
}

/// In the order of [`Part`].
pub(crate) fn layers() -> [Layer; 7] {
    [
        ("rnn_prediction", 2 * SLOTS + HIDDEN, HIDDEN),
        ("pred_xs", HIDDEN, 2 * SLOTS),
        ("lstm_inner", MEASUREMENTS + MEMORY, 4 * MEMORY),
        ("lstm_out", MEMORY + CHOICES, 4 * CHOICES),
        ("update_w", 2 * SLOTS, HIDDEN),
        ("update_x", HIDDEN, 2 * SLOTS),
        ("update_eps", HIDDEN, SLOTS),
    ]
    .map(|(name, inputs, outputs)| Layer {
        name: name.into(),
        inputs,
        outputs,
        finish: Finish::Bias,
    })
}

/// What recurrent layers need, on `[batch, channels]` matrices.
pub(crate) trait Algebra {
    type Matrix: Clone;

    fn filled(&self, value: f32, columns: usize) -> Self::Matrix;
    /// Applies a layer to `inputs`, side by side.
    fn dense(&mut self, part: Part, inputs: &[&Self::Matrix]) -> Self::Matrix;
    fn quarters(matrix: Self::Matrix) -> [Self::Matrix; 4];
    fn add(a: Self::Matrix, b: Self::Matrix) -> Self::Matrix;
    fn multiply(a: Self::Matrix, b: Self::Matrix) -> Self::Matrix;
    fn tanh(matrix: Self::Matrix) -> Self::Matrix;
    fn sigmoid(matrix: Self::Matrix) -> Self::Matrix;
}

/// Advances the `hidden` state, and gives the slots' next positions.
pub(crate) fn predict<A: Algebra>(
    algebra: &mut A,
    positions: &A::Matrix,
    hidden: &mut A::Matrix,
) -> A::Matrix {
    *hidden = A::tanh(algebra.dense(Part::Elman, &[positions, hidden]));
    algebra.dense(Part::Prediction, &[hidden])
}

/// The association's verdict, with a column for each coordinate of each slot.
pub(crate) struct Associated<Matrix> {
    /// The detections, summed by their probabilities.
    pub measured: Matrix,
    /// The probability that the slot has none.
    pub missing: Matrix,
    /// The probability that it held an object in the frame before.
    pub existence: Matrix,
}

/// The updated positions, and the logits of existence.
pub(crate) fn update<A: Algebra>(
    algebra: &mut A,
    hidden: &A::Matrix,
    predicted: A::Matrix,
    Associated { measured, missing, existence }: Associated<A::Matrix>,
) -> [A::Matrix; 2] {
    let candidates = A::multiply(A::add(measured, A::multiply(missing, predicted)), existence);
    let state = A::tanh(A::add(algebra.dense(Part::Update, &[&candidates]), hidden.clone()));
    [Part::Positions, Part::Existence].map(|part| algebra.dense(part, &[&state]))
}

/// Goes through the tracks in turn. Given each one's distances to the detections, it gives the
/// logits of its choices.
pub(crate) fn associate<A: Algebra>(
    algebra: &mut A,
    distances: impl Iterator<Item = A::Matrix>,
) -> Vec<A::Matrix> {
    let mut lstms = [(Part::InnerLstm, MEMORY), (Part::OuterLstm, CHOICES)]
        .map(|(part, units)| (part, algebra.filled(0.0, units), algebra.filled(0.0, units)));
    let step = |mut values: A::Matrix| {
        for (part, output, cell) in &mut lstms {
            let [write, keep, news, show] = A::quarters(algebra.dense(*part, &[&values, output]));
            let kept = A::multiply(A::sigmoid(keep), cell.clone());
            *cell = A::add(kept, A::multiply(A::sigmoid(write), A::tanh(news)));
            *output = A::multiply(A::sigmoid(show), A::tanh(cell.clone()));
            values = output.clone();
        }
        A::multiply(values, algebra.filled(SHARPNESS, CHOICES))
    };
    distances.map(step).collect()
}
