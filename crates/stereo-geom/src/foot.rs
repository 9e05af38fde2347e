use perception_core::Plane;
use perception_core::nalgebra::{Vector2, Vector3};

use crate::StereoRig;

/// A place on the ground, and where each image shows it. The pixels may lie outside the images.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FootPoint {
    /// The place.
    pub position: Vector3<f64>,
    /// Its pixel in the left image.
    pub left: Vector2<f64>,
    /// Its pixel in the right image.
    pub right: Vector2<f64>,
}

impl FootPoint {
    /// The place on `ground` under `position`, unless it is behind the cameras.
    /// It needs no view of the feet, so it holds for a person whose legs are hidden.
    pub fn under(rig: &StereoRig, ground: &Plane, position: Vector3<f64>) -> Option<Self> {
        let position = ground.project(position);
        Some(Self {
            position,
            left: rig.left().project(position)?,
            right: rig.right().project(position)?,
        })
    }

    /// The place on `ground` that a left `pixel` shows, unless it is above the horizon.
    pub fn at_pixel(rig: &StereoRig, ground: &Plane, pixel: Vector2<f64>) -> Option<Self> {
        Self::under(rig, ground, ground.intersect(rig.center(), rig.ray(pixel))?)
    }
}
