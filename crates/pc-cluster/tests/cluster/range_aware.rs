use pc_cluster::{Labels, Point, RangeAwareConfig, RangeAwareDbscan};
use proptest::prelude::*;

use crate::wall;

fn label(points: &[Point]) -> Labels {
    RangeAwareDbscan::new(RangeAwareConfig::default()).unwrap().label(points).unwrap().clone()
}

#[test]
fn five_points_at_80_m_and_twenty_thousand_at_2_m_are_one_object_each() {
    let mut points = wall([2.0, -0.3], [2.0, 0.3], 1.8, 0.007);
    assert!(points.len() > 20_000);
    points.extend([
        [80.0, 0.0, 0.0],
        [80.0, 0.55, 0.0],
        [80.1, 1.1, 0.0],
        [80.2, 0.0, 1.4],
        [80.2, 0.55, 1.4],
    ]);
    assert_eq!(
        label(&points).members().iter().map(Vec::len).collect::<Vec<_>>(),
        [points.len() - 5, 5]
    );
}

#[test]
fn a_wall_that_runs_away_from_the_sensor_is_one_group() {
    assert_eq!(label(&wall([1.0, 3.0], [300.0, 3.0], 0.5, 0.2)).count, 1);
}

#[test]
fn points_that_are_not_finite_are_noise_and_keep_their_places() {
    let labels =
        label(&[[f32::NAN, 0.0, 0.0], [5.0, 0.0, 0.0], [0.0, f32::INFINITY, 0.0], [f32::MAX; 3]]);
    assert_eq!(labels.cluster, [None, Some(0), None, Some(1)]);
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn a_pair_is_joined_inside_the_gap_and_apart_well_outside_it(
        range in 1.0f32..200.0,
        direction in 0.0f32..std::f32::consts::TAU,
    ) {
        let config = RangeAwareConfig::default();
        let gap = config.gap.max(config.gap_per_metre * range);
        let pair = |apart: f32| [[range, 0.0, 0.0], [range + apart * direction.cos(), apart * direction.sin(), 0.0]];
        prop_assert_eq!(label(&pair(0.97 * gap)).count, 1);
        prop_assert_eq!(label(&pair(1.6 * gap)).count, 2);
    }
}
