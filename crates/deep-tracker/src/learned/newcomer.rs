//! The likelier reading of a young track: that it moves as the others do.
//!
//! A new track must allow for any speed, so among walkers it seizes on clutter metres away, and then
//! on somebody's first detections. Until its speed is proven, it therefore also stands for an object
//! that was first seen at its latest detection, and that keeps the scene's pace.

use kalman_assoc::nalgebra::{Matrix3, Vector2, Vector3};
use kalman_assoc::{Detection, Kalman};
use serde::{Deserialize, Serialize};

use super::bank::noise;

/// The least spread of the scene's velocities, in m/s: that of people who walk every way.
const WALKING: f64 = 1.0;
/// A track within this many spreads of the scene's velocity needs no second reading.
const USUAL: f64 = 3.0;
/// Nor does one that has had this many detections.
const PROVEN_HITS: u32 = 6;

/// What this reading costs against the track's own, as twice the log of the odds: at birth, and later.
const COSTS: [f64; 2] = [-3.0, 3.0];

/// How the settled tracks of a scene move.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pace {
    mean: Vector2<f64>,
    variance: f64,
}

impl Pace {
    pub fn of(velocities: impl Iterator<Item = Vector2<f64>>) -> Self {
        // One track at rest is counted in, so that a lone one is not the measure of all.
        let (count, sum, squares) = velocities
            .fold((1.0, Vector2::zeros(), 0.0), |all, velocity| {
                (all.0 + 1.0, all.1 + velocity, all.2 + velocity.norm_squared())
            });
        let mean = sum / count;
        Self {
            mean,
            variance: ((squares / count - mean.norm_squared()) / 2.0).max(WALKING.powi(2)),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Newcomer {
    /// As of the latest detection.
    pub filter: Kalman<3, 6>,
    pub cost: f64,
}

impl Newcomer {
    /// The second reading of the `track` that has just had `detection` as its number `hits`, if it needs one.
    #[inline]
    pub fn of(track: &Kalman<3, 6>, hits: u32, detection: &Detection, pace: &Pace) -> Option<Self> {
        let is_fast =
            || (track.velocity().xy() - pace.mean).norm_squared() > USUAL.powi(2) * pace.variance;
        if hits >= PROVEN_HITS || hits > 1 && !is_fast() {
            return None;
        }
        let mut spread = Matrix3::from_diagonal_element(track.covariance.m33);
        spread.fixed_view_mut::<2, 2>(0, 0).copy_from(&noise(detection));
        let speeds =
            Vector3::new(pace.variance, pace.variance, track.covariance.m66.min(pace.variance));
        let filter = Kalman::new(
            detection.shape.center,
            spread,
            pace.mean.push(0.0),
            Matrix3::from_diagonal(&speeds),
        );
        Some(Self { filter, cost: COSTS[usize::from(hits > 1)] })
    }
}
