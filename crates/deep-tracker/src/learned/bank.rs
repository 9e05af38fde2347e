//! Kalman filters with fixed settings, from sluggish to nervous, that all follow one track.

use kalman_assoc::nalgebra::{Matrix2, Vector2};
use kalman_assoc::{Detection, Kalman};
use serde::{Deserialize, Serialize};

/// The change in a second of the velocity (m/s) that each constant-velocity filter allows for.
const STEADY: [f64; 3] = [0.1, 0.5, 4.0];
/// The same of the acceleration (m/s²) for those with constant acceleration, and its spread at birth.
const ACCELERATING: [(f64, f64); 2] = [(0.4, 0.7), (3.0, 2.0)];
pub(super) const FILTERS: usize = STEADY.len() + ACCELERATING.len();
/// The variance taken for a detection that states none. Only its ratio to the figures above matters.
const USUAL_VARIANCE: f64 = 0.01;
/// Added to a stated variance, so that none is zero.
const LEAST_VARIANCE: f64 = 1e-4;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Bank {
    steady: [Kalman<2, 4>; STEADY.len()],
    accelerating: [Kalman<2, 6>; ACCELERATING.len()],
}

pub(super) fn noise(detection: &Detection) -> Matrix2<f64> {
    detection.covariance.map_or(Matrix2::identity() * USUAL_VARIANCE, |stated| {
        stated.fixed_view::<2, 2>(0, 0) + Matrix2::identity() * LEAST_VARIANCE
    })
}

impl Bank {
    /// Starts where the new filter `like` does, from a detection with this `noise`.
    pub fn new(like: &Kalman<3, 6>, noise: Matrix2<f64>) -> Self {
        let (place, velocity) = (like.position().xy(), like.velocity().xy());
        let spread = like.velocity_covariance().fixed_view::<2, 2>(0, 0).into_owned();
        Self {
            steady: [Kalman::new(place, noise, velocity, spread); STEADY.len()],
            accelerating: ACCELERATING.map(|(_, deviation)| {
                let mut filter = Kalman::<2, 6>::new(place, noise, velocity, spread);
                filter.covariance.fixed_view_mut::<2, 2>(4, 4).fill_diagonal(deviation.powi(2));
                filter
            }),
        }
    }

    /// Takes in a `detection` that came `seconds` after the last, and says how far off each filter was.
    #[inline]
    pub fn observe(&mut self, detection: &Detection, seconds: f64) -> [Vector2<f64>; FILTERS] {
        fn step<const N: usize>(
            filter: &mut Kalman<2, N>,
            change: f64,
            detection: &Detection,
            seconds: f64,
        ) -> Vector2<f64> {
            filter.predict(seconds, Vector2::repeat(change * change));
            let (place, expected) = (detection.shape.center.xy(), filter.position());
            filter.update(place, noise(detection));
            place - expected
        }
        std::array::from_fn(|index| match index.checked_sub(STEADY.len()) {
            None => step(&mut self.steady[index], STEADY[index], detection, seconds),
            Some(i) => step(&mut self.accelerating[i], ACCELERATING[i].0, detection, seconds),
        })
    }

    /// Each filter's position and velocity.
    #[inline]
    pub fn motions(&self) -> [(Vector2<f64>, Vector2<f64>); FILTERS] {
        std::array::from_fn(|index| match index.checked_sub(STEADY.len()) {
            None => (self.steady[index].position(), self.steady[index].velocity()),
            Some(i) => (self.accelerating[i].position(), self.accelerating[i].velocity()),
        })
    }

    /// The acceleration of the calm filter and of the nervous one.
    #[inline]
    pub fn accelerations(&self) -> [Vector2<f64>; 2] {
        self.accelerating.each_ref().map(|filter| filter.mean.fixed_rows::<2>(4).into())
    }
}
