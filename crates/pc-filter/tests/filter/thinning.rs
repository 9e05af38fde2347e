use pc_filter::{Box3, Chain, Crop, CropConfig, VoxelFilter};

use crate::kept;

#[test]
fn a_crop_keeps_what_is_in_range_included_and_not_excluded() {
    let config = CropConfig {
        min_range: 1.0,
        max_range: Some(8.0),
        include: vec![Box3::new([0.0; 3], [2.0, 40.0, 2.0], std::f64::consts::FRAC_PI_2)],
        exclude: vec![Box3::new([5.0, 0.0, 0.0], [1.0; 3], 0.0)],
    };
    let points = [
        [0.5, 0.0, 0.0],
        [3.0, 0.0, 0.0],
        [5.0, 0.0, 0.0],
        [0.0, 3.0, 0.0],
        [9.0, 0.0, 0.0],
        [f32::NAN; 3],
    ];
    assert_eq!(kept(&mut Crop::new(config).unwrap(), &points), [1]);
}

#[test]
fn a_flat_volume_is_refused() {
    let error =
        Crop::new(CropConfig { exclude: vec![Box3::default()], ..Default::default() }).unwrap_err();
    assert_eq!(error.field, "exclude");
}

#[test]
fn a_voxel_gives_its_first_point_or_its_mean() {
    let points = [[0.25, 0.0, 0.0], [-0.25, 0.0, 0.0], [f32::NAN; 3], [0.75, -0.0, 0.5], [1e30; 3]];
    let mut voxels = VoxelFilter::new(1.0).unwrap();
    assert_eq!(kept(&mut voxels, &points), [0, 1, 4]);
    assert_eq!(voxels.centroids(&points).unwrap(), [[0.5, 0.0, 0.25], points[1], points[4]]);
}

#[test]
fn a_chain_answers_in_the_indices_of_its_input() {
    let crop = Crop::new(CropConfig { min_range: 1.0, ..Default::default() }).unwrap();
    let points = [[0.0; 3], [2.1, 0.0, 0.0], [2.2, 0.0, 0.0], [7.0, 0.0, 0.0]];
    assert_eq!(kept(&mut Chain::new(crop, VoxelFilter::new(1.0).unwrap()), &points), [1, 3]);
}

#[cfg(feature = "outliers")]
mod outliers {
    use pc_filter::{OutlierFilter, OutlierRule};
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use crate::kept;

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

        #[test]
        fn the_radius_rule_equals_counting_pairs(points in prop::collection::vec(prop::array::uniform3(-2.0f32..2.0), 0..120)) {
            let near = |a: usize, b: usize| (0..3).map(|axis| f64::from(points[a][axis] - points[b][axis]).powi(2)).sum::<f64>() <= 0.49;
            let expected = (0..points.len()).filter(|&a| (0..points.len()).filter(|&b| near(a, b)).count() > 2);
            let mut filter = OutlierFilter::new(OutlierRule::Radius { neighbours: 2, radius: 0.7 }).unwrap();
            prop_assert_eq!(kept(&mut filter, &points), expected.map(|index| index as u32).collect::<Vec<_>>());
        }
    }

    #[test]
    fn the_statistical_rule_drops_a_stray_and_keeps_a_floor() {
        let mut points: Vec<_> =
            (0..2500).map(|i| [(i / 50) as f32 * 0.1, (i % 50) as f32 * 0.1, 0.0]).collect();
        points.extend([[2.0, 2.0, 30.0], [f32::NAN; 3]]);
        assert_eq!(
            kept(&mut OutlierFilter::new(OutlierRule::default()).unwrap(), &points),
            (0..2500).collect::<Vec<_>>()
        );
    }
}
