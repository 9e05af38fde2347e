//! What is tracked: an image box, with its outline and its place in space where those are known.

use kalman_assoc::Measurement;
use perception_core::nalgebra::{Matrix3, Vector2, Vector3};
use perception_core::{Box3, ImageBox, Pose};
use serde::{Deserialize, Serialize};

use crate::Silhouette;

/// An object as a camera sees it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Figure {
    /// Its box in the (left) image.
    pub image_box: ImageBox,
    /// The part of that box which it fills.
    pub silhouette: Option<Silhouette>,
    /// Where it is in space.
    pub place: Option<Place>,
    /// If optical flow and not a detector found it: the flow, in pixels a second.
    pub flow: Option<Vector2<f64>>,
}

/// An object in space, with z up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Place {
    /// Its box.
    pub body: Box3,
    /// The covariance of the box's centre.
    pub covariance: Matrix3<f64>,
    /// A track's velocity; zero for a detection.
    pub velocity: Vector3<f64>,
    /// The covariance of `velocity`.
    pub velocity_covariance: Matrix3<f64>,
    /// Its distance from the camera.
    pub range: f64,
    /// Whether it was found in space. A depth read under an image box may instead be that of an
    /// occluder or of the background.
    pub is_sure: bool,
}

impl Place {
    /// A measured place in the rig's axes, whose depth may be wrong.
    pub fn new(body: Box3, covariance: Matrix3<f64>) -> Self {
        Self { body, covariance, range: body.center.xy().norm(), ..Self::default() }
    }

    /// The place carried by `pose`.
    pub fn transformed(&self, pose: &Pose) -> Self {
        let turn = pose.rotation.to_rotation_matrix();
        Self {
            body: self.body.transformed(pose),
            covariance: turn * self.covariance * turn.transpose(),
            velocity: turn * self.velocity,
            velocity_covariance: turn * self.velocity_covariance * turn.transpose(),
            ..*self
        }
    }
}

impl Figure {
    /// Whether it covers part of `other`. Without places, the one that stands lower in the image is the nearer.
    pub fn hides(&self, other: &Self) -> bool {
        let is_nearer = match self.place.zip(other.place) {
            Some((own, other)) => own.range < other.range,
            None => self.image_box.bottom > other.image_box.bottom,
        };
        is_nearer && self.image_box.intersection(&other.image_box).area() > 0.0
    }

    /// The figure `share` of the way from this one to `other`.
    pub fn between(&self, other: &Self, share: f64) -> Self {
        let mix = |from: f64, to: f64| from + share * (to - from);
        let (from, to) = (&self.image_box, &other.image_box);
        let place = self.place.zip(other.place).map(|(from, to)| Place {
            body: Box3 { center: from.body.center.lerp(&to.body.center, share), ..from.body },
            velocity: from.velocity.lerp(&to.velocity, share),
            ..from
        });
        let center = from.center().lerp(&to.center(), share);
        let (width, height) = (mix(from.width(), to.width()), mix(from.height(), to.height()));
        Self { image_box: ImageBox::from_center(center, width, height), place, ..*self }
    }
}

impl From<ImageBox> for Figure {
    fn from(image_box: ImageBox) -> Self {
        Self { image_box, ..Self::default() }
    }
}

impl Measurement for Figure {
    fn center(&self) -> Vector3<f64> {
        Measurement::center(&self.image_box)
    }

    fn is_valid(&self) -> bool {
        let is_usable = |place: Place| {
            place.body.is_valid() && (place.covariance.sum() + place.range).is_finite()
        };
        self.image_box.is_valid()
            && self.place.is_none_or(is_usable)
            && self.flow.is_none_or(|flow| flow.sum().is_finite())
    }
}
