use perception_core::nalgebra::{Matrix3, Vector2, Vector3};
use perception_core::{Camera, ImageBox, ImageSize, StereoCalibration};
use serde::{Deserialize, Serialize};

use crate::Error;

/// Baselines outside this range, in metres, are taken for mistakes: most often millimetres.
const BASELINES: std::ops::RangeInclusive<f64> = 1e-3..=10.0;
/// Below this many pixels of parallax, a point is as good as infinitely far and has no position.
const MIN_PARALLAX: f64 = 0.25;
/// How many pixels two rectified cameras' focal lengths and principal rows may differ by.
const SAME_PIXELS: f64 = 0.5;

/// A position with its covariance, in metres: x forward, y left, z up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StereoPoint {
    /// Where it is.
    pub position: Vector3<f64>,
    /// How well that is known.
    pub covariance: Matrix3<f64>,
}

/// The standard deviations of a stereo measurement, in pixels.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct StereoNoise {
    /// Of the column and of the row.
    pub pixel: f64,
    /// Of the disparity.
    pub disparity: f64,
}

impl Default for StereoNoise {
    fn default() -> Self {
        Self { pixel: 1.0, disparity: 0.3 }
    }
}

/// A rectified pair of cameras: from pixels and disparities to positions, and back.
#[derive(Clone, Debug, PartialEq)]
pub struct StereoRig {
    left: Camera,
    right: Camera,
    size: Option<ImageSize>,
    principal_point: Vector2<f64>,
    focal_length: f64,
    baseline: f64,
    disparity_offset: f64,
    center: Vector3<f64>,
    /// From a homogeneous left pixel to its ray, scaled to a depth of one.
    rays: Matrix3<f64>,
}

impl StereoRig {
    /// The rig that a calibration describes, if it is a rectified pair with a plausible baseline.
    pub fn new(calibration: &StereoCalibration) -> Result<Self, Error> {
        let [left, right] = [calibration.left, calibration.right].map(|matrix| matrix / matrix.m33);
        let refuse = |cause: String| Err(Error::NotRectified(cause));
        for (side, matrix) in [("left", &left), ("right", &right)] {
            let is_turned = matrix.m21.abs() > SAME_PIXELS || matrix.m31.hypot(matrix.m32) > 1e-6;
            if !matrix.sum().is_finite() || matrix.m11 <= 0.0 || matrix.m22 <= 0.0 || is_turned {
                return refuse(format!(
                    "the {side} matrix does not start with a camera matrix [fx 0 cx; 0 fy cy; 0 0 1]"
                ));
            }
        }
        for (name, entry) in [("fx", (0, 0)), ("fy", (1, 1)), ("cy", (1, 2))] {
            if (left[entry] - right[entry]).abs() > SAME_PIXELS {
                return refuse(format!(
                    "{name} is {} on the left but {} on the right",
                    left[entry], right[entry]
                ));
            }
        }
        let cameras = [left, right].map(|matrix| Camera::from_optical(&matrix));
        let [Some(center), Some(right_center)] =
            cameras.map(|camera| camera.unproject(Vector2::zeros(), 0.0))
        else {
            return refuse("a projection matrix is singular".into());
        };
        let apart = right_center - center;
        if apart.xz().norm() > 0.1 * apart.y.abs() {
            return refuse(format!(
                "the right camera is {:.3} m ahead of the left one and {:.3} m above it",
                apart.x, apart.z
            ));
        }
        if !BASELINES.contains(&-apart.y) {
            return Err(Error::Baseline(0.0 - apart.y));
        }
        Ok(Self {
            left: cameras[0],
            right: cameras[1],
            size: calibration.size,
            principal_point: Vector2::new(left.m13, left.m23),
            focal_length: left.m11,
            baseline: -apart.y,
            disparity_offset: right.m13 - left.m13,
            center,
            rays: cameras[0].projection.fixed_columns::<3>(0).try_inverse().unwrap_or_default(),
        })
    }

    /// Refuses rectified images that the calibration cannot have been made for. If it gives no
    /// size, its principal point must lie in the middle two fifths of the images.
    pub fn check_size(&self, images: ImageSize) -> Result<(), Error> {
        let [x, y] = self.principal_point.into();
        let is_central = |at: f64, length: usize| (0.3..=0.7).contains(&(at / length as f64));
        match self.size {
            Some(calibration) if calibration != images => {
                Err(Error::OtherImageSize { images, calibration })
            }
            None if !is_central(x, images.width) || !is_central(y, images.height) => {
                Err(Error::OffCenter { images, x, y })
            }
            _ => Ok(()),
        }
    }

    /// The left camera, whose pixels a disparity map describes.
    pub fn left(&self) -> &Camera {
        &self.left
    }

    /// The right camera.
    pub fn right(&self) -> &Camera {
        &self.right
    }

    /// Where the left camera stands.
    pub fn center(&self) -> Vector3<f64> {
        self.center
    }

    /// The horizontal focal length, in pixels.
    pub fn focal_length(&self) -> f64 {
        self.focal_length
    }

    /// The distance between the cameras.
    pub fn baseline(&self) -> f64 {
        self.baseline
    }

    /// A disparity with the offset between the principal points put back: zero at infinity.
    #[inline]
    pub fn parallax(&self, disparity: f64) -> f64 {
        disparity + self.disparity_offset
    }

    /// The depth at `disparity`, unless that is unknown or leaves under a quarter pixel of parallax.
    #[inline]
    pub fn depth(&self, disparity: f64) -> Option<f64> {
        let parallax = self.parallax(disparity);
        (MIN_PARALLAX..f64::INFINITY)
            .contains(&parallax)
            .then(|| self.focal_length * self.baseline / parallax)
    }

    /// The disparity at `depth`.
    pub fn disparity(&self, depth: f64) -> f64 {
        self.focal_length * self.baseline / depth - self.disparity_offset
    }

    /// How many metres of depth one pixel of disparity is worth at `depth`.
    pub fn depth_resolution(&self, depth: f64) -> f64 {
        depth * depth / (self.focal_length * self.baseline)
    }

    /// The direction that a left `pixel` looks in, scaled to a depth of one.
    #[inline]
    pub fn ray(&self, pixel: Vector2<f64>) -> Vector3<f64> {
        self.rays * pixel.push(1.0)
    }

    /// The position that a left `pixel` shows at `disparity`, if it has a [`depth`](Self::depth).
    #[inline]
    pub fn position(&self, pixel: Vector2<f64>, disparity: f64) -> Option<Vector3<f64>> {
        Some(self.center + self.ray(pixel) * self.depth(disparity)?)
    }

    /// The [`position`](Self::position), with `noise` carried to a covariance to first order.
    pub fn triangulate(
        &self,
        pixel: Vector2<f64>,
        disparity: f64,
        noise: StereoNoise,
    ) -> Option<StereoPoint> {
        let depth = self.depth(disparity)?;
        let mut spread = self.rays * (depth * noise.pixel);
        spread.set_column(2, &(self.ray(pixel) * self.depth_resolution(depth) * noise.disparity));
        Some(StereoPoint {
            position: self.position(pixel, disparity)?,
            covariance: spread * spread.transpose(),
        })
    }

    /// Where the right image shows a box of the left one that lies at `disparity`.
    pub fn right_box(&self, left: &ImageBox, disparity: f64) -> ImageBox {
        ImageBox { left: left.left - disparity, right: left.right - disparity, ..*left }
    }
}
