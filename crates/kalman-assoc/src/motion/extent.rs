//! The size and heading of a 3D track, which follow the detections outside the Kalman filter.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use nalgebra::Vector3;
use perception_core::Box3;
use serde::{Deserialize, Serialize};

use crate::BoxMotion;

/// In smoothing, the weight of a frame's own size against that of the frames after it.
const OWN_SIZE_SHARE: f64 = 0.1;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Extent {
    pub size: Vector3<f64>,
    pub yaw: f64,
    /// Detections that faced this way, less those that faced the other.
    majority: u32,
}

impl Extent {
    pub fn new(shape: &Box3) -> Self {
        Self { size: shape.size, yaw: wrapped(shape.yaw, TAU), majority: 1 }
    }

    /// Moves towards `seen`, the track's `hits`th detection, which came `seconds` after the one before.
    #[inline]
    pub fn follow(&mut self, seen: &Box3, hits: u32, seconds: f64, motion: &BoxMotion) {
        self.vote(seen.yaw);
        // A plain mean at first, so that the first detection counts for no more than the others.
        let gain = |time: f64| (seconds / (seconds + time)).max(1.0 / f64::from(hits));
        self.size += gain(motion.size_time) * (seen.size - self.size);
        self.turn_towards(seen.yaw, gain(motion.turn_time));
    }

    /// Takes the front and most of the size from `next`, which has seen more of the object, and meets its heading halfway.
    pub fn smooth(&mut self, next: &Self) {
        let own = std::mem::replace(self, *next);
        self.turn_towards(own.yaw, 0.5);
        self.size += OWN_SIZE_SHARE * (own.size - self.size);
    }

    /// Turns `share` of the way to `yaw` or to its opposite, whichever is nearer.
    fn turn_towards(&mut self, yaw: f64, share: f64) {
        self.yaw = wrapped(self.yaw + share * wrapped(yaw - self.yaw, PI), TAU);
    }

    /// Detectors often give a box back to front, so the majority decides which end is the front.
    fn vote(&mut self, yaw: f64) {
        if wrapped(yaw - self.yaw, TAU).abs() <= FRAC_PI_2 {
            self.majority = self.majority.saturating_add(1);
        } else if self.majority > 0 {
            self.majority -= 1;
        } else {
            (self.yaw, self.majority) = (self.yaw + PI, 1);
        }
    }
}

/// `angle` less the nearest multiple of `period`.
#[inline]
fn wrapped(angle: f64, period: f64) -> f64 {
    if angle.abs() <= period / 2.0 { angle } else { angle - period * (angle / period).round() }
}
