use perception_core::{ImageSize, SettingError, check_range};
use serde::{Deserialize, Serialize};

use crate::{Mount, WorldConfig};

/// Settings of a [`StereoSim`](crate::StereoSim). The default cameras are KITTI's, on the verge.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct StereoConfig {
    /// Decides the street, the traffic and the noise.
    pub seed: u64,
    /// Pairs a second.
    pub rate: f64,
    /// The size of each image.
    pub size: ImageSize,
    /// The focal length in pixels.
    pub focal_length: f64,
    /// Metres from the left camera to the right one.
    pub baseline: f64,
    /// The standard deviation of a pixel's noise, in levels out of 255.
    pub noise: f32,
    /// Metres a second at which the rig moves along its heading, rocking a little as it goes.
    /// It steers around nothing.
    pub speed: f64,
    /// Where the left camera starts.
    pub mount: Mount,
    /// What it looks at.
    pub world: WorldConfig,
}

impl Default for StereoConfig {
    fn default() -> Self {
        Self {
            seed: 0,
            rate: 10.0,
            size: ImageSize::new(1242, 375),
            focal_length: 721.5,
            baseline: 0.54,
            noise: 2.0,
            speed: 0.0,
            mount: Mount { position: [10.0, -6.1], yaw: 0.25, ..Mount::at_height(1.75) },
            world: WorldConfig::default(),
        }
    }
}

impl StereoConfig {
    pub(super) fn check(&self) -> Result<(), SettingError> {
        check_range("rate", self.rate, 0.1..=1000.0)?;
        check_range("size.width", self.size.width, 16..=4096)?;
        check_range("size.height", self.size.height, 16..=4096)?;
        check_range("focal_length", self.focal_length, 10.0..=20_000.0)?;
        check_range("baseline", self.baseline, 0.01..=5.0)?;
        check_range("noise", self.noise, 0.0..=50.0)?;
        check_range("speed", self.speed, 0.0..=40.0)?;
        self.mount.check()
    }
}
