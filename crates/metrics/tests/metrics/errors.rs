//! Errors of positions and of pixels.

use approx::assert_abs_diff_eq;
use perception_metrics::{MetricError, PixelError, Tolerance, TrajectoryError};

#[test]
fn the_offset_is_on_the_ground_and_the_mae_in_space() {
    let mut errors = TrajectoryError::default();
    errors.push([1.0, 1.0, 1.0], [4.0, 5.0, 13.0]).unwrap();
    errors.push([0.0; 3], [-3.0, 0.0, 0.0]).unwrap();
    assert!(errors.push([0.0; 3], [f64::NAN; 3]).is_err());
    assert_eq!((errors.mean_offset(), errors.mae()), (4.0, 8.0));
    assert_eq!((errors.bias().x, errors.mae_per_axis().x), (0.0, 3.0));
    assert_abs_diff_eq!(errors.rmse_per_axis().y, 8.0_f64.sqrt());
}

#[test]
fn a_kitti_outlier_is_off_by_both_three_pixels_and_five_percent() {
    let mut errors = PixelError::new(Tolerance::KITTI);
    let truth = [100.0, 10.0, 10.0, 10.0, f32::NAN];
    errors.push_disparity(truth, [Some(104.0), Some(14.0), Some(11.0), None, Some(5.0)]).unwrap();
    assert_eq!(
        [errors.density(), errors.bad_or_missing_share(), errors.mean_error()],
        [0.75, 0.5, 3.0]
    );
    assert_abs_diff_eq!(errors.bad_share(), 1.0 / 3.0);
}

#[test]
fn flow_is_judged_by_its_end_point_and_maps_of_two_sizes_add_nothing() {
    let mut errors = PixelError::new(Tolerance::pixels(1.0));
    errors.push_flow([[1.0, 1.0]], [[4.0, 5.0]]).unwrap();
    let refused = errors.push_flow([[0.0; 2]; 3], [[0.0; 2]]);
    assert_eq!(refused, Err(MetricError::LengthMismatch { truth: 3, results: 1 }));
    assert_eq!([errors.mean_error(), errors.rmse(), errors.bad_share()], [5.0, 5.0, 1.0]);
}
