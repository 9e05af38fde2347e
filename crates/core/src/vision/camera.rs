use nalgebra::{Matrix3, Matrix3x4, Vector2, Vector3};
use serde::{Deserialize, Serialize};

use crate::{Box3, ImageBox, Pose};

/// Boxes are cut off this many metres before the lens, where their image would grow without bound.
const NEAR: f64 = 0.1;

/// A pinhole camera without distortion. It takes positions in the workspace's axes, z up: made
/// from a calibration, x is forward and y is left of the calibration's reference camera.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Camera {
    /// From a homogeneous position to a homogeneous pixel whose last entry is the depth.
    pub projection: Matrix3x4<f64>,
}

impl Camera {
    /// Turns (forward, left, up) into the (right, down, forward) of calibration files.
    /// Its transpose turns them back.
    pub const TO_OPTICAL: Matrix3<f64> =
        Matrix3::new(0.0, -1.0, 0.0, 0.0, 0.0, -1.0, 1.0, 0.0, 0.0);

    /// The camera with a projection matrix as calibration files give it, such as KITTI's `P2`.
    pub fn from_optical(projection: &Matrix3x4<f64>) -> Self {
        Self { projection: projection * Self::TO_OPTICAL.to_homogeneous() }
    }

    /// The same camera taking world positions, once its rig stands at `pose`.
    pub fn placed(&self, pose: &Pose) -> Self {
        Self { projection: self.projection * pose.inverse().to_homogeneous() }
    }

    /// How far `position` lies ahead along the optical axis; negative behind the camera.
    pub fn depth(&self, position: Vector3<f64>) -> f64 {
        (self.projection * position.push(1.0)).z
    }

    /// The pixel that shows `position`, which may lie outside the image; `None` behind the camera.
    pub fn project(&self, position: Vector3<f64>) -> Option<Vector2<f64>> {
        let pixel = self.projection * position.push(1.0);
        (pixel.z > 0.0).then(|| pixel.xy() / pixel.z)
    }

    /// The position that `pixel` shows at `depth`; depth zero gives the centre of projection.
    /// `None` if the matrix is singular.
    pub fn unproject(&self, pixel: Vector2<f64>, depth: f64) -> Option<Vector3<f64>> {
        let inverse = self.projection.fixed_columns::<3>(0).try_inverse()?;
        Some(inverse * (pixel.push(1.0) * depth - self.projection.column(3)))
    }

    /// The outline of the part of `shape` that is ahead of the camera, if any is.
    /// It is not cut to the image: intersect it with [`ImageSize::bounds`](crate::ImageSize::bounds).
    pub fn project_box(&self, shape: &Box3) -> Option<ImageBox> {
        let corners = shape.corners().map(|corner| self.projection * corner.push(1.0));
        let edges = (0..4).flat_map(|i| [(i, (i + 1) % 4), (i + 4, (i + 1) % 4 + 4), (i, i + 4)]);
        let cuts = edges
            .map(|(from, to)| (corners[from], corners[to]))
            .filter(|(from, to)| (from.z < NEAR) != (to.z < NEAR))
            .map(|(from, to)| from.lerp(&to, (NEAR - from.z) / (to.z - from.z)));
        let (min, max) = (corners.into_iter().filter(|corner| corner.z >= NEAR).chain(cuts))
            .map(|point| (point.xy() / point.z, point.xy() / point.z))
            .reduce(|(min, max), (pixel, _)| (min.inf(&pixel), max.sup(&pixel)))?;
        Some(ImageBox { left: min.x, top: min.y, right: max.x, bottom: max.y })
    }
}
