//! Convex solids and the rays that meet them.

mod hits;
mod solid;
mod span;
mod surface;

pub(crate) use hits::{Directions, Hits, NOTHING, Porosity};
use perception_core::nalgebra::{Matrix3, Rotation3, Vector3};
pub(crate) use solid::{Form, Solid, bounds};
pub(crate) use surface::{Colour, Finish, Surface};

pub(crate) type Vec3 = Vector3<f32>;

pub(crate) const fn xyz(x: f32, y: f32, z: f32) -> Vec3 {
    Vec3::new(x, y, z)
}

/// A linear map followed by a shift.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Affine {
    pub linear: Matrix3<f32>,
    pub shift: Vec3,
}

impl Affine {
    /// Turns by `yaw` about the z axis, then moves to `position`.
    pub fn at(position: Vec3, yaw: f32) -> Self {
        Self { linear: Rotation3::from_axis_angle(&Vec3::z_axis(), yaw).into(), shift: position }
    }

    pub fn apply(&self, point: Vec3) -> Vec3 {
        self.linear * point + self.shift
    }

    /// The map that applies `first` and then this one.
    pub fn after(&self, first: &Self) -> Self {
        Self { linear: self.linear * first.linear, shift: self.apply(first.shift) }
    }
}

#[cfg(test)]
mod tests;
