//! Weights: the file itself, and the description of a network with the shipped tensors behind it.

use std::sync::LazyLock;

use perception::deep_tracker::MotionNetwork;
use perception::pointnet::nn::{Array, Weights};
use perception::pointnet::{PointClassifier, Segmenter};

static SHIPPED: LazyLock<[Weights; 2]> = LazyLock::new(|| {
    [PointClassifier::EMBEDDED, Segmenter::EMBEDDED]
        .map(|bytes| Weights::from_bytes(bytes).unwrap())
});

pub(crate) fn seeds() -> Vec<Vec<u8>> {
    let tensors = [("a".to_owned(), Array { shape: vec![2, 1], values: vec![1.0; 2] })].into();
    let small = Weights { tensors, ..SHIPPED[0].clone() }.to_bytes().unwrap();
    SHIPPED.iter().map(|weights| weights.description.to_string().into()).chain([small]).collect()
}

fn run(weights: &Weights) {
    let points: Vec<_> =
        (0..90_u8).map(|i| [i % 3, i / 3 % 5, i / 15].map(|step| 0.2 * f32::from(step))).collect();
    if let Ok(mut classifier) = PointClassifier::new(weights) {
        let _ = classifier.scores(&points);
    }
    if let Ok(mut segmenter) = Segmenter::new(weights) {
        let _ = segmenter.segment(&points).map(|answer| answer.classes().count());
    }
    let _ = MotionNetwork::new(weights);
}

pub fn fuzz(bytes: &[u8]) {
    if let Ok(weights) = Weights::from_bytes(bytes) {
        run(&weights);
    }
    if let Ok(description) = serde_json::from_slice::<serde_json::Value>(bytes) {
        for shipped in &*SHIPPED {
            run(&Weights { description: description.clone(), ..shipped.clone() });
        }
    }
}
