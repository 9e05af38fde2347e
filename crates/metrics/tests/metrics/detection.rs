use approx::assert_abs_diff_eq;
use perception_core::Detection;
use perception_metrics::{Iou, PrecisionRecall, Truth};

use crate::square;

/// Four objects at 0, 100, 200 and 300, and an ignored one at 400, against left edges and scores.
fn gathered(detections: &[(f64, f32)]) -> PrecisionRecall {
    let truth =
        [0, 1, 2, 3, 4].map(|id| Truth::new(id, square(100.0 * id as f64)).ignored_if(id == 4));
    let detections: Vec<_> = detections
        .iter()
        .map(|&(left, score)| Detection::new(square(left)).with_score(score))
        .collect();
    let mut curve = PrecisionRecall::default();
    curve.push(&truth, &detections, &Iou, 0.5).unwrap();
    curve
}

#[test]
fn a_second_detection_of_an_object_is_false_and_one_on_ignored_truth_is_left_out() {
    let gathered = gathered(&[(0.0, 0.8), (5.0, 0.9), (400.0, 0.7), (100.0, 0.6), (200.0, -2.0)]);
    let points: Vec<_> =
        gathered.curve().iter().map(|point| (point.recall, point.precision)).collect();
    assert_eq!(points, [(0.25, 1.0), (0.25, 0.5), (0.5, 2.0 / 3.0), (0.75, 0.75)]);
    assert_abs_diff_eq!(gathered.average_precision(), 0.25 + 0.5 * 0.75);
    assert_abs_diff_eq!(gathered.average_precision_at([0.0, 0.5, 1.0]), 1.75 / 3.0);
}

#[test]
fn the_order_of_equal_scores_does_not_matter() {
    for detections in [[(0.0, 1.0), (900.0, 1.0)], [(900.0, 1.0), (0.0, 1.0)]] {
        assert_eq!(gathered(&detections).average_precision(), 0.125);
    }
}
