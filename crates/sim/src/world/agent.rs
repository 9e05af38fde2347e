use std::f64::consts::{PI, TAU};

use super::layout::Vec2;
use crate::bodies::{Body, Gait, Posture};
use crate::geometry::{Vec3, bounds};

/// How fast somebody turns on the spot, in radians a second.
const TURN_RATE: f64 = 4.0;

/// A body that is somewhere in the world.
#[derive(Clone, Debug)]
pub(super) struct Agent {
    pub id: u64,
    pub body: Body,
    /// The box that holds the body all through its stride, and that box's middle in the body's axes.
    pub size: Vec3,
    pub middle: Vec3,
    /// Of the box's middle.
    pub position: Vec2,
    pub velocity: Vec2,
    pub yaw: f64,
    pub travelled: f64,
}

impl Agent {
    pub fn new(id: u64, body: Body) -> Self {
        let mut solids = Vec::new();
        for step in 0..6 {
            let gait =
                Gait { travelled: 0.25 * f64::from(step), speed: 1.3, posture: Posture::Upright };
            body.draw(gait, &mut solids);
        }
        let (mut low, high) = bounds(&solids);
        low.z = 0.0;
        let (position, velocity) = (Vec2::zeros(), Vec2::zeros());
        let (size, middle) = (high - low, (low + high) / 2.0);
        Self { id, body, size, middle, position, velocity, yaw: 0.0, travelled: 0.0 }
    }

    /// Moves to `position` in `seconds`, turning towards where it goes.
    pub fn step_to(&mut self, position: Vec2, seconds: f64) {
        let step = position - self.position;
        (self.position, self.velocity) = (position, step / seconds);
        self.travelled += step.norm();
        if self.velocity.norm() > 0.01 {
            let turn = (step.y.atan2(step.x) - self.yaw + PI).rem_euclid(TAU) - PI;
            self.yaw += turn.clamp(-TURN_RATE * seconds, TURN_RATE * seconds);
        }
    }

    pub fn gait(&self) -> Gait {
        Gait {
            travelled: self.travelled,
            speed: self.velocity.norm() as f32,
            posture: Posture::Upright,
        }
    }
}
