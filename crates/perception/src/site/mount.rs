use std::f64::consts::TAU;

use perception_core::nalgebra::UnitQuaternion;
use perception_core::{Pose, SettingError, Track, check_range};
use serde::{Deserialize, Serialize};

/// Where a sensor is fixed on a site. The turns are in radians: roll, then pitch, then yaw, each
/// about the site's axes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Mount {
    /// The sensor's place, in metres.
    pub position: [f64; 3],
    /// The turn about x.
    pub roll: f64,
    /// The turn about y: how far the sensor's x axis points down.
    pub pitch: f64,
    /// The turn about z: the sensor's heading, anticlockwise from the site's x axis.
    pub yaw: f64,
}

impl Mount {
    /// Checks the settings, and gives the transform from the sensor's axes to the site's.
    pub fn pose(&self) -> Result<Pose, SettingError> {
        self.position.iter().try_for_each(|&at| check_range("mount.position", at, -1e9..=1e9))?;
        for (field, angle) in
            [("mount.roll", self.roll), ("mount.pitch", self.pitch), ("mount.yaw", self.yaw)]
        {
            if !(-TAU..=TAU).contains(&angle) {
                return Err(SettingError::new(field, angle, "in radians, within one turn"));
            }
        }
        Ok(Pose::from_parts(
            self.position.into(),
            UnitQuaternion::from_euler_angles(self.roll, self.pitch, self.yaw),
        ))
    }
}

/// Takes `track` into the axes that `pose` leads to.
pub(crate) fn carry(track: &mut Track, pose: &Pose) {
    let turn = pose.rotation.to_rotation_matrix();
    track.shape = track.shape.transformed(pose);
    track.came_from = track.came_from.map(|place| pose.transform_point(&place.into()).coords);
    track.velocity = turn * track.velocity;
    for covariance in [&mut track.position_covariance, &mut track.velocity_covariance] {
        *covariance = turn * *covariance * turn.transpose();
    }
}
