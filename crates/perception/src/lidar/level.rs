//! The stages work with z up, which a sensor on a pole seldom has.

use pc_filter::{GroundConfig, GroundFilter};
use perception_core::nalgebra::{UnitQuaternion, Vector3};
use perception_core::{Plane, Point, Pose, Scan};

/// The ground is looked for in about this many points of the first scan.
const SAMPLES: usize = 4000;
/// It is believed if this share of them lie within `FLATNESS` metres of one plane, well below the sensor.
const GROUND_SHARE: f64 = 0.2;
const FLATNESS: f64 = 0.08;
const LOWEST_MOUNT: f64 = 0.3;
/// Less tilt than this does no harm, and more is likely a wall.
const TILTS: std::ops::Range<f64> = 4f64.to_radians()..50f64.to_radians();

/// Turns scans upright, by the mount if one is given and else by the ground in the first scan.
#[derive(Clone, Debug)]
pub(super) struct Level {
    mount: Option<Pose>,
    /// From the sensor's axes to upright ones; `None` until a scan with points has come.
    pub turn: Option<UnitQuaternion<f64>>,
    points: Vec<Point>,
}

impl Level {
    pub fn new(mount: Option<Pose>) -> Self {
        Self { mount, turn: mount.map(|mount| mount.rotation), points: Vec::new() }
    }

    /// Whether a state saved with `turn` suits the mount.
    pub fn suits(&self, turn: Option<UnitQuaternion<f64>>) -> bool {
        self.mount.is_none() || turn == self.turn
    }

    /// The scan in upright axes.
    pub fn apply<'a>(&'a mut self, scan: Scan<'a>) -> Scan<'a> {
        if self.turn.is_none() && !scan.points.is_empty() {
            self.turn = Some(turn_of_ground(scan.points).unwrap_or_default());
        }
        let Some(turn) = self.turn.filter(|turn| *turn != UnitQuaternion::identity()) else {
            return scan;
        };
        let turn = turn.cast::<f32>().to_rotation_matrix();
        self.points.clear();
        self.points
            .extend(scan.points.iter().map(|&point| Point::from(turn * Vector3::from(point))));
        Scan { points: &self.points, ..scan }
    }

    /// From upright axes at the sensor to the site's, or without a mount to the recording's, in which
    /// the sensor is at `origin`.
    pub fn to_output(&self, origin: Vector3<f64>) -> Pose {
        match self.mount {
            Some(mount) => mount.transform_point(&origin.into()).into(),
            None => Pose::from_parts(origin.into(), self.turn.unwrap_or_default().inverse()),
        }
    }

    /// The latest `scan` in the axes of the output.
    pub fn as_output<'a>(&'a self, scan: Scan<'a>) -> Scan<'a> {
        let is_turned =
            self.mount.is_some_and(|mount| mount.rotation != UnitQuaternion::identity());
        if is_turned { Scan { points: &self.points, ..scan } } else { scan }
    }
}

fn turn_of_ground(points: &[Point]) -> Option<UnitQuaternion<f64>> {
    let samples: Vec<Point> =
        points.iter().copied().step_by(points.len().div_ceil(SAMPLES)).collect();
    let is_ground = GroundFilter::new(GroundConfig::default()).ok()?.is_ground(&samples).ok()?;
    let ground = samples.iter().zip(is_ground).filter(|(_, is_ground)| *is_ground);
    let ground: Vec<Vector3<f64>> = ground.map(|(point, _)| Vector3::from(*point).cast()).collect();
    // Near points count for more: they are the surest to be ground.
    let plane =
        Plane::fit(ground.iter().map(|point| (*point, 1.0 / (1.0 + point.norm_squared()))))?;
    let flat = ground.iter().filter(|point| plane.height_of(**point).abs() <= FLATNESS).count();
    let is_believed =
        flat as f64 >= GROUND_SHARE * samples.len() as f64 && plane.offset >= LOWEST_MOUNT;
    UnitQuaternion::rotation_between(&plane.normal, &Vector3::z())
        .filter(|_| is_believed && TILTS.contains(&plane.tilt()))
}
