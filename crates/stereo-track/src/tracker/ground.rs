//! The filter on a track's place in space.

use kalman_assoc::{Fit, Kalman};
use perception_core::nalgebra::{Matrix3, Vector3};
use perception_core::{Box3, SettingError, check_range};
use serde::{Deserialize, Serialize};

use crate::Place;

/// Depths in a row that must contradict a track before it is taken to be the one in error.
const OUTLIERS_TO_RESTART: u8 = 3;
/// The share of each detection in a track's size.
const SIZE_GAIN: f64 = 0.2;
/// Vertical motion as a share of horizontal: slopes, and the camera's pitching.
const VERTICAL_SHARE: f64 = 0.5;
/// The longest footprint, in metres, that moves like a person's; and the most that a longer one is faster.
const WALKER: f64 = 1.0;
const MOST_PACE: f64 = 3.0;
/// Added to a detection's variances, in square metres, so that an exact one can still be matched.
const LEAST_VARIANCE: f64 = 1e-4;

/// How people move over the ground. Longer objects get up to three times the speeds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct GroundMotion {
    /// The standard deviation of the change in a second of the velocity, in metres a second.
    pub process_noise: f64,
    /// The same for the camera's rate of turn, in radians a second. It shakes far objects most.
    pub turn_noise: f64,
    /// The standard deviation of a new track's velocity, in metres a second.
    pub birth_speed: f64,
    /// The most chi-square that a doubtful cue can hold against a match: the depth under an image
    /// box, or the image box of an object found in space.
    pub max_doubt: f64,
}

impl Default for GroundMotion {
    fn default() -> Self {
        Self { process_noise: 0.7, turn_noise: 0.02, birth_speed: 5.0, max_doubt: 6.0 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct GroundState {
    filter: Kalman<3, 6>,
    /// The latest detection, with the size averaged.
    latest: Place,
    outliers: u8,
}

fn noise(place: &Place) -> Matrix3<f64> {
    place.covariance + Matrix3::from_diagonal_element(LEAST_VARIANCE)
}

/// The factor on speeds and their changes: a vehicle is livelier than a walker.
fn pace(place: &Place) -> f64 {
    (place.body.size.xy().max() / WALKER).clamp(1.0, MOST_PACE)
}

fn axes() -> Vector3<f64> {
    Vector3::new(1.0, 1.0, VERTICAL_SHARE.powi(2))
}

impl GroundMotion {
    pub(super) fn check(&self) -> Result<(), SettingError> {
        check_range("process_noise", self.process_noise, 1e-3..=1e3)?;
        check_range("turn_noise", self.turn_noise, 0.0..=10.0)?;
        check_range("birth_speed", self.birth_speed, 1e-3..=1e3)?;
        check_range("max_doubt", self.max_doubt, 0.1..=1e6)
    }

    pub(super) fn start(&self, place: &Place) -> GroundState {
        let speed = Matrix3::from_diagonal(
            &axes().map(|share| (share * pace(place) * self.birth_speed).powi(2)),
        );
        let filter = Kalman::new(place.body.center, noise(place), Vector3::zeros(), speed);
        GroundState { filter, latest: *place, outliers: 0 }
    }

    pub(super) fn predict(&self, state: &mut GroundState, seconds: f64) {
        state.filter.predict(seconds, self.diffusion(state));
    }

    pub(super) fn smooth(&self, state: &mut GroundState, next: &GroundState, seconds: f64) {
        state.filter.smooth(&next.filter, seconds, self.diffusion(state));
    }

    pub(super) fn update(&self, state: &mut GroundState, place: &Place) {
        let chi_square = state.fit(place).map_or(0.0, |fit| fit.chi_square);
        let excess = if place.is_sure { 1.0 } else { (chi_square / self.max_doubt).max(1.0) };
        state.outliers = if excess > 2.0 { state.outliers + 1 } else { 0 };
        if state.outliers >= OUTLIERS_TO_RESTART {
            *state = self.start(place);
        } else if state.outliers == 0 {
            state.filter.update(place.body.center, noise(place) * excess);
            let size = state.latest.body.size.lerp(&place.body.size, SIZE_GAIN);
            state.latest = Place { body: Box3 { size, ..place.body }, ..*place };
        }
    }

    fn diffusion(&self, state: &GroundState) -> Vector3<f64> {
        axes()
            * ((pace(&state.latest) * self.process_noise).powi(2)
                + (self.turn_noise * state.latest.range).powi(2))
    }
}

impl GroundState {
    /// The vagueness is counted from that of a track whose place is known exactly.
    pub fn fit(&self, place: &Place) -> Option<Fit> {
        let fit = self.filter.fit(place.body.center, noise(place))?;
        Some(Fit { vagueness: fit.vagueness - noise(place).determinant().ln(), ..fit })
    }

    pub fn place(&self) -> Place {
        Place {
            body: Box3 { center: self.filter.position(), ..self.latest.body },
            covariance: self.filter.position_covariance(),
            velocity: self.filter.velocity(),
            velocity_covariance: self.filter.velocity_covariance(),
            ..self.latest
        }
    }
}
