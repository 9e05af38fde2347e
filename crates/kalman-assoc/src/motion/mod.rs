//! Motion models: how tracks start, move on and take in a detection.

mod box3;
mod extent;
mod image_box;
mod jitter;
mod kalman;

use nalgebra::{Matrix3, Vector2, Vector3};
use perception_core::Detection;

pub use self::box3::{BoxModel, BoxMotion, BoxState};
pub use self::image_box::{ImageModel, ImageMotion, ImageState};
pub use self::kalman::{Fit, Kalman};
use crate::Measurement;

/// What a model believes about one object.
#[derive(Clone, Debug, PartialEq)]
pub struct Estimate<Shape> {
    /// Where it is and how large.
    pub shape: Shape,
    /// The centre's velocity.
    pub velocity: Vector3<f64>,
    /// The covariance of the centre.
    pub position_covariance: Matrix3<f64>,
    /// The covariance of `velocity`.
    pub velocity_covariance: Matrix3<f64>,
}

/// Estimates the motion of tracks. Each step takes all of them, so that a network can run one batch
/// and tracks can inform each other. All that changes lives in the states, which the tracker owns.
pub trait MotionModel: Send {
    /// What is detected.
    type Shape: Measurement;
    /// What is kept for one track. With serde's traits, the tracker can be saved.
    type State: Clone + Send;

    /// The state of a new track for each of `detections`. `others` are the tracks there already.
    fn start<'a>(
        &self,
        others: &[Self::State],
        detections: impl Iterator<Item = &'a Detection<Self::Shape>>,
    ) -> impl Iterator<Item = Self::State>
    where
        Self::Shape: 'a;

    /// Moves every state `seconds` on.
    fn predict(&self, states: &mut [Self::State], seconds: f64);

    /// Corrects each state with its detection, if it has one. There is one item for each state.
    fn update<'a>(
        &self,
        states: &mut [Self::State],
        detections: impl Iterator<Item = Option<&'a Detection<Self::Shape>>>,
    ) where
        Self::Shape: 'a;

    /// What `state` says about its object.
    fn estimate(&self, state: &Self::State) -> Estimate<Self::Shape>;

    /// The farthest that the object has been from where it was first seen, for a model that knows
    /// better than its centre does: a box that grows as it is uncovered has not moved.
    fn travelled(&self, _state: &Self::State) -> Option<f64> {
        None
    }

    /// Whether the track is to end now, before its lifetime is up.
    fn has_ended(&self, _state: &Self::State) -> bool {
        false
    }

    /// Offline, from the last frame to the first: improves `state` with the track's already smoothed
    /// state `seconds` later. Without it, refined tracks keep their filtered states.
    fn smooth(&self, _state: &mut Self::State, _next: &Self::State, _seconds: f64) {}
}

/// An upright rectangle in x and y.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Window {
    /// Its middle.
    pub center: Vector2<f64>,
    /// Half its size.
    pub reach: Vector2<f64>,
}

/// A motion model that can say how likely a detection is, as the default cost needs.
pub trait Expectation: MotionModel {
    /// Where a detection's centre must lie to have a chi-square of at most `gate`. `variance` is the
    /// largest along x and y that the frame's detections state for themselves.
    fn window(&self, state: &Self::State, gate: f64, variance: Vector2<f64>) -> Window;

    /// How well `detection` fits the predicted `state`; `None` if it cannot be that object.
    fn fit(&self, state: &Self::State, detection: &Detection<Self::Shape>) -> Option<Fit>;
}

/// How much worse a detection of this score is placed than a certain one, as a factor on the
/// standard deviation.
#[inline]
fn doubt(score: f32) -> f64 {
    /// What a score of zero adds. Chosen on KITTI.
    const MOST_DOUBT: f64 = 2.0;
    1.0 + MOST_DOUBT * f64::from(1.0 - score)
}
