use std::f32::consts::TAU;

use perception_core::Point;
use perception_core::nalgebra::{Matrix3, Rotation3, Vector3};
use rand::RngExt;
use rand::rngs::StdRng;
use rand::seq::index;
use rand_distr::StandardNormal;

use crate::Sample;

/// The largest standard deviation of the lean given to a cloud, for tilted mounts and slopes.
const TILT: f32 = 0.07;
/// The most that each axis is stretched or shrunk.
const STRETCH: f32 = 0.08;
/// The largest standard deviation of the noise on each coordinate, in metres.
const JITTER: f32 = 0.02;
/// The share of samples that are thinned, and the fewest points that an object or a scene is left with.
const THINNED: f64 = 0.3;
const FEWEST_POINTS: [usize; 2] = [14, 200];
/// The share of samples that are bent, and the largest amplitude of a wave over its length.
const BENT: f64 = 0.5;
const BEND: f32 = 0.025;
/// The share of samples that are roughened, the largest standard deviation of their range noise, and
/// the largest share of their points that stray farther.
const ROUGH: f64 = 0.5;
const RANGE_NOISE: f32 = 0.07;
const STRAYS: f32 = 0.15;
/// The share of samples that lose patches.
const HOLED: f64 = 0.2;

/// A copy of `sample` as another sensor might have seen another such thing: turned, mirrored,
/// leaning, stretched, noisier, and now and then sparser, patchy, rough or bent. At most `max_points` are kept.
pub(super) fn augment(sample: &Sample, max_points: usize, rng: &mut StdRng) -> Sample {
    let len = sample.points.len();
    let fewest = FEWEST_POINTS[usize::from(sample.labels.len() > 1)];
    let mut count = len.min(max_points);
    if count > fewest && rng.random_bool(THINNED) {
        count = log_uniform(fewest as f32, count as f32, rng) as usize;
    }
    let mut sample = if count < len {
        sample.select(&index::sample(rng, len, count).into_vec())
    } else {
        sample.clone()
    };
    if rng.random_bool(HOLED) {
        let kept = outside_patches(&sample.points, rng);
        if kept.len() >= fewest.max(sample.points.len() / 2) {
            sample = sample.select(&kept);
        }
    }
    if rng.random_bool(ROUGH) {
        roughen(&mut sample.points, rng);
    }
    if rng.random_bool(BENT) {
        bend(&mut sample.points, rng);
    }

    let tilt = normal(rng) * TILT * rng.random::<f32>();
    let mut stretch = Vector3::from_fn(|_, _| 1.0 + rng.random_range(-STRETCH..STRETCH));
    stretch.y *= if rng.random() { 1.0 } else { -1.0 };
    let change = Rotation3::from_euler_angles(tilt.x, tilt.y, rng.random_range(0.0..TAU)).matrix()
        * Matrix3::from_diagonal(&stretch);
    let jitter = JITTER * rng.random::<f32>().powi(2);
    for point in &mut sample.points {
        *point = (change * Vector3::from(*point) + normal(rng) * jitter).into();
    }
    sample
}

/// The points left when a few patches return nothing, as wet, black or mirroring ones do.
fn outside_patches(points: &[Point], rng: &mut StdRng) -> Vec<usize> {
    let patches = [(); 3].map(|()| {
        (Vector3::from(points[rng.random_range(0..points.len())]), log_uniform(0.08, 0.7, rng))
    });
    let is_outside = |point: Point| {
        patches.iter().all(|(centre, radius)| (Vector3::from(point) - centre).norm() > *radius)
    };
    (0..points.len()).filter(|&index| is_outside(points[index])).collect()
}

/// Moves points along their beams, as trim, folds, mixed echoes and poor calibration do. Otherwise
/// only foliage is rough, and roughness becomes its mark.
fn roughen(points: &mut [Point], rng: &mut StdRng) {
    let (noise, strays) = (RANGE_NOISE * rng.random::<f32>(), STRAYS * rng.random::<f32>().powi(2));
    for point in points {
        let mut shift = noise * rng.sample::<f32, _>(StandardNormal);
        if rng.random::<f32>() < strays {
            shift += log_uniform(0.05, 0.5, rng) * if rng.random_bool(0.8) { 1.0 } else { -0.5 };
        }
        let place = Vector3::from(*point);
        *point = (place + place.try_normalize(1e-6).unwrap_or_default() * shift).into();
    }
}

/// Passes a few smooth waves through the points. Simulated bodies are made of flat and regular
/// parts, and a network that has seen only those takes every real body for a bush.
fn bend(points: &mut [Point], rng: &mut StdRng) {
    for _ in 0..4 {
        let length = log_uniform(0.4, 5.0, rng);
        let (wave, phase) = (normal(rng).normalize() * TAU / length, rng.random_range(0.0..TAU));
        let swing = normal(rng).normalize() * length * BEND * rng.random::<f32>().sqrt();
        for point in &mut *points {
            let place = Vector3::from(*point);
            *point = (place + swing * (wave.dot(&place) + phase).sin()).into();
        }
    }
}

fn normal(rng: &mut StdRng) -> Vector3<f32> {
    Vector3::from_fn(|_, _| rng.sample(StandardNormal))
}

fn log_uniform(low: f32, high: f32, rng: &mut StdRng) -> f32 {
    low * (high / low).powf(rng.random())
}
