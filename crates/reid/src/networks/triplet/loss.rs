use perception_nn::train::burn::tensor::activation::relu;
use perception_nn::train::burn::tensor::{Tensor, TensorData};

/// Keeps the gradient of a square root finite at zero.
const TINY: f32 = 1e-8;
/// More than any distance between unit vectors.
const FAR: f32 = 4.0;

/// The batch-hard triplet loss (Hermans et al. 2017, equation 5): the mean over the rows of
/// `max(0, margin + farthest of the same identity - nearest of another)`.
///
/// Distances are Euclidean, between the rows scaled to unit length, because cosines are what the
/// trackers compare. There must be one identity for each row.
pub fn batch_hard_loss(embeddings: Tensor<2>, identities: &[u64], margin: f32) -> Tensor<1> {
    let same = identities.iter().flat_map(|a| identities.iter().map(move |b| f32::from(a == b)));
    let same = TensorData::new(same.collect(), [identities.len(); 2]);
    let same = Tensor::<2>::from_data(same, &embeddings.device());
    let lengths = ((embeddings.clone() * embeddings.clone()).sum_dim(1) + TINY).sqrt();
    let directions = embeddings / lengths;
    let cosines = directions.clone().matmul(directions.transpose());
    let distances = (cosines * -2.0 + 2.0).clamp_min(TINY).sqrt();
    let farthest_same = (distances.clone() * same.clone()).max_dim(1);
    let nearest_other = (distances + same * FAR).min_dim(1);
    relu(farthest_same - nearest_other + margin).mean()
}
