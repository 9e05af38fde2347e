use approx::assert_abs_diff_eq;
use perception_core::{Point, is_finite};
use pointnet::{Interpolation, Sampler, ball_query, farthest_points};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use rand::seq::SliceRandom;

use crate::{filled_box, rng};

fn squared_distance(a: Point, b: Point) -> f32 {
    (0..3).map(|axis| (a[axis] - b[axis]) * (a[axis] - b[axis])).sum()
}

fn plain_farthest_points(points: &[Point], count: usize) -> Vec<Point> {
    let mut left: Vec<_> = points
        .iter()
        .filter(|point| is_finite(**point))
        .map(|point| (f32::INFINITY, *point))
        .collect();
    let mut picks = Vec::new();
    while picks.len() < count && !left.is_empty() {
        let farthest = left.iter().min_by(|a, b| (b.0, a.1).partial_cmp(&(a.0, b.1)).unwrap());
        let pick = farthest.unwrap().1;
        picks.push(pick);
        left.iter_mut().for_each(|(gap, point)| *gap = gap.min(squared_distance(*point, pick)));
        left.retain(|(gap, _)| *gap > 0.0);
    }
    picks
}

/// Clouds on both sides of every size at which the method changes. Those on a lattice are full of
/// ties and repeats, and some have points that are not finite or absurdly far.
fn clouds() -> impl Strategy<Value = Vec<Point>> {
    (prop_oneof![0..80_usize, 900..1200_usize, 4000..6000_usize], any::<(u64, bool, bool)>())
        .prop_map(|(count, (seed, on_lattice, spoilt))| {
            let mut points = filled_box([20.0, 9.0, 3.0], count, seed);
            if on_lattice {
                points.iter_mut().for_each(|point| *point = point.map(f32::round));
            }
            for (point, bad) in
                points.iter_mut().zip([f32::NAN, f32::INFINITY, 1e30]).filter(|_| spoilt)
            {
                point[1] = bad;
            }
            points
        })
}

proptest! {
    #![proptest_config(Config { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn sampling_equals_the_plain_method_in_any_order(mut points in clouds(), count in 0..300_usize) {
        let expected = plain_farthest_points(&points, count);
        points.shuffle(&mut rng(0));
        let picked: Vec<Point> = farthest_points(&points, count).iter().map(|&index| points[index as usize]).collect();
        prop_assert_eq!(picked, expected);
    }

    #[test]
    fn a_ball_holds_the_first_points_inside_it(points in clouds(), radius in 0.0..3.0_f32, limit in 0..40_usize) {
        let centres = &points[..points.len().min(30)];
        let groups = ball_query(&points, centres, radius, limit);
        prop_assert_eq!(groups.ends.len(), centres.len());
        for (&centre, group) in centres.iter().zip(groups.iter()) {
            let inside = (0..).zip(&points).filter(|(_, point)| squared_distance(**point, centre) <= radius * radius);
            prop_assert_eq!(group, inside.map(|(index, _)| index).take(limit).collect::<Vec<u32>>());
        }
    }

    #[test]
    fn interpolation_weights_the_three_nearest_by_inverse_squared_distance(count in 1..200_usize, seed: u64) {
        let (coarse, fine) = (filled_box([5.0; 3], count, seed), filled_box([5.0; 3], 20, !seed));
        let mut interpolation = Interpolation::default();
        interpolation.extend(&coarse, &fine, 100);
        for ((&point, rows), weights) in fine.iter().zip(interpolation.rows).zip(interpolation.weights) {
            let mut nearest: Vec<_> = coarse.iter().map(|&other| squared_distance(point, other).recip()).zip(100..).collect();
            nearest.sort_by(|a, b| b.0.total_cmp(&a.0));
            nearest.truncate(3);
            let total: f32 = nearest.iter().map(|near| near.0).sum();
            for (place, (weight, row)) in nearest.into_iter().enumerate() {
                prop_assert_eq!(rows[place], row);
                assert_abs_diff_eq!(weights[place], weight / total, epsilon = 1e-5);
            }
        }
    }
}

#[test]
fn sampling_with_a_spacing_stops_when_every_point_is_covered() {
    let points = filled_box([4.0, 4.0, 1.0], 3000, 5);
    let mut sampler = Sampler::default();
    let picks = sampler.sample(&points, usize::MAX, 0.5);
    assert!(picks.iter().all(|pick| pick.gap > 0.5));
    let covered = |point: &Point| {
        picks.iter().any(|pick| squared_distance(*point, points[pick.index as usize]) <= 0.25)
    };
    assert!(points.iter().all(covered));
}
