//! Rigs, triangulation, clouds, and placing objects.

use approx::assert_relative_eq;
use perception_core::nalgebra::{Matrix3, Vector2, Vector3};
use perception_core::{ImageBox, ImageSize, Mask, Plane, Pose, StereoCalibration};
use proptest::prelude::*;
use stereo_geom::{
    FootPoint, Locator, LocatorConfig, StereoCloud, StereoNoise, StereoRig, triangulate,
};

use crate::scenes::{SIZE, cases, noise, paint, rig, street};

fn ahead() -> impl Strategy<Value = Vector3<f64>> {
    (2.0..80.0, -10.0..10.0, -3.0..3.0).prop_map(|(x, y, z)| Vector3::new(x, y, z))
}

proptest! {
    #![proptest_config(cases(200))]

    #[test]
    fn closed_form_and_svd_undo_projection_with_unequal_principal_points(position in ahead(), offset in -40.0..40.0) {
        let mut calibration = StereoCalibration::ideal(SIZE, 600.0, 0.5);
        calibration.right.m13 += offset;
        let rig = StereoRig::new(&calibration).unwrap();
        let pixels = [rig.left(), rig.right()].map(|camera| camera.project(position).unwrap());
        assert_relative_eq!(rig.position(pixels[0], pixels[0].x - pixels[1].x).unwrap(), position, epsilon = 1e-8);
        assert_relative_eq!(triangulate([rig.left(), rig.right()], pixels, 1.0).unwrap().position, position, epsilon = 1e-6);
    }

    #[test]
    fn svd_works_for_turned_cameras_far_from_the_origin(position in ahead(), turn in -0.2..0.2) {
        let origin = Vector3::new(4e5, 5e6, 100.0);
        let poses = [Pose::from(origin), Pose::new(origin + Vector3::new(0.2, -2.0, 0.3), Vector3::new(turn, 0.0, turn / 4.0))];
        let cameras = poses.map(|pose| rig().left().placed(&pose));
        let pixels = cameras.map(|camera| camera.project(origin + position).unwrap());
        assert_relative_eq!(triangulate(cameras.each_ref(), pixels, 1.0).unwrap().position - origin, position, epsilon = 1e-4);
    }
}

#[test]
fn covariances_match_the_scatter_of_noisy_measurements() {
    let (rig, pixel, disparity, sigma) = (rig(), Vector2::new(500.0, 60.0), 25.0, 0.3);
    let draw = |trial: i64, which: usize| (noise(9, trial, which) - 0.5) * 12f64.sqrt() * sigma;
    let scatter = |center: Vector3<f64>, measure: &dyn Fn(Vector2<f64>, i64) -> Vector3<f64>| {
        let errors = (0..4000).map(|trial| {
            measure(pixel + Vector2::new(draw(trial, 0), draw(trial, 1)), trial) - center
        });
        errors.map(|error| error * error.transpose()).sum::<Matrix3<f64>>() / 4000.0
    };
    let closed =
        rig.triangulate(pixel, disparity, StereoNoise { pixel: sigma, disparity: sigma }).unwrap();
    let seen = scatter(closed.position, &|pixel, trial| {
        rig.position(pixel, disparity + draw(trial, 2)).unwrap()
    });
    assert_relative_eq!(seen, closed.covariance, max_relative = 0.1);

    let right = pixel - Vector2::x() * disparity;
    let svd = |left, right| triangulate([rig.left(), rig.right()], [left, right], sigma).unwrap();
    let seen = scatter(closed.position, &|left, trial| {
        svd(left, right + Vector2::new(draw(trial, 2), draw(trial, 3))).position
    });
    assert_relative_eq!(seen, svd(pixel, right).covariance, max_relative = 0.1);
}

#[test]
fn covariance_grows_with_range_and_no_point_is_infinite() {
    let (rig, pixel) = (rig(), Vector2::new(300.0, 100.0));
    let depth_variance = |disparity| {
        rig.triangulate(pixel, disparity, StereoNoise::default()).map(|point| point.covariance.m11)
    };
    assert_relative_eq!(
        depth_variance(5.0).unwrap(),
        16.0 * depth_variance(10.0).unwrap(),
        max_relative = 1e-9
    );
    assert_eq!([0.01, 0.0, -3.0, f64::NAN, f64::INFINITY].map(depth_variance), [None; 5]);
    for right in [pixel, pixel + Vector2::x(), Vector2::repeat(f64::NAN)] {
        assert_eq!(triangulate([rig.left(), rig.right()], [pixel, right], 1.0), None);
    }
}

#[test]
fn a_faulty_calibration_is_explained() {
    let cause =
        |calibration: StereoCalibration| StereoRig::new(&calibration).unwrap_err().to_string();
    let ideal = |baseline| StereoCalibration::ideal(SIZE, 600.0, baseline);
    assert!(cause(ideal(-0.5)).contains("swapped"));
    assert!(cause(ideal(120.0)).contains("millimetres"));
    assert!(cause(ideal(0.0)).contains("stand apart"));
    assert!(cause(ideal(f64::NAN)).contains("not of a rectified"));
    let mut uneven = ideal(0.5);
    uneven.right.m23 += 4.0;
    assert!(cause(uneven).contains("cy is 149.5 on the left but 153.5"));
}

#[test]
fn a_calibration_for_another_image_size_is_noticed() {
    let half = ImageSize::new(320, 150);
    assert!(rig().check_size(half).unwrap_err().to_string().contains("is for 640x300"));
    let sizeless = StereoRig::new(&StereoCalibration {
        size: None,
        ..StereoCalibration::ideal(SIZE, 600.0, 0.5)
    })
    .unwrap();
    assert!(
        sizeless.check_size(ImageSize::new(630, 296)).is_ok() && sizeless.check_size(half).is_err()
    );
}

#[test]
fn a_cloud_holds_the_near_known_pixels_on_its_grid() {
    let map = street(&Plane::horizontal(-1.5), 50.0);
    let cloud = StereoCloud::new(&rig(), map.view(), 4, 15.0);
    assert!(cloud.points.len() > 3000);
    for (point, pixel) in cloud.points.iter().zip(&cloud.pixels) {
        assert!(point[0] <= 15.0 && (point[2] + 1.5).abs() < 0.05 && pixel[0] % 4 == 0);
        assert_relative_eq!(
            rig().left().project(Vector3::from(*point).cast()).unwrap(),
            Vector2::from(*pixel).cast(),
            epsilon = 1e-3
        );
    }
}

#[test]
fn a_mask_that_spills_onto_the_background_takes_the_dominant_depth() {
    let mut map = street(&Plane::horizontal(-1.5), 30.0);
    paint(&mut map, ImageBox::from_corner(305.0, 130.0, 30.0, 110.0), 30.0);
    paint(&mut map, ImageBox::from_corner(300.0, 200.0, 40.0, 15.0), 60.0);
    let mut locator = Locator::new(rig(), LocatorConfig::default()).unwrap();
    let mask = Mask::from_box(SIZE, &ImageBox::from_corner(297.0, 125.0, 46.0, 120.0));
    let found = locator.in_mask(map.view(), &mask, None).unwrap();
    assert_relative_eq!(found.center.position.xy(), Vector2::new(10.075, 0.0), epsilon = 0.02);
    assert!(found.disparities.contains(&30.0) && (0.4..0.7).contains(&found.support));
    assert_eq!(locator.in_mask(map.view(), &Mask::default(), None), None);
}

#[test]
fn a_box_that_is_mostly_wall_still_gives_the_person() {
    let ground = Plane::horizontal(-1.5);
    let mut map = street(&ground, 14.0);
    paint(&mut map, ImageBox::from_corner(310.0, 130.0, 20.0, 110.0), 30.0);
    let mut locator = Locator::new(rig(), LocatorConfig::default()).unwrap();
    let found = locator.in_box(
        map.view(),
        &ImageBox::from_corner(290.0, 130.0, 60.0, 110.0),
        Some(&ground),
    );
    assert_eq!(found.unwrap().disparity, 30.0);
    assert_eq!(
        locator.in_box(map.view(), &ImageBox::from_corner(10.0, 260.0, 60.0, 30.0), Some(&ground)),
        None
    );
}

#[test]
fn a_foot_point_is_under_the_body_and_comes_back_from_its_pixel() {
    let (rig, ground) = (rig(), Plane::horizontal(-1.5));
    let foot = FootPoint::under(&rig, &ground, Vector3::new(10.0, 1.0, -0.6)).unwrap();
    assert_relative_eq!(foot.left, Vector2::new(259.5, 239.5), epsilon = 1e-9);
    assert_relative_eq!(foot.right, Vector2::new(229.5, 239.5), epsilon = 1e-9);
    assert_relative_eq!(
        FootPoint::at_pixel(&rig, &ground, foot.left).unwrap().position,
        Vector3::new(10.0, 1.0, -1.5),
        epsilon = 1e-9
    );
    assert_eq!(FootPoint::at_pixel(&rig, &ground, Vector2::new(300.0, 100.0)), None);
}
