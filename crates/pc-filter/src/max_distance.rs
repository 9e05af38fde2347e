use perception_core::{
    Filter, Health, Prediction, Scan, SettingError, Snapshot, SnapshotError, StageError,
    TooManyPoints, check_range,
};
use serde::{Deserialize, Serialize};

use crate::directions::{Directions, Rays};

const SNAPSHOT: &str = "max-distance background 1";

/// Settings of [`MaxDistanceFilter`]. The defaults are the thesis's, for its Luminar Hydra.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct MaxDistanceConfig {
    /// How many of the first frames make the background. Nothing should move in them.
    pub calibration_frames: usize,
    /// How far in front of the background a point must be, in metres.
    pub margin: f32,
    /// A cell's width, in radians.
    pub azimuth_step: f32,
    /// A cell's height, in radians. Rows of this height stand in for the thesis's ring numbers.
    pub elevation_step: f32,
    /// Whether each cell takes the farthest range of the 3x3 around it. That fills holes, but
    /// makes false foreground along depth edges.
    pub max_pooling: bool,
}

impl Default for MaxDistanceConfig {
    fn default() -> Self {
        Self {
            calibration_frames: 50,
            margin: 0.2,
            azimuth_step: 0.1f32.to_radians(),
            elevation_step: (30.0f32 / 64.0).to_radians(),
            max_pooling: true,
        }
    }
}

/// The fixed background of Bernståhle and Lind (2022, section 4.3.1): the nearest range seen in each
/// direction during the first frames. Whatever is nearer than that afterwards is foreground, and so
/// is a return from a direction that had none.
#[derive(Clone, Debug)]
pub struct MaxDistanceFilter {
    config: MaxDistanceConfig,
    directions: Directions,
    background: Vec<f32>,
    frames_left: usize,
    rays: Rays,
}

impl MaxDistanceFilter {
    /// Checks the settings.
    pub fn new(config: MaxDistanceConfig) -> Result<Self, SettingError> {
        check_range("calibration_frames", config.calibration_frames, 1..=1_000_000)?;
        check_range("margin", config.margin, 0.0..=100.0)?;
        check_range("azimuth_step", config.azimuth_step, 0.0005..=0.5)?;
        check_range("elevation_step", config.elevation_step, 0.0005..=0.5)?;
        let directions = Directions::new(config.azimuth_step, config.elevation_step);
        Ok(Self {
            config,
            directions,
            background: vec![f32::INFINITY; directions.len()],
            frames_left: config.calibration_frames,
            rays: Rays::default(),
        })
    }

    fn calibrate(&mut self) {
        for (&cell, &range) in self.rays.cells.iter().zip(&self.rays.ranges) {
            if range > 0.0 {
                self.background[cell as usize] = self.background[cell as usize].min(range);
            }
        }
        self.frames_left -= 1;
        if self.frames_left == 0 && self.config.max_pooling {
            let farthest_around = |cell| {
                let ranges =
                    self.directions.around(cell).map(|cell| self.background[cell as usize]);
                ranges.filter(|range| range.is_finite()).reduce(f32::max).unwrap_or(f32::INFINITY)
            };
            self.background = (0..self.directions.len() as u32).map(farthest_around).collect();
        }
    }
}

impl Filter for MaxDistanceFilter {
    fn filter(&mut self, scan: &Scan, _: &[Prediction]) -> Result<Vec<u32>, StageError> {
        TooManyPoints::check(scan.points)?;
        self.directions.locate(scan.points, &mut self.rays);
        if self.frames_left > 0 {
            self.calibrate();
            return Ok(Vec::new());
        }
        let rays = (0..).zip(self.rays.cells.iter().zip(&self.rays.ranges));
        let in_front = rays.filter(|&(_, (&cell, &range))| {
            range > 0.0 && range + self.config.margin < self.background[cell as usize]
        });
        Ok(in_front.map(|(index, _)| index).collect())
    }

    fn health(&self) -> Health {
        if self.frames_left > 0 { Health::Learning } else { Health::Ready }
    }

    fn snapshot(&self) -> Result<Snapshot, StageError> {
        Ok(Snapshot::new(SNAPSHOT, &(self.frames_left, &self.background))?)
    }

    fn resume(&mut self, snapshot: &Snapshot) -> Result<(), StageError> {
        let (frames_left, background): (usize, Vec<f32>) = snapshot.open(SNAPSHOT)?;
        if background.len() != self.background.len() {
            return Err(
                SnapshotError::Damaged("its cells are not those of the settings".into()).into()
            );
        }
        (self.frames_left, self.background) = (frames_left, background);
        Ok(())
    }
}
