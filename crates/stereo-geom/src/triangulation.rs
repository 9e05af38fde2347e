use perception_core::Camera;
use perception_core::nalgebra::{Matrix3, Matrix6x4, Vector2};

use crate::StereoPoint;

/// Intersects the rays of one pixel in each of two cameras, rectified or not, by singular value
/// decomposition. `pixel_noise` is the standard deviation of each of the four coordinates.
/// `None` if the rays are parallel or meet behind a camera.
///
/// Each camera gives the three equations `x × P X = 0` (Förstner and Wrobel 2016). They are set up
/// with unit rays and with the baseline as the unit of length, so that neither the size of a pixel
/// nor a distant origin sways the result.
pub fn triangulate(
    cameras: [&Camera; 2],
    pixels: [Vector2<f64>; 2],
    pixel_noise: f64,
) -> Option<StereoPoint> {
    let origin = cameras[0].unproject(pixels[0], 0.0)?;
    let baseline = (cameras[1].unproject(pixels[1], 0.0)? - origin).norm();
    let mut equations = Matrix6x4::zeros();
    for (side, (camera, pixel)) in cameras.into_iter().zip(pixels).enumerate() {
        let center = camera.unproject(pixel, 0.0)?;
        let axiator = (camera.unproject(pixel, 1.0)? - center).normalize().cross_matrix();
        equations.fixed_view_mut::<3, 3>(3 * side, 0).copy_from(&axiator);
        equations
            .fixed_view_mut::<3, 1>(3 * side, 3)
            .copy_from(&(axiator * (origin - center) / baseline));
    }
    if !equations.sum().is_finite() {
        return None;
    }
    let solution = equations.try_svd(false, true, f64::EPSILON, 200)?.v_t?.row(3).transpose();
    if solution.w.abs() < 1e-9 {
        return None;
    }
    let position = origin + solution.xyz() * (baseline / solution.w);

    let mut information = Matrix3::zeros();
    for camera in cameras {
        let matrix = camera.projection.fixed_columns::<3>(0);
        let jacobian = (matrix.fixed_rows::<2>(0) - camera.project(position)? * matrix.row(2))
            / camera.depth(position);
        information += jacobian.transpose() * jacobian;
    }
    Some(StereoPoint {
        position,
        covariance: information.cholesky()?.inverse() * pixel_noise.powi(2),
    })
}
