//! The box around a cluster.

use std::f64::consts::FRAC_PI_2;

use perception_core::nalgebra::Vector2;
use perception_core::{Box3, Point};

use super::guide::Guide;
use crate::box_fit::{enclose, fit_members};

/// A side at least this long, in metres, shows which way its object is turned.
const TELLING_SIDE: f64 = 1.3;
/// A fitted heading further than this from the expected one is a bad fit, in radians.
const LARGEST_TURN: f64 = 0.35;
/// Unless its footprint is less than this share of the expected one.
const CLEARLY_TIGHTER: f64 = 0.7;

/// The box around some points, turned as their sides show or else as `guide` is.
pub(super) fn outline(points: &[Point], members: &[u32], guide: Option<&Guide>) -> Option<Box3> {
    let fitted = || fit_members(points, members);
    let Some(heading) = guide.map(Guide::heading) else { return fitted() };
    let expected = enclose(positions(points, members), heading)?;
    if expected.size.xy().max() < TELLING_SIDE {
        return Some(expected);
    }
    let turn = |shape: &Box3| {
        ((shape.yaw - heading + FRAC_PI_2 / 2.0).rem_euclid(FRAC_PI_2) - FRAC_PI_2 / 2.0).abs()
    };
    let is_sure = guide.is_some_and(|guide| guide.confirmed);
    let is_tighter =
        |shape: &Box3| shape.size.xy().product() < CLEARLY_TIGHTER * expected.size.xy().product();
    fitted()
        .filter(|shape| !is_sure || turn(shape) <= LARGEST_TURN || is_tighter(shape))
        .or(Some(expected))
}

pub(super) fn positions<'a>(
    points: &'a [Point],
    members: &'a [u32],
) -> impl Iterator<Item = Point> + 'a {
    members.iter().map(|&index| points[index as usize])
}

/// The longer of a box's two level axes.
pub(super) struct LongAxis {
    pub length: f64,
    pub direction: Vector2<f64>,
    start: Vector2<f64>,
}

impl LongAxis {
    pub fn of(shape: &Box3) -> Self {
        let long = usize::from(shape.size.y > shape.size.x);
        let (sin, cos) = (shape.yaw + long as f64 * FRAC_PI_2).sin_cos();
        let (length, direction) = (shape.size[long], Vector2::new(cos, sin));
        Self { length, direction, start: shape.center.xy() - direction * length / 2.0 }
    }

    /// How far from the box's one end `point` lies.
    #[inline]
    pub fn along(&self, [x, y, _]: Point) -> f64 {
        (Vector2::new(x, y).cast() - self.start).dot(&self.direction)
    }
}
