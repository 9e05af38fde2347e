use nalgebra::{Rotation2, Vector2, Vector3};
use serde::{Deserialize, Serialize};

use crate::Pose;

/// An upright box turned about the z axis. A point is a box of no size.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Box3 {
    /// The middle of the box, halfway up.
    pub center: Vector3<f64>,
    /// Length (along the heading), width and height.
    pub size: Vector3<f64>,
    /// The heading, anticlockwise from the x axis.
    pub yaw: f64,
}

impl Box3 {
    /// The box with this centre, size (length, width, height) and heading.
    pub fn new(center: impl Into<Vector3<f64>>, size: impl Into<Vector3<f64>>, yaw: f64) -> Self {
        Self { center: center.into(), size: size.into(), yaw }
    }

    /// The box of no size at `position`.
    pub fn point(position: impl Into<Vector3<f64>>) -> Self {
        Self { center: position.into(), ..Self::default() }
    }

    /// Whether no number in it is NaN or infinite.
    pub fn is_finite(&self) -> bool {
        self.center.iter().chain(&self.size).all(|value| value.is_finite()) && self.yaw.is_finite()
    }

    /// The height of the underside.
    pub fn bottom(&self) -> f64 {
        self.center.z - self.size.z / 2.0
    }

    /// The height of the top.
    pub fn top(&self) -> f64 {
        self.center.z + self.size.z / 2.0
    }

    /// The box with every face moved out by `margin`.
    pub fn grown(&self, margin: f64) -> Self {
        Self { size: self.size.add_scalar(2.0 * margin), ..*self }
    }

    /// The box carried by `pose`. It stays upright: of the rotation, only the turn of its heading is kept.
    pub fn transformed(&self, pose: &Pose) -> Self {
        let heading = pose.rotation * Vector3::new(self.yaw.cos(), self.yaw.sin(), 0.0);
        let center = pose.transform_point(&self.center.into()).coords;
        Self { center, size: self.size, yaw: heading.y.atan2(heading.x) }
    }

    /// The corners seen from above, anticlockwise from the front left.
    pub fn footprint(&self) -> [Vector2<f64>; 4] {
        let turn = Rotation2::new(self.yaw);
        [(0.5, 0.5), (-0.5, 0.5), (-0.5, -0.5), (0.5, -0.5)]
            .map(|(x, y)| self.center.xy() + turn * Vector2::new(x * self.size.x, y * self.size.y))
    }

    /// The corners: the [`footprint`](Self::footprint) at the bottom, then at the top.
    pub fn corners(&self) -> [Vector3<f64>; 8] {
        let footprint = self.footprint();
        std::array::from_fn(|i| {
            footprint[i % 4].push(if i < 4 { self.bottom() } else { self.top() })
        })
    }

    /// A function that gives a position's distance from the box, zero inside it.
    /// Making it costs a sine and a cosine, so keep it when there are many positions.
    pub fn distance_to(&self) -> impl Fn(Vector3<f64>) -> f64 + use<> {
        let (center, half) = (self.center, self.size / 2.0);
        let (sin, cos) = self.yaw.sin_cos();
        move |position| {
            let d = position - center;
            let local = Vector3::new(cos * d.x + sin * d.y, cos * d.y - sin * d.x, d.z);
            // Written as a comparison so that NaN stays NaN, which `max` would turn into "inside".
            (local.abs() - half).map(|gap| if gap < 0.0 { 0.0 } else { gap }).norm()
        }
    }

    /// Whether `position` is inside the box or on it.
    pub fn contains(&self, position: Vector3<f64>) -> bool {
        self.distance_to()(position) == 0.0
    }

    /// Intersection over union of the volumes, from 0 to 1; always 1 for equal boxes.
    /// A box with a NaN in it overlaps nothing.
    pub fn iou(&self, other: &Self) -> f64 {
        if self == other {
            return 1.0;
        }
        // `min` and `max` would pass over a NaN.
        if (self.center.z + other.center.z).is_nan() {
            return 0.0;
        }
        let height = self.top().min(other.top()) - self.bottom().max(other.bottom());
        let shared = if height > 0.0 { height * self.shared_area(other) } else { 0.0 };
        over_union(shared, self.size.product(), other.size.product())
    }

    /// The area that both footprints cover, by Sutherland-Hodgman clipping. It is worked out in this
    /// box's own axes, which keeps the precision however far the boxes are from the origin.
    pub fn shared_area(&self, other: &Self) -> f64 {
        let offset = (other.center - self.center).xy();
        if offset.norm() > (self.size.xy().norm() + other.size.xy().norm()) / 2.0 {
            return 0.0;
        }
        let center = (Rotation2::new(-self.yaw) * offset).push(0.0);
        let mut polygon = Self::new(center, other.size, other.yaw - self.yaw).footprint().to_vec();
        let mut clipped = Vec::with_capacity(8);
        for (axis, side) in [(0, 1.0), (0, -1.0), (1, 1.0), (1, -1.0)] {
            let outside = |corner: &Vector2<f64>| side * corner[axis] - self.size[axis] / 2.0;
            for (from, to) in edges(&polygon) {
                if outside(from) <= 0.0 {
                    clipped.push(*from);
                }
                if (outside(from) <= 0.0) != (outside(to) <= 0.0) {
                    clipped.push(from.lerp(to, outside(from) / (outside(from) - outside(to))));
                }
            }
            std::mem::swap(&mut polygon, &mut clipped);
            clipped.clear();
        }
        edges(&polygon).map(|(from, to)| from.perp(to)).sum::<f64>().abs() / 2.0
    }
}

fn edges<T>(polygon: &[T]) -> impl Iterator<Item = (&T, &T)> {
    polygon.iter().zip(polygon.iter().cycle().skip(1))
}

fn over_union(shared: f64, first: f64, second: f64) -> f64 {
    let ratio = shared / (first + second - shared);
    if ratio.is_finite() { ratio.clamp(0.0, 1.0) } else { 0.0 }
}
