//! One track, and the network's correction of it.

use kalman_assoc::nalgebra::{Vector2, Vector6};
use kalman_assoc::{BoxState, Kalman};
use serde::{Deserialize, Serialize};

use super::bank::Bank;
use super::clues::{Clues, Record, SUMS, TERMS};
use super::newcomer::Newcomer;

/// Seconds over which an acceleration is expected to die away.
const FADE: f64 = 1.5;

/// What a unit of acceleration has added to the position and to the velocity after `seconds`, and
/// what is left of it.
pub(crate) fn fading(seconds: f64) -> [f64; 3] {
    let spent = -(-seconds / FADE).exp_m1();
    [FADE * (seconds - FADE * spent), FADE * spent, 1.0 - spent]
}

/// What a [`LearnedModel`](super::LearnedModel) keeps for one track.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LearnedState {
    /// The default Kalman tracker's state, which also has the height, size and heading.
    pub(super) plain: BoxState,
    /// As of the last detection.
    pub(super) bank: Bank,
    pub(super) record: Record,
    /// The plain filter as the network corrected it at the last detection, moved on since.
    pub(super) belief: Kalman<3, 6>,
    pub(super) acceleration: Vector2<f64>,
    /// The variance that the belief's velocity gains in a second, along x and along y.
    pub(super) diffusion: f64,
    pub(super) unseen: f64,
    pub(super) newcomer: Option<Box<Newcomer>>,
}

impl LearnedState {
    /// The state for the plain model to answer from.
    #[inline]
    pub(super) fn believed(&self) -> BoxState {
        let mut state = self.plain;
        state.center = self.belief;
        state
    }

    #[inline]
    pub(super) fn correct(&mut self, clues: &Clues, outputs: &[f32]) {
        let (weights, spreads) = outputs.split_at(2 * TERMS);
        let [shift, push, acceleration] = SUMS.map(|terms| {
            let along = |axis: usize| {
                terms.clone().map(|i| weights[2 * i + axis] * clues.terms[i][axis]).sum::<f32>()
            };
            clues.axes.tr_mul(&Vector2::new(along(0), along(1)).cast())
        });
        let [place, pace, change] = [0, 1, 2].map(|index| f64::from(spreads[index].exp()));
        let scale = Vector6::new(place, place, 1.0, pace, pace, 1.0);
        let Kalman { mean, covariance } = &self.plain.center;
        self.belief = Kalman {
            mean: mean + Vector6::new(shift.x, shift.y, 0.0, push.x, push.y, 0.0),
            covariance: covariance.component_mul(&(scale * scale.transpose())),
        };
        (self.acceleration, self.diffusion) = (acceleration, change * change);
    }
}
