use pc_cluster::{Dbscan, DbscanConfig, Labels, Point};
use proptest::prelude::*;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

fn label(points: &[Point], eps: f64, min_points: usize) -> Labels {
    Dbscan::new(DbscanConfig { eps, min_points }).unwrap().label(points).unwrap().clone()
}

fn squared(a: Point, b: Point) -> f64 {
    (0..3).map(|axis| (f64::from(a[axis]) - f64::from(b[axis])).powi(2)).sum()
}

/// Checks `labels` against DBSCAN's definition, pair by pair.
fn assert_exact(points: &[Point], eps: f64, min_points: usize, labels: &Labels) {
    let neighbours =
        |i: usize| (0..points.len()).filter(move |&j| squared(points[i], points[j]) <= eps * eps);
    let core: Vec<bool> = (0..points.len()).map(|i| neighbours(i).count() >= min_points).collect();
    assert_eq!(labels.core, core);
    let (mut reached, mut clusters) = (vec![false; points.len()], Vec::new());
    for seed in (0..points.len()).filter(|&i| core[i]) {
        if reached[seed] {
            continue;
        }
        assert!(labels.cluster[seed].is_some() && !clusters.contains(&labels.cluster[seed]));
        clusters.push(labels.cluster[seed]);
        let mut open = vec![seed];
        while let Some(i) = open.pop() {
            assert_eq!(labels.cluster[i], labels.cluster[seed]);
            open.extend(
                neighbours(i).filter(|&j| core[j] && !std::mem::replace(&mut reached[j], true)),
            );
        }
    }
    assert_eq!(labels.count, clusters.len());
    for i in (0..points.len()).filter(|&i| !core[i]) {
        let cores = || neighbours(i).filter(|&j| core[j]);
        match cores().map(|j| squared(points[i], points[j])).reduce(f64::min) {
            None => assert_eq!(labels.cluster[i], None),
            Some(least) => assert!(cores().any(|j| squared(points[i], points[j]) == least
                && labels.cluster[j] == labels.cluster[i])),
        }
    }
}

fn coordinate() -> impl Strategy<Value = f32> {
    prop_oneof![
        20 => -2.0f32..2.0,
        // A lattice puts many pairs exactly `eps` apart.
        20 => (-6..6).prop_map(|step| step as f32 * 0.25),
        1 => prop::sample::select(vec![f32::NAN, f32::INFINITY, f32::MAX, 1e30, -1e30, 3.9e7, -0.0]),
    ]
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn labels_follow_the_definition(
        points in prop::collection::vec([coordinate(), coordinate(), coordinate()], 0..200),
        eps in prop_oneof![Just(0.5), Just(0.25), 0.05..2.0],
        min_points in 1usize..9,
    ) {
        assert_exact(&points, eps, min_points, &label(&points, eps, min_points));
    }

    #[test]
    fn far_coordinates_do_not_spoil_the_near_ones(
        far in prop::sample::select(vec![3.8745e7f32, -3.8745e7, 1e12, -3e38]),
        near in prop::collection::vec((0u32..3, -1.0f32..1.0, -1.0f32..1.0), 0..60),
    ) {
        let points: Vec<Point> = near.iter().map(|&(ulps, y, z)| [f32::from_bits(far.to_bits() + ulps), y, z]).collect();
        assert_exact(&points, 0.5, 3, &label(&points, 0.5, 3));
    }
}

fn random(count: usize, place: impl Fn(usize, [f32; 3]) -> Point) -> Vec<Point> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    (0..count).map(|index| place(index, rng.random())).collect()
}

/// Two dense, slanted sheets `gap` apart, whose cubes' boxes are well within reach of each other.
fn sheets(count: usize, gap: f32) -> Vec<Point> {
    random(count, |index, [u, v, _]| {
        let offset = (index % 2) as f32 * gap / 2f32.sqrt();
        [0.3 * u + offset, offset - 0.3 * u, 0.3 * v]
    })
}

#[test]
fn dense_sheets_join_only_if_some_pair_is_within_reach() {
    for gap in [0.4999, 0.501] {
        let points = sheets(2000, gap);
        assert_exact(&points, 0.5, 5, &label(&points, 0.5, 5));
    }
    assert_eq!(label(&sheets(200_000, 0.51), 0.5, 5).count, 2);
}

#[test]
fn a_million_points_in_a_ball_on_a_plane_or_in_one_place_are_one_cluster() {
    let shapes: [fn(usize, [f32; 3]) -> Point; 3] =
        [|_, point| point, |_, [x, y, _]| [50.0 * x, 50.0 * y, 0.0], |_, _| [1.0; 3]];
    for shape in shapes {
        let mut points = random(1_000_000, shape);
        points.push([1e30; 3]);
        let labels = label(&points, 0.5, 5);
        assert_eq!(labels.cluster.iter().filter(|cluster| **cluster == Some(0)).count(), 1_000_000);
        assert_eq!(labels.cluster.last(), Some(&None));
    }
}

#[test]
fn an_upright_line_of_lone_points_is_noise() {
    let points: Vec<Point> = (0..300_000).map(|step| [0.0, 0.0, step as f32]).collect();
    assert_eq!(label(&points, 0.5, 2).count, 0);
}

#[test]
fn a_reused_clusterer_forgets_the_previous_cloud() {
    let mut dbscan = Dbscan::new(DbscanConfig::default()).unwrap();
    let (large, small) =
        (random(3000, |_, point| point.map(|v| 6.0 * v)), random(80, |_, point| point));
    dbscan.label(&large).unwrap();
    assert_eq!(*dbscan.label(&small).unwrap(), label(&small, 0.5, 5));
}

#[test]
fn a_bad_setting_is_named_with_its_value_and_range() {
    let error = Dbscan::new(DbscanConfig { eps: f64::NAN, min_points: 5 }).unwrap_err();
    assert!(error.to_string().starts_with("setting `eps` is NaN, but must be from"), "{error}");
}
