use approx::assert_abs_diff_eq;
use perception_core::Box3;
use perception_metrics::{
    GroundDistance, Iou, MetricError, Sequence, Side, Similarity, Switch, TrackingScores, Truth,
};
use proptest::prelude::*;

use crate::{seeded, square};

/// Scores one still object against each frame's tracks, given as id and left edge.
fn against_one_object(frames: &[&[(u64, f64)]]) -> TrackingScores {
    let mut sequence = Sequence::new(Iou);
    for (frame, tracks) in (0..).zip(frames) {
        let tracks: Vec<_> = tracks.iter().map(|&(id, left)| (id, square(left))).collect();
        sequence.push(frame, &[Truth::new(1, square(0.0))], &tracks).unwrap();
    }
    sequence.score()
}

#[test]
fn a_match_that_goes_on_beats_a_better_fit() {
    assert_eq!(against_one_object(&[&[(7, 10.0)], &[(7, 10.0), (8, 0.0)]]).clear.switches, []);
}

#[test]
fn a_frame_with_no_output_does_not_break_a_match_but_a_miss_does() {
    let after = |gap| against_one_object(&[&[(7, 10.0)], gap, &[(7, 10.0), (8, 0.0)]]).clear;
    let (silent, missed) = (after(&[]), after(&[(7, 500.0)]));
    assert_eq!((silent.switches.len(), silent.fragments), (0, 0));
    assert_eq!(missed.switches, [Switch { frame: 2, truth: 1, from: 7, to: 8 }]);
    assert_eq!(missed.fragments, 1);
}

#[test]
fn a_frame_with_no_truth_does_not_break_a_match() {
    let (mut sequence, truth) = (Sequence::new(Iou), [Truth::new(1, square(0.0))]);
    let tracks = [(7, square(10.0)), (8, square(0.0))];
    sequence.push(0, &truth, &tracks[..1]).unwrap();
    sequence.push(1, &[], &tracks).unwrap();
    sequence.push(2, &truth, &tracks).unwrap();
    let clear = sequence.score().clear;
    assert_eq!((clear.switches.len(), clear.fragments, clear.counts.false_positives), (0, 0, 3));
}

#[test]
fn thresholds_carry_a_machine_epsilon_but_for_idf1() {
    let mut sequence = Sequence::new(|_: &(), _: &()| 0.5 - f64::EPSILON / 2.0);
    sequence.push(0, &[Truth::new(1, ())], &[(1, ())]).unwrap();
    let scores = sequence.score();
    assert_eq!(
        (scores.clear.mota(), scores.hota.levels[9].hota(), scores.identity.f1()),
        (1.0, 1.0, 0.0)
    );
}

#[test]
fn sequences_combine_by_their_counts_and_not_by_their_scores() {
    let sequences = [against_one_object(&[&[(7, 0.0)][..]; 3]), against_one_object(&[&[]])];
    let total = sequences.iter().sum::<TrackingScores>().summary();
    assert_eq!((total.mota, total.mostly_tracked, total.mostly_lost), (0.75, 1, 1));
    assert_abs_diff_eq!(total.hota, 0.75_f64.sqrt(), epsilon = 1e-12);
}

#[test]
fn ground_distance_overlooks_height_and_holds_in_map_coordinates() {
    let distance = GroundDistance::new(0.5).unwrap();
    let at = |x: f64, z| Box3::point([5e6 + x, 5e6, z]);
    let mut sequence = Sequence::new(distance);
    for (frame, x) in [(0, 0.4), (1, 0.6)] {
        sequence.push(frame, &[Truth::new(1, at(0.0, 0.0))], &[(2, at(x, 9.0))]).unwrap();
    }
    assert_eq!(sequence.matches().iter().map(|it| it.frame).collect::<Vec<_>>(), [0]);
    assert_abs_diff_eq!(distance.metres(sequence.score().clear.motp()), 0.4, epsilon = 1e-6);
}

#[test]
fn a_refused_frame_changes_nothing() {
    let mut sequence = Sequence::new(|a: &f64, b: &f64| a * b);
    let truth = [Truth::new(1, 1.0)];
    sequence.push(5, &truth, &[(1, 1.0)]).unwrap();
    let before = sequence.score();
    assert_eq!(
        sequence.push(5, &truth, &[(1, 1.0)]),
        Err(MetricError::FrameOrder { frame: 5, previous: 5 })
    );
    assert_eq!(
        sequence.push(6, &truth, &[(2, 1.0), (2, 1.0)]),
        Err(MetricError::RepeatedId { side: Side::Results, frame: 6, id: 2 })
    );
    assert!(matches!(
        sequence.push(6, &truth, &[(2, f64::NAN)]),
        Err(MetricError::Similarity { .. })
    ));
    assert_eq!(sequence.score(), before);
    sequence.push(6, &truth, &[(1, 1.0)]).unwrap();
}

#[test]
fn thousands_of_boxes_in_one_place_are_refused() {
    let tracks: Vec<_> = (0..50_000).map(|id| (id, square(0.0))).collect();
    let truth: Vec<_> = tracks.iter().map(|&(id, shape)| Truth::new(id, shape)).collect();
    let outcome = Sequence::new(Iou).push(0, &truth, &tracks);
    assert!(matches!(outcome, Err(MetricError::TooManyPairs { .. })));
}

fn score(similarity: impl Similarity<Box3>, truth: &[Box3], tracks: &[Box3]) -> f64 {
    let truth: Vec<_> = (0..).zip(truth).map(|(id, shape)| Truth::new(id, *shape)).collect();
    let mut sequence = Sequence::with_threshold(similarity, 0.001).unwrap();
    sequence.push(0, &truth, &(0..).zip(tracks.iter().copied()).collect::<Vec<_>>()).unwrap();
    sequence.matches().iter().map(|it| it.similarity).sum()
}

fn boxes() -> impl Strategy<Value = Vec<Box3>> {
    let one = (0.0..60.0, 0.0..60.0, 0.3..12.0, -3.2..3.2)
        .prop_map(|(x, y, length, yaw)| Box3::new([x, y, 0.0], [length, 2.0, 1.5], yaw));
    prop::collection::vec(one, 0..200)
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn skipping_distant_pairs_loses_none_that_count(truth in boxes(), tracks in boxes()) {
        let distance = GroundDistance::new(1.5).unwrap();
        let unpruned = |a: &Box3, b: &Box3| distance.between(a, b);
        assert_abs_diff_eq!(score(Iou, &truth, &tracks), score(Box3::iou, &truth, &tracks), epsilon = 1e-9);
        assert_abs_diff_eq!(score(distance, &truth, &tracks), score(unpruned, &truth, &tracks), epsilon = 1e-9);
    }
}
