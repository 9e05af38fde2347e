use nalgebra::Vector2;
use serde::{Deserialize, Serialize};

/// An upright rectangle in an image, in pixels, with y down.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ImageBox {
    /// The smallest x.
    pub left: f64,
    /// The smallest y.
    pub top: f64,
    /// The largest x.
    pub right: f64,
    /// The largest y.
    pub bottom: f64,
}

impl ImageBox {
    /// The box with this top left corner and size.
    pub fn from_corner(left: f64, top: f64, width: f64, height: f64) -> Self {
        Self { left, top, right: left + width, bottom: top + height }
    }

    /// The box with this centre and size.
    pub fn from_center(center: Vector2<f64>, width: f64, height: f64) -> Self {
        Self::from_corner(center.x - width / 2.0, center.y - height / 2.0, width, height)
    }

    /// `right - left`.
    pub fn width(&self) -> f64 {
        self.right - self.left
    }

    /// `bottom - top`.
    pub fn height(&self) -> f64 {
        self.bottom - self.top
    }

    /// The middle of the box.
    pub fn center(&self) -> Vector2<f64> {
        Vector2::new(self.left + self.right, self.top + self.bottom) / 2.0
    }

    /// The area; zero for a box that is inside out.
    #[inline]
    pub fn area(&self) -> f64 {
        self.width().max(0.0) * self.height().max(0.0)
    }

    /// Whether no edge is NaN or infinite.
    pub fn is_finite(&self) -> bool {
        [self.left, self.top, self.right, self.bottom].iter().all(|edge| edge.is_finite())
    }

    /// The part that both boxes cover. It has no area if they do not meet.
    #[inline]
    pub fn intersection(&self, other: &Self) -> Self {
        Self {
            left: self.left.max(other.left),
            top: self.top.max(other.top),
            right: self.right.min(other.right),
            bottom: self.bottom.min(other.bottom),
        }
    }

    /// Intersection over union, from 0 to 1. A box without area overlaps nothing, as the benchmarks have it.
    #[inline]
    pub fn iou(&self, other: &Self) -> f64 {
        let (first, second) = (self.area(), other.area());
        // The intersection passes over an edge that is NaN, but such a box has no area to share.
        let shared = self.intersection(other).area().min(first).min(second);
        let union = first + second - shared;
        if union > f64::EPSILON && union.is_finite() { (shared / union).min(1.0) } else { 0.0 }
    }
}
