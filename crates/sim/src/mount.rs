use std::f64::consts::{FRAC_PI_2, TAU};

use perception_core::nalgebra::UnitQuaternion;
use perception_core::{Pose, SettingError, check_range};
use serde::{Deserialize, Serialize};

use crate::world::{EXTENT, World};

/// Where a sensor is fixed. By default it is on the verge, level, looking towards the crossing.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Mount {
    /// x and y in the world.
    pub position: [f64; 2],
    /// Metres above the road.
    pub height: f64,
    /// The heading in radians, anticlockwise from the x axis.
    pub yaw: f64,
    /// How far it looks down, in radians.
    pub tilt: f64,
    /// The turn about its own line of sight, in radians.
    pub roll: f64,
}

impl Default for Mount {
    fn default() -> Self {
        Self { position: [0.0, -6.1], yaw: 0.45, ..Self::at_height(3.0) }
    }
}

impl Mount {
    /// Level, above the origin and looking along x, so that the sensor's x and y are the world's.
    pub fn at_height(height: f64) -> Self {
        Self { position: [0.0; 2], height, yaw: 0.0, tilt: 0.0, roll: 0.0 }
    }

    pub(crate) fn check(&self) -> Result<(), SettingError> {
        self.position
            .iter()
            .try_for_each(|&at| check_range("mount.position", at, -EXTENT..=EXTENT))?;
        check_range("mount.height", self.height, 0.2..=100.0)?;
        check_range("mount.yaw", self.yaw, -TAU..=TAU)?;
        check_range("mount.tilt", self.tilt, -FRAC_PI_2..=FRAC_PI_2)?;
        check_range("mount.roll", self.roll, -TAU..=TAU)
    }

    pub(crate) fn pose(&self, world: &World) -> Pose {
        let attitude = UnitQuaternion::from_euler_angles(self.roll, self.tilt, self.yaw);
        Pose::from_parts(world.above(self.position.into(), self.height).into(), attitude)
    }
}
