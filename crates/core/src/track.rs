use std::fmt;

use nalgebra::{Matrix3, Vector3};
use serde::{Deserialize, Serialize};

use crate::{Box3, Class};

/// A track's identity: given when it is confirmed, and never given again by the same tracker.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct TrackId(pub u64);

impl fmt::Display for TrackId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Whether a confirmed track was seen in the latest frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum TrackState {
    /// A detection fed it.
    Seen,
    /// Nothing fed it: its place is predicted.
    Coasting,
}

impl fmt::Display for TrackState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Seen => "seen",
            Self::Coasting => "coasting",
        })
    }
}

/// A confirmed object at one moment.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Track<Shape = Box3> {
    /// Who it is.
    pub id: TrackId,
    /// Whether it was just seen.
    pub state: TrackState,
    /// Where it is and how large.
    pub shape: Shape,
    /// The centre's velocity in metres a second; for an image box, pixels a second with z zero.
    pub velocity: Vector3<f64>,
    /// The covariance of the centre.
    pub position_covariance: Matrix3<f64>,
    /// The covariance of `velocity`.
    pub velocity_covariance: Matrix3<f64>,
    /// What it is, by the evidence so far.
    pub class: Class,
    /// The confidence that it is real, from 0 to 1.
    pub score: f32,
    /// The index of the detection that fed it in this frame.
    pub detection: Option<usize>,
    /// In the frame that confirms it, where its centre was first seen. It may have crossed a line since.
    pub came_from: Option<Vector3<f64>>,
}

impl<Shape> Track<Shape> {
    /// A certain track of unknown class that stands still and was just seen.
    pub fn new(id: TrackId, shape: Shape) -> Self {
        Self {
            id,
            state: TrackState::Seen,
            shape,
            velocity: Vector3::zeros(),
            position_covariance: Matrix3::zeros(),
            velocity_covariance: Matrix3::zeros(),
            class: Class::Unknown,
            score: 1.0,
            detection: None,
            came_from: None,
        }
    }

    /// The speed over the ground, or across the image.
    pub fn speed(&self) -> f64 {
        self.velocity.xy().norm()
    }
}

/// Where a tracker expects an object, confirmed or not, in a frame that it has not been given yet.
/// Filters use it to keep objects out of the background, and clusterers to split and join.
#[derive(Clone, Debug, PartialEq)]
pub struct Prediction<Shape = Box3> {
    /// The track's id, or `None` while it is tentative.
    pub id: Option<TrackId>,
    /// The expected place and size.
    pub shape: Shape,
    /// The centre's velocity, as in [`Track::velocity`].
    pub velocity: Vector3<f64>,
    /// The covariance of the expected centre.
    pub position_covariance: Matrix3<f64>,
    /// What it is, as far as is known.
    pub class: Class,
    /// The farthest that the centre has been seen from where it was first seen.
    pub travelled: f64,
    /// Seconds since it was first seen.
    pub age: f64,
    /// Seconds for which it had gone unseen as of the tracker's last frame; zero if it was seen then.
    pub hidden_for: f64,
}

impl<Shape> Prediction<Shape> {
    /// A new, tentative object that is known to stand exactly there.
    pub fn new(shape: Shape) -> Self {
        Self {
            id: None,
            shape,
            velocity: Vector3::zeros(),
            position_covariance: Matrix3::zeros(),
            class: Class::Unknown,
            travelled: 0.0,
            age: 0.0,
            hidden_for: 0.0,
        }
    }
}
