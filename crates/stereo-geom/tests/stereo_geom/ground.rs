//! U- and V-disparity, obstacle masks and the ground plane.

use perception_core::nalgebra::Vector3;
use perception_core::{Image, ImageBox, ImageSize, Plane};
use stereo_geom::{
    GroundConfig, GroundEstimator, ObstacleConfig, ObstacleMasks, u_disparity, v_disparity,
};

use crate::scenes::{SIZE, paint, rig, street};

fn estimator() -> GroundEstimator {
    GroundEstimator::new(rig(), GroundConfig::default()).unwrap()
}

fn seen_from(height: f64, pitch: f64, roll: f64) -> Plane {
    Plane { normal: Vector3::new(-pitch.tan(), roll.tan(), 1.0).normalize(), offset: height }
}

#[track_caller]
fn assert_agrees(found: &Plane, truth: &Plane, range: f64, tolerance: f64) {
    for (x, y) in [(5.0, 0.0), (range, -5.0), (range, 5.0)] {
        let gap = found.z_at(x, y) - truth.z_at(x, y);
        assert!(gap.abs() < tolerance, "{gap} m at {x}, {y}");
    }
}

#[test]
fn histograms_count_each_known_disparity_once() {
    let map = Image::new(ImageSize::new(3, 2), vec![1.2, 0.0, f32::NAN, 0.8, 9.0, -4.0]).unwrap();
    assert_eq!(u_disparity(map.view(), 2).pixels(), [0, 1, 0, 2, 0, 0]);
    assert_eq!(v_disparity(map.view(), 2).pixels(), [1, 1, 0, 1]);
}

#[test]
fn masks_split_a_person_from_the_ground_and_close_small_gaps() {
    let ground = Plane::horizontal(-1.5);
    let mut map = street(&ground, 30.0);
    paint(&mut map, ImageBox::from_corner(305.0, 130.0, 30.0, 110.0), 30.0);
    paint(&mut map, ImageBox::from_corner(318.0, 130.0, 3.0, 110.0), f32::NAN);
    let masks = ObstacleMasks::new(&rig(), map.view(), &ObstacleConfig::default()).unwrap();
    let on_plane = estimator().mask(map.view(), &ground);
    for ((x, y), is_ground) in [
        ((310, 200), false),
        ((319, 200), false),
        ((100, 50), false),
        ((100, 200), true),
        ((320, 280), true),
    ] {
        let found =
            [!masks.obstacles.contains(x, y), masks.ground.contains(x, y), on_plane.contains(x, y)];
        assert_eq!(found, [is_ground; 3], "{x}, {y}");
    }
}

#[test]
fn the_plane_follows_a_pitching_and_rolling_camera_out_to_40_m() {
    let mut estimator = estimator();
    for (height, pitch, roll) in
        [(1.6, 0.0, 0.0), (1.5, 0.04, -0.03), (1.7, -0.03, 0.05), (6.0, 0.4, 0.0)]
    {
        let truth = seen_from(height, pitch, roll);
        let ground = estimator.update(street(&truth, 60.0).view()).unwrap();
        assert_eq!(ground.age, 0);
        assert_agrees(&ground.plane, &truth, 40.0, 0.05);
    }
}

#[test]
fn a_wall_larger_than_the_floor_is_not_taken_for_it() {
    let truth = Plane::horizontal(-1.5);
    let ground = estimator().update(street(&truth, 7.5).view()).unwrap();
    assert!(ground.support < 0.15);
    assert_agrees(&ground.plane, &truth, 8.0, 0.03);
}

#[test]
fn the_last_good_plane_is_kept_while_no_ground_is_in_view() {
    let (mut estimator, truth) = (estimator(), Plane::horizontal(-1.5));
    let blind = [
        street(&truth, 3.0),
        Image::filled(SIZE, f32::NAN),
        Image::filled(SIZE, f32::INFINITY),
        Image::default(),
    ];
    assert!(blind.iter().all(|map| estimator.update(map.view()).is_none()));
    let good = estimator.update(street(&truth, 60.0).view()).unwrap();
    for (age, map) in (1..).zip(&blind) {
        let kept = estimator.update(map.view()).unwrap();
        assert_eq!((kept.plane, kept.age), (good.plane, age));
    }
}

#[test]
fn planes_outside_the_bounds_are_refused() {
    let config = GroundConfig { max_tilt: 0.2, max_camera_height: 3.0, ..GroundConfig::default() };
    for truth in [seen_from(1.5, 0.5, 0.0), seen_from(5.0, 0.1, 0.0)] {
        assert_eq!(
            GroundEstimator::new(rig(), config).unwrap().update(street(&truth, 1e4).view()),
            None
        );
    }
}

#[test]
fn the_same_seed_gives_the_same_plane() {
    let map = street(&seen_from(1.6, 0.02, 0.01), 20.0);
    assert_eq!(estimator().update(map.view()).unwrap(), estimator().update(map.view()).unwrap());
}
