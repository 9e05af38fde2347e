use approx::assert_abs_diff_eq;
use perception_metrics::{AssociationScores, ConfusionMatrix, Portrait, RankingScores};
use proptest::prelude::*;

use crate::seeded;

/// Bernståhle and Lind (2022): tables 5.2 to 5.5, each with its row of table 5.1.
#[test]
fn the_lidar_thesis_scores_follow_from_its_confusion_matrices() {
    let tables = [
        (
            [[1922, 23, 0, 20], [15, 2008, 0, 10], [0, 0, 2012, 5], [41, 32, 7, 3905]],
            [0.9847, 0.9832, 0.9858, 0.9845],
        ),
        (
            [[2000, 10, 0, 19], [8, 1987, 0, 10], [0, 2, 1988, 14], [17, 33, 1, 3911]],
            [0.9886, 0.9885, 0.9890, 0.9887],
        ),
        (
            [[1944, 26, 0, 16], [15, 1940, 0, 44], [0, 0, 2008, 3], [86, 19, 13, 3886]],
            [0.9778, 0.9764, 0.9796, 0.9779],
        ),
        (
            [[1994, 17, 0, 2], [2, 2027, 1, 7], [0, 0, 1993, 1], [39, 21, 9, 3887]],
            [0.9901, 0.9885, 0.9919, 0.9902],
        ),
    ];
    for (rows, printed) in tables {
        let matrix = ConfusionMatrix::from_rows(rows);
        let ours =
            [matrix.accuracy(), matrix.macro_precision(), matrix.macro_recall(), matrix.macro_f1()];
        assert_abs_diff_eq!(ours[..], printed[..], epsilon = 0.5e-4);
    }
}

#[test]
fn a_class_that_never_occurs_is_left_out_of_the_means_and_a_bad_label_adds_nothing() {
    let mut matrix = ConfusionMatrix::new(3);
    matrix.add_all(&[0_u8, 0, 1], &[0, 1, 1]).unwrap();
    assert!(matrix.add_all(&[0_u8, 3], &[0, 0]).is_err());
    assert_eq!((matrix.mean_iou(), matrix.macro_recall()), (0.5, 0.75));
}

#[test]
fn association_counts_a_missing_detection_as_a_class_and_a_shared_one_as_not_one_to_one() {
    let mut scores = AssociationScores::default();
    scores.push(&[Some(0), None, None], &[Some(0), None, None]).unwrap();
    scores.push(&[Some(0), Some(1)], &[Some(1), Some(1)]).unwrap();
    assert_eq!((scores.accuracy(), scores.one_to_one_share()), (0.75, 0.5));
}

#[test]
fn a_query_does_not_find_itself_through_its_own_camera() {
    let seen = |identity, camera| Portrait { identity, camera: Some(camera) };
    let gallery = [seen(1, 0), seen(2, 0), seen(1, 1)];
    let mut scores = RankingScores::default();
    scores.push(seen(1, 0), &gallery, &[0.0, 0.1, 0.2]).unwrap();
    scores.push(seen(2, 0), &gallery, &[0.0, 0.1, 0.2]).unwrap();
    assert_eq!([scores.rank(1), scores.rank(2), scores.mean_average_precision()], [0.0, 1.0, 0.5]);
    assert_eq!(scores.unanswerable(), 1);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn ranking_equals_sorting_the_gallery(mut items in prop::collection::vec((0..8_u8, 0..3_u64), 0..30)) {
        items.push((4, 0));
        let (distances, gallery): (Vec<_>, Vec<_>) =
            items.iter().map(|&(distance, identity)| (f32::from(distance), Portrait::from(identity))).unzip();
        let mut scores = RankingScores::default();
        scores.push(0.into(), &gallery, &distances).unwrap();

        items.sort_by_key(|&(distance, identity)| (distance, identity == 0));
        let ranks: Vec<usize> = (1..).zip(&items).filter(|(_, item)| item.1 == 0).map(|(rank, _)| rank).collect();
        let sum: f64 = (1..).zip(&ranks).map(|(found, &rank)| f64::from(found) / rank as f64).sum();
        assert_abs_diff_eq!(scores.mean_average_precision(), sum / ranks.len() as f64, epsilon = 1e-12);
        prop_assert_eq!((scores.rank(ranks[0] - 1), scores.rank(ranks[0])), (0.0, 1.0));
    }
}
