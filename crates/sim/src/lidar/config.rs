use perception_core::{SettingError, check_range};
use serde::{Deserialize, Serialize};

use crate::{Mount, Sensor, WorldConfig};

/// Settings of a [`LidarSim`](crate::LidarSim).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LidarConfig {
    /// Decides the street, the traffic and the noise.
    pub seed: u64,
    /// Frames a second.
    pub rate: f64,
    /// The model of sensor.
    pub sensor: Sensor,
    /// The standard deviation of a range, in metres.
    pub range_noise: f32,
    /// The share of returns that are lost at random.
    pub dropout: f32,
    /// The share of frames that lose a sector of 5 to 40 degrees, as when packets go missing.
    pub lost_sectors: f32,
    /// Whether each beam also reports the solid surface behind leaves, glass or rain. Where there is
    /// none, the first return comes twice, as it does from real sensors.
    pub dual_returns: bool,
    /// Millimetres of rain an hour. It adds returns from drops nearby and shortens the reach.
    pub rain: f32,
    /// How far the pole rocks, in radians.
    pub sway: f64,
    /// Where the sensor is.
    pub mount: Mount,
    /// What it looks at.
    pub world: WorldConfig,
    /// What happens to it on the way.
    pub mishaps: Vec<Mishap>,
}

impl Default for LidarConfig {
    fn default() -> Self {
        Self {
            seed: 0,
            rate: 10.0,
            sensor: Sensor::default(),
            range_noise: 0.015,
            dropout: 0.01,
            lost_sectors: 0.0,
            dual_returns: false,
            rain: 0.0,
            sway: 0.0,
            mount: Mount::default(),
            world: WorldConfig::default(),
            mishaps: Vec::new(),
        }
    }
}

/// Something that happens to the sensor. Times are in seconds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
pub enum Mishap {
    /// It is knocked, and stays turned.
    Bump {
        /// When.
        time: f64,
        /// The roll, tilt and yaw that it gains, in radians.
        turn: [f64; 3],
    },
    /// It is covered: the beams concerned bring nothing back.
    Cover {
        /// When the cover goes on.
        from: f64,
        /// When it comes off.
        until: f64,
        /// The share of each line of beams that is covered, from the right.
        share: f64,
    },
}

impl LidarConfig {
    pub(super) fn check(&self) -> Result<(), SettingError> {
        check_range("rate", self.rate, 0.1..=1000.0)?;
        check_range("range_noise", self.range_noise, 0.0..=1.0)?;
        check_range("dropout", self.dropout, 0.0..=1.0)?;
        check_range("lost_sectors", self.lost_sectors, 0.0..=1.0)?;
        check_range("rain", self.rain, 0.0..=100.0)?;
        check_range("sway", self.sway, 0.0..=0.1)?;
        for mishap in &self.mishaps {
            match *mishap {
                Mishap::Bump { time, turn } => {
                    check_range("mishaps.bump.time", time, 0.0..=1e9)?;
                    turn.iter()
                        .try_for_each(|&by| check_range("mishaps.bump.turn", by, -3.2..=3.2))?;
                }
                Mishap::Cover { from, until, share } => {
                    check_range("mishaps.cover.from", from, 0.0..=1e9)?;
                    check_range("mishaps.cover.until", until, from..=f64::INFINITY)?;
                    check_range("mishaps.cover.share", share, 0.0..=1.0)?;
                }
            }
        }
        self.mount.check()
    }
}
