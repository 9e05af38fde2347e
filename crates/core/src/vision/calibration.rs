use nalgebra::{Matrix3, Matrix3x4};
use serde::{Deserialize, Serialize};

use crate::{Camera, ImageSize};

/// What a calibration file says of a stereo pair, unchecked and in the files' own axes:
/// x right, y down, z forward.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StereoCalibration {
    /// The projection matrix of the rectified left image (KITTI's `P2`).
    pub left: Matrix3x4<f64>,
    /// The projection matrix of the rectified right image (KITTI's `P3`).
    pub right: Matrix3x4<f64>,
    /// The size of the rectified images, if the file gives it.
    pub size: Option<ImageSize>,
    /// The left and right lenses, if the file describes the images before rectification.
    pub lenses: Option<[Lens; 2]>,
    /// From a LiDAR's axes to those that `left` and `right` take (KITTI's `R0_rect` times
    /// `Tr_velo_to_cam`), if the file gives it.
    pub lidar_to_camera: Option<Matrix3x4<f64>>,
}

impl StereoCalibration {
    /// A rectified pair with these projection matrices.
    pub fn new(left: Matrix3x4<f64>, right: Matrix3x4<f64>) -> Self {
        Self { left, right, size: None, lenses: None, lidar_to_camera: None }
    }

    /// Two like cameras with the principal point in the middle and a focal length in pixels.
    /// The left one is at the origin, the other `baseline` metres to its right.
    pub fn ideal(size: ImageSize, focal_length: f64, baseline: f64) -> Self {
        let [cx, cy] = [size.width, size.height].map(|length| (length as f64 - 1.0) / 2.0);
        let f = focal_length;
        let at = |x: f64| Matrix3x4::new(f, 0.0, cx, -f * x, 0.0, f, cy, 0.0, 0.0, 0.0, 1.0, 0.0);
        Self { size: Some(size), ..Self::new(at(0.0), at(baseline)) }
    }

    /// The rectified left camera.
    pub fn left_camera(&self) -> Camera {
        Camera::from_optical(&self.left)
    }

    /// The rectified right camera.
    pub fn right_camera(&self) -> Camera {
        Camera::from_optical(&self.right)
    }
}

/// One camera before rectification.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lens {
    /// The camera matrix (`K`).
    pub intrinsics: Matrix3<f64>,
    /// How the lens bends rays (`D`).
    pub distortion: Distortion,
    /// From this camera's axes to the rectified ones (`R`).
    pub rectification: Matrix3<f64>,
    /// The size of its images, if the file gives it.
    pub size: Option<ImageSize>,
}

/// A lens model, with its coefficients in OpenCV's order.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Distortion {
    /// k1, k2, p1, p2, k3, k4, k5, k6: ROS's `rational_polynomial`, or `plumb_bob` with the last
    /// three zero.
    RadialTangential([f64; 8]),
    /// k1 to k4 of the equidistant fisheye model.
    Fisheye([f64; 4]),
}
