//! Upright boxes around points.

use std::f32::consts::FRAC_PI_2;

use perception_core::nalgebra::{Rotation2, Vector2};
use perception_core::{AsPoints, Box3, Point, is_finite};

/// The heading is judged on about this many points, spread over the cluster.
const SAMPLES: usize = 64;
/// Headings tried in each of the two rounds, the second within one step of the first's best.
const STEPS: usize = 12;
/// A point this near an edge is on it, in metres: about a LiDAR's range noise.
const ON_EDGE: f32 = 0.04;

/// The upright box whose sides the points hug most closely, with its length along the longer side.
///
/// A LiDAR sees a vehicle as an L, which the smallest box would cut diagonally, so this is the
/// closeness criterion of Zhang, Xu, Dong and Dolan (2017). `None` if no point is finite.
pub fn fit_box(points: &(impl AsPoints + ?Sized)) -> Option<Box3> {
    let points = points.as_points();
    let first = *points.iter().find(|point| is_finite(**point))?;
    let samples: Vec<[f32; 2]> = (points.iter().step_by(points.len().div_ceil(SAMPLES)))
        .filter(|point| is_finite(**point))
        .map(|point| [point[0] - first[0], point[1] - first[1]])
        .collect();
    let step = FRAC_PI_2 / STEPS as f32;
    let coarse = best_heading(&samples, 0.0, step);
    let yaw = f64::from(best_heading(&samples, coarse - step, 2.0 * step / STEPS as f32));
    let mut fitted = box_along(&*points, yaw)?;
    if fitted.size.y > fitted.size.x {
        fitted.size.swap_rows(0, 1);
        fitted.yaw -= std::f64::consts::FRAC_PI_2;
    }
    Some(fitted)
}

/// [`fit_box`] for the `members` of a cluster.
pub(crate) fn fit_members(points: &[Point], members: &[u32]) -> Option<Box3> {
    fit_box(&members.iter().map(|&index| points[index as usize]).collect::<Vec<_>>())
}

/// The best of `STEPS` headings. All are scored at once, which lets the compiler use vector lanes.
fn best_heading(samples: &[[f32; 2]], first: f32, step: f32) -> f32 {
    let headings: [f32; STEPS] = std::array::from_fn(|i| first + step * i as f32);
    let (sin, cos) = (headings.map(f32::sin), headings.map(f32::cos));
    let turned = |[x, y]: [f32; 2], i: usize| [cos[i] * x + sin[i] * y, cos[i] * y - sin[i] * x];
    let (mut low, mut high) = ([[f32::MAX; STEPS]; 2], [[f32::MIN; STEPS]; 2]);
    for &sample in samples {
        for i in 0..STEPS {
            for (axis, value) in turned(sample, i).into_iter().enumerate() {
                low[axis][i] = lesser(low[axis][i], value);
                high[axis][i] = greater(high[axis][i], value);
            }
        }
    }
    let mut closeness = [0.0; STEPS];
    for &sample in samples {
        for i in 0..STEPS {
            let [u, v] = turned(sample, i);
            let to_edge = lesser(
                lesser(u - low[0][i], high[0][i] - u),
                lesser(v - low[1][i], high[1][i] - v),
            );
            closeness[i] += 1.0 / (to_edge + ON_EDGE);
        }
    }
    let best = (0..STEPS).rev().max_by(|&a, &b| closeness[a].total_cmp(&closeness[b]));
    best.map_or(first, |i| headings[i])
}

/// The smallest upright box with heading `yaw` that holds the finite points; `None` if there are none.
pub fn box_along(points: &(impl AsPoints + ?Sized), yaw: f64) -> Option<Box3> {
    enclose(points.as_points().iter().copied().filter(|point| is_finite(*point)), yaw)
}

/// [`box_along`] for points known to be finite.
pub(crate) fn enclose(points: impl Iterator<Item = Point>, yaw: f64) -> Option<Box3> {
    let (sin, cos) = yaw.sin_cos();
    let (mut low, mut high) = ([f64::INFINITY; 3], [f64::NEG_INFINITY; 3]);
    for point in points {
        let [x, y, z] = point.map(f64::from);
        for (axis, value) in [cos * x + sin * y, cos * y - sin * x, z].into_iter().enumerate() {
            low[axis] = lesser(low[axis], value);
            high[axis] = greater(high[axis], value);
        }
    }
    let [u, v, z] = [0, 1, 2].map(|axis| (low[axis] + high[axis]) / 2.0);
    let center = (Rotation2::new(yaw) * Vector2::new(u, v)).push(z);
    (low[0] <= high[0])
        .then(|| Box3::new(center, [0, 1, 2].map(|axis| high[axis] - low[axis]), yaw))
}

// Unlike `min` and `max`, which must skip NaN, these are one instruction.
#[inline]
fn lesser<T: PartialOrd>(a: T, b: T) -> T {
    if a < b { a } else { b }
}

#[inline]
fn greater<T: PartialOrd>(a: T, b: T) -> T {
    if a > b { a } else { b }
}
