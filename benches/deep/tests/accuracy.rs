//! The embedded weights against the figures that they are held to.

use deep_tracker::{LearnedModel, LearnedTracker};
use kalman_assoc::BoxTracker;
use perception_bench_deep::constant_velocity::ConstantVelocity;
use perception_bench_deep::forecast::Scene;
use perception_bench_deep::hour;
use perception_bench_deep::real::{Comparison, KITTI_VAL, eth_ucy, kitti};
use perception_bench_deep::thesis::{Row, sequences, shares};
use perception_sim::tracks::Observer;

fn learned() -> LearnedModel {
    LearnedModel::new(Default::default(), Default::default()).unwrap()
}

#[test]
fn the_thesis_sequences_are_tracked_one_to_one_and_almost_whole() {
    let row = Row::with_defaults(&sequences(100), &learned()).unwrap();
    assert!(row.association.accuracy() >= 0.97 && row.uniqueness.one_to_one_share() == 1.0);
    assert!(shares(&row.lasting)[0] >= 0.95 && row.lasting.clear.mota() >= 0.9);
}

#[test]
fn fed_its_own_output_for_an_hour_its_error_stays_within_the_kalman_filters() {
    let frames = hour::street().unwrap();
    let learned = hour::errors(LearnedTracker::default(), &frames).unwrap();
    let kalman = hour::errors(BoxTracker::default(), &frames).unwrap();
    assert!(
        learned.iter().zip(&kalman).all(|(ours, theirs)| ours <= theirs),
        "{learned:?} {kalman:?}"
    );
}

#[test]
#[ignore = "needs PERCEPTION_DATA"]
fn real_paths_are_foreseen_a_tenth_better_than_by_a_tuned_filter_and_tracked_no_worse() {
    let (tuned, observer) =
        (ConstantVelocity::tuned(&Scene::like_training(150).unwrap()), Observer::default());
    for scenes in [eth_ucy(&observer).unwrap(), kitti(&KITTI_VAL, &observer).unwrap()] {
        let result @ Comparison { known, own, hota } =
            Comparison::new(&tuned, &learned(), &scenes).unwrap();
        assert!(
            known[2] <= 0.9 * known[0] && own[2] <= 0.9 * own[0] && hota[1] >= hota[0],
            "{result:?}"
        );
    }
}
