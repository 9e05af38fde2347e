//! Which tracks a nearer one may hide in part from the sensor.

use std::f64::consts::TAU;

use perception_core::Box3;

use super::state::SAME_SIZE;

/// The directions around the sensor, each a fifth of a degree or so.
const BEARINGS: i64 = 2048;

/// The range of the nearest box in each direction.
pub(super) struct Shadows(Vec<f64>);

impl Shadows {
    pub fn cast_by(shapes: impl Iterator<Item = Box3>) -> Self {
        let mut nearest = vec![f64::INFINITY; BEARINGS as usize];
        for shape in shapes {
            let range = shape.center.xy().norm();
            bearings(&shape).for_each(|bearing| nearest[bearing] = nearest[bearing].min(range));
        }
        Self(nearest)
    }

    pub fn touch(&self, shape: &Box3) -> bool {
        let range = shape.center.xy().norm();
        bearings(shape).any(|bearing| self.0[bearing] < range)
    }
}

/// The directions that `shape` spans.
fn bearings(shape: &Box3) -> impl Iterator<Item = usize> + use<> {
    let middle = shape.center.y.atan2(shape.center.x);
    let (sin, cos) = (shape.yaw - middle).sin_cos();
    let half_width = (shape.size.x * sin.abs() + shape.size.y * cos.abs()) / 2.0;
    let half = (half_width + SAME_SIZE).atan2(shape.center.xy().norm());
    let step = |angle: f64| (angle * BEARINGS as f64 / TAU).round() as i64;
    (step(middle - half)..=step(middle + half)).map(|step| step.rem_euclid(BEARINGS) as usize)
}
