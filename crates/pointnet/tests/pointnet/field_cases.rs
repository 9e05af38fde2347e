use approx::assert_abs_diff_eq;
use perception_core::{Class, Classifier, Point, Scan, Timestamp};
use pointnet::nn::{Array, Weights};
use pointnet::{PointClassifier, Segmenter, decide};
use rand::seq::SliceRandom;

use crate::{filled_box, rng};

fn shipped_classifier_weights() -> Weights {
    Weights::from_bytes(PointClassifier::EMBEDDED).unwrap()
}

#[test]
fn the_same_points_in_another_order_or_repeated_get_exactly_the_same_scores() {
    let mut classifier = PointClassifier::embedded();
    for count in [7, 100, 5000] {
        let mut points = filled_box([0.5, 0.4, 1.7], count, 1);
        let scores = classifier.scores(&points).unwrap();
        assert_eq!(classifier.scores(&points).unwrap(), scores);
        points.extend_from_within(..count / 2);
        points.push([f32::NAN, 0.0, 0.0]);
        points.shuffle(&mut rng(2));
        assert_eq!(classifier.scores(&points).unwrap(), scores);
    }
}

#[test]
fn a_scene_in_another_order_gets_exactly_the_same_probabilities() {
    let mut segmenter = Segmenter::embedded();
    for count in [600, 6000] {
        let mut points = filled_box([9.0, 7.0, 2.0], count, 3);
        let mut probabilities = |points: &[Point]| -> Vec<Vec<f32>> {
            let segmentation = segmenter.segment(points).unwrap();
            (0..count).map(|index| segmentation.probabilities(index).unwrap().to_vec()).collect()
        };
        let mut expected = probabilities(&points);
        points.shuffle(&mut rng(4));
        expected.shuffle(&mut rng(4));
        assert_eq!(probabilities(&points), expected);
    }
}

#[test]
fn moving_or_turning_an_object_does_not_change_its_scores() {
    let mut classifier = PointClassifier::embedded();
    let points = filled_box([1.6, 0.5, 1.7], 50, 5);
    let (sin, cos) = 2.0_f32.sin_cos();
    let moved: Vec<Point> = points
        .iter()
        .map(|[x, y, z]| [cos * x - sin * y + 20.0, sin * x + cos * y, z - 4.0])
        .collect();
    let (here, there) = (classifier.scores(&points).unwrap(), classifier.scores(&moved).unwrap());
    for (here, there) in here.probabilities.iter().zip(&there.probabilities) {
        assert_abs_diff_eq!(here.1, there.1, epsilon = 1e-3);
    }
}

#[test]
fn no_points_one_point_and_identical_points_are_unknown() {
    let (mut classifier, mut segmenter) = (PointClassifier::embedded(), Segmenter::embedded());
    for points in [
        vec![],
        vec![[1.0; 3]],
        vec![[1.0; 3]; 5000],
        vec![[f32::NAN; 3]; 9],
        filled_box([1e30; 3], 9, 0),
    ] {
        assert_eq!(decide(&classifier.scores(&points).unwrap()), Class::Unknown);
        let segmentation = segmenter.segment(&points).unwrap();
        assert_eq!(segmentation.classes().len(), points.len());
        let probabilities = (0..points.len()).filter_map(|index| segmentation.probabilities(index));
        assert!(probabilities.flatten().all(|probability| probability.is_finite()));
    }
}

#[test]
fn shapes_never_trained_on_are_other_or_unknown() {
    let curve = |place: fn(f32) -> Point| (0..400).map(|step| place(step as f32 / 400.0)).collect();
    let shapes: [(&str, Vec<Point>); 8] = [
        ("ring", curve(|t| [2.0 * (6.3 * t).cos(), 2.0 * (6.3 * t).sin(), 0.0])),
        ("helix", curve(|t| [(40.0 * t).cos(), (40.0 * t).sin(), 6.0 * t])),
        ("wire", curve(|t| [30.0 * t, 0.0, t * t])),
        ("fog", filled_box([3.0; 3], 400, 0)),
        ("floor", filled_box([6.0, 6.0, 0.0], 400, 0)),
        ("pebble", filled_box([0.03; 3], 400, 0)),
        ("city block", filled_box([80.0, 60.0, 20.0], 400, 0)),
        ("mountain", filled_box([5e4; 3], 400, 0)),
    ];
    let mut classifier = PointClassifier::embedded();
    for (name, points) in shapes {
        let scores = classifier.scores(&points).unwrap();
        assert!(scores.probabilities.iter().all(|(_, probability)| probability.is_finite()));
        assert!(matches!(decide(&scores), Class::Other | Class::Unknown), "{name}: {scores:?}");
    }
}

#[test]
fn weights_of_another_shape_name_the_tensor_and_both_shapes() {
    let mut weights = shipped_classifier_weights();
    weights
        .tensors
        .insert("00.abstraction.weight".into(), Array { shape: vec![2, 3], values: vec![0.0; 6] });
    assert_eq!(
        PointClassifier::new(&weights).unwrap_err().to_string(),
        "tensor `00.abstraction.weight` has shape [2, 3], but the network needs [9, 32]"
    );
}

#[test]
fn weights_of_another_kind_or_with_a_senseless_design_are_refused() {
    let mut weights = shipped_classifier_weights();
    assert!(Segmenter::new(&weights).unwrap_err().to_string().contains("of a point classifier"));
    weights.description["design"]["abstractions"][0]["scales"][0]["widths"] = serde_json::json!([]);
    assert!(PointClassifier::new(&weights).unwrap_err().to_string().contains("`layers` is 0"));
}

#[test]
fn features_that_the_network_does_not_take_are_refused() {
    let refusal = PointClassifier::embedded().scores_with(&[[0.0; 3]; 6], &[1.0; 6]).unwrap_err();
    assert_eq!((refusal.per_point, refusal.found), (0, 6));
}

#[test]
fn both_networks_fill_the_labelling_stage() {
    let points = filled_box([1.0; 3], 60, 6);
    let (first, past_the_end): (Vec<u32>, _) = ((0..40).collect(), [900]);
    let stages: [Box<dyn Classifier>; 2] =
        [Box::new(PointClassifier::embedded()), Box::new(Segmenter::embedded())];
    for mut stage in stages {
        let answers =
            stage.classify(&Scan::new(&points, Timestamp::ZERO), &[&first, &past_the_end]).unwrap();
        assert_abs_diff_eq!(
            answers[0].probabilities.iter().map(|entry| entry.1).sum::<f32>(),
            1.0,
            epsilon = 1e-5
        );
        assert_eq!(answers[1].best(), None);
    }
}
