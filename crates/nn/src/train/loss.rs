use burn::tensor::Tensor;
use burn::tensor::activation::log_softmax;

use super::parameters::upload;

/// The mean cross-entropy of `[rows, classes]` logits, each row weighted by its label's entry in
/// `class_weights`. A share `smoothing` of each label is spread over all classes.
pub fn cross_entropy(
    logits: Tensor<2>,
    labels: &[usize],
    class_weights: &[f32],
    smoothing: f32,
) -> Tensor<1> {
    let classes = class_weights.len();
    let total: f32 = labels.iter().map(|&label| class_weights[label]).sum();
    let mut targets = Vec::with_capacity(labels.len() * classes);
    for &label in labels {
        let share =
            |class| smoothing / classes as f32 + f32::from(class == label) * (1.0 - smoothing);
        targets.extend((0..classes).map(|class| share(class) * class_weights[label] / total));
    }
    let targets = upload(&targets, &logits.device()).reshape([labels.len(), classes]);
    -(log_softmax(logits, 1) * targets).sum()
}
