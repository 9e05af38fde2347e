use nalgebra::{Matrix3, Vector3};
use serde::{Deserialize, Serialize};

/// The positions `p` with `normal · p + offset = 0`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plane {
    /// Of unit length. The constructors make it point up, or at least not down.
    pub normal: Vector3<f64>,
    /// The origin's height above the plane.
    pub offset: f64,
}

impl Plane {
    /// The level plane at height `z`.
    pub fn horizontal(z: f64) -> Self {
        Self { normal: Vector3::z(), offset: -z }
    }

    /// The plane through `point` across `normal`, unless that is zero or a number is not finite.
    pub fn from_normal(normal: Vector3<f64>, point: Vector3<f64>) -> Option<Self> {
        let normal = normal.try_normalize(0.0)? * if normal.z < 0.0 { -1.0 } else { 1.0 };
        let offset = -normal.dot(&point);
        offset.is_finite().then_some(Self { normal, offset })
    }

    /// The plane through three points, unless they are in line.
    pub fn through([a, b, c]: [Vector3<f64>; 3]) -> Option<Self> {
        Self::from_normal((b - a).cross(&(c - a)), a)
    }

    /// The plane with the least weighted sum of squared distances to `(point, weight)` pairs; the
    /// best weight is one over the distance's variance. Pairs that are not finite or have no
    /// weight are skipped. `None` if the rest are in line.
    pub fn fit(points: impl IntoIterator<Item = (Vector3<f64>, f64)>) -> Option<Self> {
        let mut points = (points.into_iter())
            .filter(|(point, weight)| *weight > 0.0 && (point.sum() + weight).is_finite())
            .peekable();
        // Sums are taken about a point of the set, so that map coordinates keep their precision.
        let anchor = points.peek()?.0;
        let (mut total, mut sum, mut squares) = (0.0, Vector3::zeros(), Matrix3::zeros());
        for (point, weight) in points {
            let point = point - anchor;
            total += weight;
            sum += point * weight;
            squares += point * weight * point.transpose();
        }
        let mean = sum / total;
        let scatter = squares / total - mean * mean.transpose();
        let eigen = scatter.try_symmetric_eigen(f64::EPSILON, 100)?;
        let spreads = eigen.eigenvalues;
        let middle = spreads.sum() - spreads.min() - spreads.max();
        (middle > 1e-12 * spreads.max())
            .then(|| eigen.eigenvectors.column(spreads.imin()).into_owned())
            .and_then(|normal| Self::from_normal(normal, anchor + mean))
    }

    /// The distance of `position` from the plane, negative below it.
    #[inline]
    pub fn height_of(&self, position: Vector3<f64>) -> f64 {
        self.normal.dot(&position) + self.offset
    }

    /// The point of the plane nearest to `position`.
    pub fn project(&self, position: Vector3<f64>) -> Vector3<f64> {
        position - self.normal * self.height_of(position)
    }

    /// The plane's z at `x`, `y`. It is not finite for an upright plane.
    pub fn z_at(&self, x: f64, y: f64) -> f64 {
        -self.height_of(Vector3::new(x, y, 0.0)) / self.normal.z
    }

    /// The angle between the normal and the z axis.
    pub fn tilt(&self) -> f64 {
        self.normal.z.clamp(-1.0, 1.0).acos()
    }

    /// Where the ray from `origin` along `direction` meets the plane, if it does.
    pub fn intersect(&self, origin: Vector3<f64>, direction: Vector3<f64>) -> Option<Vector3<f64>> {
        let along = -self.height_of(origin) / self.normal.dot(&direction);
        (along >= 0.0 && along.is_finite()).then(|| origin + direction * along)
    }
}
