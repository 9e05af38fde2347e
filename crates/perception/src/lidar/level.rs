//! The stages work with z up, which a sensor on a pole seldom has.

use pc_filter::{GroundConfig, GroundFilter, Landmarks};
use perception_core::nalgebra::{UnitQuaternion, Vector3};
use perception_core::{EventKind, Health, Plane, Point, Pose, Scan};
use serde::{Deserialize, Serialize};

/// The ground is looked for in about this many points of the first scan.
const SAMPLES: usize = 4000;
/// It is believed if this share of them lie within `FLATNESS` metres of one plane, well below the sensor.
const GROUND_SHARE: f64 = 0.2;
const FLATNESS: f64 = 0.08;
const LOWEST_MOUNT: f64 = 0.3;
/// Less tilt than this does no harm, and more is likely a wall.
const TILTS: std::ops::Range<f64> = 4f64.to_radians()..50f64.to_radians();

/// Turns scans upright, by the mount if one is given and else by the ground in the first scan, and
/// turns them back to where the sensor pointed if it is knocked.
#[derive(Clone, Debug)]
pub(super) struct Level {
    mount: Option<Pose>,
    pub attitude: Attitude,
    upright: Vec<Point>,
    /// The scan in the recording's first axes; kept only after a knock, and without a mount.
    restored: Vec<Point>,
}

/// What is known of how the sensor is turned.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Attitude {
    /// From the sensor's axes before any knock to upright ones; `None` until a scan with points has come.
    first: Option<UnitQuaternion<f64>>,
    /// What undoes the knocks since, in upright axes.
    correction: UnitQuaternion<f64>,
    landmarks: Option<Landmarks>,
    /// While the scene is learned again: the correction before the knock, and whether the latest scan
    /// could be laid on the landmarks.
    search: Option<(UnitQuaternion<f64>, bool)>,
}

impl Level {
    pub fn new(mount: Option<Pose>) -> Self {
        let attitude = Attitude { first: mount.map(|mount| mount.rotation), ..Default::default() };
        Self { mount, attitude, upright: Vec::new(), restored: Vec::new() }
    }

    /// Whether a state saved with `attitude` suits the mount.
    pub fn suits(&self, attitude: &Attitude) -> bool {
        self.mount.is_none() || attitude.first == self.attitude.first
    }

    /// Takes the next scan, which [`upright`](Self::upright) and [`as_output`](Self::as_output) then give.
    pub fn take(&mut self, points: &[Point]) {
        let Attitude { first, correction, landmarks, search } = &mut self.attitude;
        if first.is_none() && !points.is_empty() {
            *first = Some(turn_of_ground(points).unwrap_or_default());
        }
        let first = first.unwrap_or_default();
        if let (Some((_, is_found)), Some(landmarks)) = (search, landmarks) {
            let found = landmarks.turn_of(points, *correction * first);
            *is_found = found.is_some();
            *correction = found.map_or(*correction, |turn| turn * first.inverse());
        }
        turn_into(&mut self.upright, points, *correction * first);
        if self.mount.is_none() && *correction != UnitQuaternion::identity() {
            turn_into(&mut self.restored, points, first.inverse() * *correction * first);
        }
    }

    /// Takes the filter's `health` after the latest `scan`. When the scene has been learned again after a
    /// knock, it says whether the coordinates are what they were.
    pub fn note(&mut self, scan: Scan, health: Health) -> Option<EventKind> {
        let mut outcome = None;
        if health == Health::Moved {
            self.attitude.search.get_or_insert((self.attitude.correction, false));
        } else if health == Health::Ready {
            if let Some((before, is_found)) = self.attitude.search.take() {
                let angle = is_found.then(|| self.attitude.correction.angle_to(&before));
                self.attitude.landmarks.take_if(|_| !is_found);
                outcome = Some(EventKind::Realigned { angle });
            }
            if self.attitude.landmarks.is_none() {
                self.attitude.landmarks = Some(Landmarks::new(self.upright(scan).points));
            }
        }
        outcome
    }

    /// The latest `scan` in upright axes.
    pub fn upright<'a>(&'a self, scan: Scan<'a>) -> Scan<'a> {
        if self.upright.is_empty() { scan } else { Scan { points: &self.upright, ..scan } }
    }

    /// From upright axes at the sensor to the site's, or without a mount to the recording's, in which
    /// the sensor is at `origin`.
    pub fn to_output(&self, origin: Vector3<f64>) -> Pose {
        match self.mount {
            Some(mount) => mount.transform_point(&origin.into()).into(),
            None => {
                Pose::from_parts(origin.into(), self.attitude.first.unwrap_or_default().inverse())
            }
        }
    }

    /// The latest `scan` in the axes of the output.
    #[cfg(feature = "viz")]
    pub fn as_output<'a>(&'a self, scan: Scan<'a>) -> Scan<'a> {
        match self.mount {
            Some(_) => self.upright(scan),
            None if self.restored.is_empty() => scan,
            None => Scan { points: &self.restored, ..scan },
        }
    }
}

/// Leaves `turned` empty if there is nothing to turn.
fn turn_into(turned: &mut Vec<Point>, points: &[Point], turn: UnitQuaternion<f64>) {
    turned.clear();
    if turn != UnitQuaternion::identity() {
        let turn = turn.cast::<f32>().to_rotation_matrix();
        turned.extend(points.iter().map(|&point| Point::from(turn * Vector3::from(point))));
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
