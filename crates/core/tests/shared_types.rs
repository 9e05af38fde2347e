//! What the shared types promise.

use approx::assert_abs_diff_eq;
use perception_core::nalgebra::{Matrix3xX, Point3, Vector3};
use perception_core::*;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

fn any_box() -> impl Strategy<Value = Box3> {
    let triple = prop::array::uniform3;
    (triple(-1.0..1.0), triple(0.5..3.0), -7.0..7.0)
        .prop_map(|(center, size, yaw)| Box3::new(center, size, yaw))
}

proptest! {
    #![proptest_config(Config { cases: 64, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn the_shared_area_equals_a_count_of_small_squares(a in any_box(), b in any_box()) {
        let (in_a, in_b) = (a.distance_to(), b.distance_to());
        let steps = || (0..400).map(|step| f64::from(step) * 0.016 - 3.2);
        let squares = steps().flat_map(|x| steps().map(move |y| (x, y)));
        let count = squares.filter(|&(x, y)| in_a([x, y, a.center.z].into()) + in_b([x, y, b.center.z].into()) == 0.0).count();
        assert_abs_diff_eq!(a.shared_area(&b), count as f64 * 0.016 * 0.016, epsilon = 0.06);
    }

    #[test]
    fn overlap_is_symmetric_and_the_same_5000_km_away(a in any_box(), b in any_box()) {
        let far = Pose::new(Vector3::new(5e6, -5e6, 100.0), Vector3::z() * 1.3);
        prop_assert!((0.0..=1.0).contains(&a.iou(&b)));
        assert_abs_diff_eq!(a.iou(&b), b.transformed(&far).iou(&a.transformed(&far)), epsilon = 1e-7);
        assert_abs_diff_eq!(a.iou(&Box3 { yaw: a.yaw + std::f64::consts::PI, ..a }), 1.0, epsilon = 1e-9);
    }
}

#[test]
fn a_box_of_no_size_overlaps_only_itself() {
    let point = Box3::point([1.0, 2.0, 3.0]);
    assert_eq!((point.iou(&point), point.iou(&point.grown(1.0))), (1.0, 0.0));
    assert!(!point.grown(1.0).contains(Vector3::repeat(f64::NAN)));
}

#[test]
fn image_boxes_overlap_by_their_areas() {
    let left = ImageBox::from_corner(0.0, 0.0, 2.0, 1.0);
    assert_abs_diff_eq!(left.iou(&ImageBox::from_corner(1.0, 0.0, 2.0, 1.0)), 1.0 / 3.0);
    assert_eq!(left.iou(&ImageBox::from_corner(5.0, 5.0, 1.0, 1.0)), 0.0);
}

#[test]
fn a_box_with_a_nan_anywhere_overlaps_nothing() {
    for spoilt in 0..7 {
        let mut numbers = [0.0, 0.0, 1.0, 4.0, 2.0, 2.0, 0.0];
        let make = |[x, y, z, size @ .., yaw]: [f64; 7]| Box3::new([x, y, z], size, yaw);
        let good = make(numbers);
        numbers[spoilt] = f64::NAN;
        let bad = make(numbers);
        assert_eq!([good.iou(&bad), bad.iou(&good)], [0.0; 2], "{bad:?}");
    }
    let good = ImageBox::from_corner(0.0, 0.0, 10.0, 10.0);
    let bad = ImageBox { left: f64::NAN, right: 5.0, ..good };
    assert_eq!([good.iou(&bad), bad.iou(&good)], [0.0; 2]);
}

#[test]
fn a_unix_time_prints_to_the_nanosecond() {
    let times = [1_532_402_927_647_951_001, -500_000_000, 0, 10_000_000_000];
    assert_eq!(
        times.map(|nanos| Timestamp::from_nanos(nanos).to_string()),
        ["1532402927.647951001", "-0.5", "0", "10"]
    );
}

#[test]
fn a_cloud_in_map_coordinates_is_refused_until_it_says_where_its_sensor_stood() {
    let origin = Vector3::new(634_000.0, 5_185_000.0, 2_900.0);
    let mut cloud =
        PointCloud { origin: Origin::Map(origin), ..PointCloud::new(vec![[1.25, 0.0, 0.0]]) };
    assert_eq!(cloud.scan(Timestamp::ZERO).unwrap_err(), UnknownSensorPosition { near: origin });
    cloud.set_sensor_position(origin + Vector3::z() * 4.0);
    assert_eq!(cloud.scan(Timestamp::ZERO).unwrap().points, [[1.25, 0.0, -4.0]]);
    assert_eq!(cloud.position(0), origin + Vector3::x() * 1.25);
}

#[test]
fn nalgebra_points_are_borrowed() {
    let (matrix, list) =
        (Matrix3xX::from_column_slice(&[1.0, 2.0, 3.0]), [Point3::new(1.0, 2.0, 3.0)]);
    for points in [matrix.as_points(), list[..].as_points()] {
        assert!(matches!(points, std::borrow::Cow::Borrowed([[1.0, 2.0, 3.0]])));
    }
}

#[cfg(feature = "ndarray")]
#[test]
fn an_array_with_an_intensity_column_gives_its_first_three() {
    assert_eq!(*ndarray::array![[1.0, 2.0, 3.0, 0.5]].view().as_points(), [[1.0, 2.0, 3.0]]);
}

#[test]
fn one_odd_frame_does_not_change_the_leading_class() {
    let mut evidence = ClassEvidence::default();
    assert_eq!(*evidence.leader(), Class::Unknown);
    for name in ["Pedestrian", "PEDESTRIAN", "Van", "unknown", "unknown", "unknown"] {
        evidence.add(&Class::from_name(name), 0.9);
    }
    assert_eq!(*evidence.leader(), Class::Pedestrian);
}
