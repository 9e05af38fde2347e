use std::f32::consts::TAU;
use std::f64::consts::SQRT_2;

use serde::{Deserialize, Serialize};

use super::Beams;

/// A model of LiDAR. It looks along x, with z up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Sensor {
    /// The thesis's Luminar Hydra: 64 lines of 1,200 points over 120 by 30 degrees.
    #[default]
    Hydra,
    /// 16 beams from -15 to 15 degrees, 1,800 points a turn.
    Spinning16,
    /// 32 beams from -30.7 to 10.7 degrees, 1,800 points a turn.
    Spinning32,
    /// 64 beams from -24.8 to 2 degrees, 2,048 points a turn.
    Spinning64,
    /// 128 beams from -22.5 to 22.5 degrees, 1,024 points a turn.
    Spinning128,
    /// Two prisms that draw a rosette 70 degrees across and never repeat it; 24,000 points a frame.
    Rosette,
}

/// The lines of a sensor that scans in lines. Angles are in radians.
pub(crate) struct Raster {
    /// Ascending.
    pub elevations: Vec<f32>,
    pub columns: usize,
    /// The angle between columns.
    pub step: f32,
}

impl Sensor {
    /// Every model.
    pub const ALL: [Self; 6] = [
        Self::Hydra,
        Self::Spinning16,
        Self::Spinning32,
        Self::Spinning64,
        Self::Spinning128,
        Self::Rosette,
    ];

    /// The farthest that it sees, in metres.
    pub fn max_range(self) -> f32 {
        match self {
            Self::Hydra => 250.0,
            Self::Spinning16 | Self::Spinning32 => 100.0,
            Self::Spinning64 | Self::Spinning128 => 120.0,
            Self::Rosette => 150.0,
        }
    }

    /// Its lines; `None` for the rosette.
    pub(crate) fn raster(self) -> Option<Raster> {
        let (lines, low, high, columns, across): (u8, f32, f32, _, _) = match self {
            Self::Hydra => (64, -15.0, 15.0, 1200, TAU / 3.0),
            Self::Spinning16 => (16, -15.0, 15.0, 1800, TAU),
            Self::Spinning32 => (32, -30.67, 10.67, 1800, TAU),
            Self::Spinning64 => (64, -24.8, 2.0, 2048, TAU),
            Self::Spinning128 => (128, -22.5, 22.5, 1024, TAU),
            Self::Rosette => return None,
        };
        let elevation = |line| low + (high - low) * f32::from(line) / f32::from(lines - 1);
        let elevations = (0..lines).map(|line| elevation(line).to_radians()).collect();
        Some(Raster { elevations, columns, step: across / columns as f32 })
    }

    /// The beams of the sweep numbered `sweep`. Only the rosette's differ from sweep to sweep.
    pub(crate) fn beams(self, sweep: u64) -> Beams {
        match self.raster() {
            Some(Raster { elevations, columns, step }) => {
                let first = -step * (columns - 1) as f32 / 2.0;
                Beams::lines(&elevations, first, step, columns, || 0.0)
            }
            None => Beams::scattered(&rosette(sweep)),
        }
    }
}

/// Azimuth and elevation of each shot, deflected by two prisms whose speeds have an irrational ratio.
fn rosette(sweep: u64) -> Vec<(f32, f32)> {
    const SHOTS: u32 = 24_000;
    const DEFLECTION: f32 = 17.5 * TAU / 360.0;
    const TURNS_A_SWEEP: [f64; 2] = [43.0 * SQRT_2, -38.883_281_573];
    let start = TURNS_A_SWEEP.map(|turns| (turns * sweep as f64).fract() as f32);
    (0..SHOTS)
        .map(|shot| {
            let [a, b] = [0, 1].map(|prism| {
                let turns = TURNS_A_SWEEP[prism] as f32 * shot as f32 / SHOTS as f32;
                (TAU * (start[prism] + turns).fract()).sin_cos()
            });
            (DEFLECTION * (a.1 + b.1), DEFLECTION * (a.0 + b.0))
        })
        .collect()
}
