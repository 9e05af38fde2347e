//! Finds how far a fixed sensor has been turned, from the flat surfaces around it.

use std::collections::BTreeMap;

use perception_core::nalgebra::{Matrix3, UnitQuaternion, Vector3};
use perception_core::{Plane, Point};
use serde::{Deserialize, Serialize};

use crate::floor_among;

/// The side in metres of the cubes that each hold one plane at most.
const CUBE: f64 = 1.5;
/// Only returns at these ranges are used. Nearer ones may be of the mount, which turns with the sensor.
const RANGES: std::ops::Range<f64> = 1.0..80.0;
/// A cube is a landmark if it has this many points, all within `FLATNESS` metres of their plane.
const FEWEST_POINTS: usize = 12;
const FLATNESS: f64 = 0.08;
/// They must also spread this many metres across their longest direction: one beam's arc is no surface.
const LEAST_BREADTH: f64 = 0.1;
/// The ground lies within this many metres of the height that is guessed for it.
const KERB: f64 = 0.3;
/// The points of a scan that are laid against the landmarks.
const SAMPLES: usize = 2000;
/// How far off a point may be in each round, in radians. The first bounds the turn that is found.
const REACHES: [f64; 10] = [0.15, 0.1, 0.07, 0.05, 0.03, 0.02, 0.01, 0.005, 0.003, 0.002];
/// The view is the same if this share of the points that lay on landmarks do so again.
const RECOGNISED: f64 = 0.6;

type Cube = [i16; 3];

/// The walls and ground that a fixed sensor saw, by which a later scan can be turned back after a knock.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Landmarks {
    planes: BTreeMap<Cube, Plane>,
    /// The share of the scan's own points that lay on them.
    share: f64,
}

fn cube_of(point: Vector3<f64>) -> Cube {
    point.map(|value| (value / CUBE).floor() as i16).into()
}

fn usable<'a>(points: impl Iterator<Item = &'a Point>) -> impl Iterator<Item = Vector3<f64>> {
    let points = points.map(|&point| Vector3::from(point).cast::<f64>());
    points.filter(|point| RANGES.contains(&point.norm()))
}

fn samples(points: &[Point]) -> Vec<Vector3<f64>> {
    // An odd stride does not fall into step with the beams, of which there are a power of two.
    usable(points.iter().step_by((points.len() / SAMPLES) | 1)).collect()
}

/// Sparse beams draw one arc a cube on the ground, which shows no plane. Near the `floor` it is taken to be level.
fn level_ground(points: &[Vector3<f64>], floor: f64) -> Option<Plane> {
    let height = points.iter().map(|point| point.z).sum::<f64>() / points.len() as f64;
    let is_level = points.iter().all(|point| (point.z - height).abs() <= FLATNESS / 2.0);
    (is_level && (height - floor).abs() <= KERB).then(|| Plane::horizontal(height))
}

fn surface(points: &[Vector3<f64>]) -> Option<Plane> {
    let plane = Plane::fit(points.iter().map(|&point| (point, 1.0)))?;
    let farthest = |from: Vector3<f64>| {
        points.iter().copied().max_by(|a, b| (a - from).norm().total_cmp(&(b - from).norm()))
    };
    let end = farthest(points[0])?;
    let across = (farthest(end)? - end).cross(&plane.normal).try_normalize(0.0)?;
    let is_broad =
        points.iter().any(|point| (point - end).dot(&across).abs() >= 2.0 * LEAST_BREADTH);
    (is_broad && points.iter().all(|&point| plane.height_of(point).abs() <= FLATNESS))
        .then_some(plane)
}

impl Landmarks {
    /// Those of one scan, taken from (0, 0, 0) with z up.
    pub fn new(points: &[Point]) -> Self {
        let mut cubes = rustc_hash::FxHashMap::<Cube, Vec<_>>::default();
        usable(points.iter())
            .for_each(|point| cubes.entry(cube_of(point)).or_default().push(point));
        let samples = samples(points);
        let floor = floor_among(samples.iter().map(|point| point.z as f32)).map_or(0.0, f64::from);
        let planes = cubes.iter().filter(|(_, points)| points.len() >= FEWEST_POINTS);
        let planes = planes.filter_map(|(cube, points)| {
            Some((*cube, surface(points).or_else(|| level_ground(points, floor))?))
        });
        let mut landmarks = Self { planes: planes.collect(), share: 0.0 };
        landmarks.share = landmarks.share_on(&samples, UnitQuaternion::identity());
        landmarks
    }

    /// The turn, of up to about 8 degrees from `guess`, that lays `points` on the landmarks. `None` if
    /// there is none, as after a move. Bare ground says nothing of the heading, which then stays as guessed.
    pub fn turn_of(
        &self,
        points: &[Point],
        guess: UnitQuaternion<f64>,
    ) -> Option<UnitQuaternion<f64>> {
        let (samples, mut turn) = (samples(points), guess);
        for reach in REACHES {
            // A Gauss-Newton step on the distances to the planes, taken as angles at the sensor.
            let (mut normal, mut gradient) = (Matrix3::<f64>::identity(), Vector3::zeros());
            for point in samples.iter().map(|point| turn * point) {
                let Some(plane) = self.nearest(point) else { continue };
                let range = point.norm();
                let (miss, lever) =
                    (plane.height_of(point) / range, point.cross(&plane.normal) / range);
                let weight = (1.0 + (miss / (reach + FLATNESS / 4.0 / range)).powi(2)).powi(-2);
                normal += weight * lever * lever.transpose();
                gradient += weight * miss * lever;
            }
            turn = UnitQuaternion::from_scaled_axis(-normal.try_inverse()? * gradient) * turn;
        }
        (self.share > 0.0 && self.share_on(&samples, turn) >= RECOGNISED * self.share)
            .then_some(turn)
    }

    /// The plane closest to `point` among those of its cube and the cubes around it.
    fn nearest(&self, point: Vector3<f64>) -> Option<&Plane> {
        let [x, y, z] = cube_of(point);
        let columns = (0..9).map(|step| (x + step % 3 - 1, y + step / 3 - 1));
        let around = columns.flat_map(|(x, y)| self.planes.range([x, y, z - 1]..=[x, y, z + 1]));
        let distance = |plane: &Plane| plane.height_of(point).abs();
        around.map(|(_, plane)| plane).min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    fn share_on(&self, samples: &[Vector3<f64>], turn: UnitQuaternion<f64>) -> f64 {
        let is_on = |point: &Vector3<f64>| {
            self.nearest(*point).is_some_and(|plane| plane.height_of(*point).abs() <= FLATNESS)
        };
        samples.iter().map(|point| turn * point).filter(is_on).count() as f64
            / samples.len().max(1) as f64
    }
}
