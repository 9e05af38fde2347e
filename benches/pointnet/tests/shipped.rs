//! The shipped networks keep their documented accuracy.

use std::path::Path;

use perception::pointnet::{PointClassifier, Segmenter};
use perception_bench_pointnet::accuracy::{self, Tally};
use perception_bench_pointnet::real;

#[test]
fn the_classifier_is_right_on_unseen_simulated_objects_and_on_pedestrians_of_twenty_points() {
    let mut classifier = PointClassifier::embedded();
    let objects = accuracy::test_objects(&classifier).unwrap();
    let accuracy = accuracy::classify(&mut classifier, &objects, usize::MAX).unwrap().accuracy();
    assert!(accuracy >= 0.99, "{accuracy}");
    let sparse = accuracy::classify(&mut classifier, &objects, 20).unwrap();
    let pedestrians = sparse.per_class().next().unwrap().recall();
    assert!(pedestrians >= 0.95, "{pedestrians}");
}

#[test]
fn the_segmenter_beats_the_thesis_on_unseen_simulated_scenes() {
    let matrix =
        accuracy::segment(&mut Segmenter::embedded(), &accuracy::test_scenes(), usize::MAX)
            .unwrap();
    assert!(matrix.macro_f1() >= 0.89, "{}", matrix.macro_f1());
}

#[test]
#[ignore = "needs PERCEPTION_DATA"]
fn the_classifier_carries_over_to_real_objects() {
    let objects = real::objects(Path::new(&std::env::var_os("PERCEPTION_DATA").unwrap())).unwrap();
    let tally =
        Tally::sum(&accuracy::tally_by_scan(&mut PointClassifier::embedded(), &objects).unwrap());
    assert!(tally.mean_recall() >= 0.85, "{tally:?}");
}
