use nalgebra::{Matrix3, Matrix3x4, Rotation3, UnitQuaternion, Vector3};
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
        let middle = [size.width, size.height].map(|length| (length as f64 - 1.0) / 2.0);
        Self { size: Some(size), ..Self::side_by_side(focal_length, middle, baseline) }
    }

    /// The rectification of two lenses whose axes are related by `right = rotation * left +
    /// translation`, as OpenCV's `stereoCalibrate` has it. Each camera is turned half the way
    /// (Bouguet's method), which replaces the lenses' own `rectification`. `None` without a baseline.
    pub fn from_extrinsics(
        mut lenses: [Lens; 2],
        rotation: &Rotation3<f64>,
        translation: Vector3<f64>,
    ) -> Option<Self> {
        let half = UnitQuaternion::from_rotation_matrix(rotation).powf(0.5);
        let right_center = -(half.inverse() * translation);
        let baseline = right_center.try_normalize(0.0)?.x.signum() * translation.norm();
        let level = UnitQuaternion::rotation_between(&right_center, &(Vector3::x() * baseline))?;
        for (lens, turn) in lenses.iter_mut().zip([half, half.inverse()]) {
            lens.rectification = (level * turn).to_rotation_matrix().into_inner();
        }
        // The principal point is put where it keeps the views, on average, where they were.
        let mean = (lenses[0].intrinsics + lenses[1].intrinsics) / 2.0;
        let axis = (lenses[0].rectification + lenses[1].rectification) * Vector3::z();
        let f = mean.m22;
        let (cx, cy) = (mean.m13 - f * axis.x / axis.z, mean.m23 - f * axis.y / axis.z);
        let pair = Self::side_by_side(f, [cx, cy], baseline);
        Some(Self { size: lenses[0].size, lenses: Some(lenses), ..pair })
    }

    fn side_by_side(f: f64, [cx, cy]: [f64; 2], baseline: f64) -> Self {
        let at = |x: f64| Matrix3x4::new(f, 0.0, cx, -f * x, 0.0, f, cy, 0.0, 0.0, 0.0, 1.0, 0.0);
        Self::new(at(0.0), at(baseline))
    }

    /// The rectified left camera.
    pub fn left_camera(&self) -> Camera {
        Camera::from_optical(&self.left)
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
