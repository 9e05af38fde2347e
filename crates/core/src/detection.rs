use nalgebra::Matrix3;
use serde::{Deserialize, Serialize};

use crate::{Box3, Class};

/// One object seen in one frame. The shape is a [`Box3`] (which may be a point) or an
/// [`ImageBox`](crate::ImageBox).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Detection<Shape = Box3> {
    /// Where it is and how large.
    pub shape: Shape,
    /// The probability that it is real, from 0 to 1.
    pub score: f32,
    /// What it was taken for.
    pub class: Class,
    /// The covariance of the shape's centre, if the detector knows it. An image box uses the upper
    /// left 2x2 block, in pixels.
    pub covariance: Option<Matrix3<f64>>,
    /// An embedding of its looks, compared by cosine.
    pub appearance: Option<Vec<f32>>,
}

impl<Shape> Detection<Shape> {
    /// A certain detection of unknown class.
    pub fn new(shape: Shape) -> Self {
        Self { shape, score: 1.0, class: Class::Unknown, covariance: None, appearance: None }
    }

    /// The same detection with this score.
    pub fn with_score(self, score: f32) -> Self {
        Self { score, ..self }
    }

    /// The same detection with this class.
    pub fn with_class(self, class: Class) -> Self {
        Self { class, ..self }
    }

    /// The same detection with this covariance of its centre.
    pub fn with_covariance(self, covariance: Matrix3<f64>) -> Self {
        Self { covariance: Some(covariance), ..self }
    }

    /// The same detection with this embedding.
    pub fn with_appearance(self, appearance: Vec<f32>) -> Self {
        Self { appearance: Some(appearance), ..self }
    }
}

/// The points of one object, and the detection made of them.
#[derive(Clone, Debug, PartialEq)]
pub struct Cluster {
    /// Indices into the scan that was clustered.
    pub points: Vec<u32>,
    /// What the tracker is told.
    pub detection: Detection,
}
