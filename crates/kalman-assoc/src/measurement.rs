use nalgebra::{Matrix3, Vector3};
use perception_core::{Box3, Detection, ImageBox};

/// The largest coordinate or size accepted. Far past any map, yet its products cannot overflow.
const LARGEST: f64 = 1e12;

/// A shape that can be tracked.
pub trait Measurement: Clone + std::fmt::Debug + Send {
    /// The centre. Gating uses its x and y.
    fn center(&self) -> Vector3<f64>;

    /// Whether it can be tracked: its numbers are finite, and no size is negative.
    fn is_valid(&self) -> bool;

    /// How far it is from the sensor in metres, or zero if that is not known.
    fn range(&self) -> f64 {
        0.0
    }
}

impl Measurement for Box3 {
    #[inline]
    fn center(&self) -> Vector3<f64> {
        self.center
    }

    #[inline]
    fn is_valid(&self) -> bool {
        self.center.iter().chain([&self.yaw]).all(|value| value.abs() <= LARGEST)
            && self.size.iter().all(|size| (0.0..=LARGEST).contains(size))
    }

    #[inline]
    fn range(&self) -> f64 {
        self.center.xy().norm()
    }
}

impl Measurement for ImageBox {
    #[inline]
    fn center(&self) -> Vector3<f64> {
        self.center().push(0.0)
    }

    #[inline]
    fn is_valid(&self) -> bool {
        [self.left, self.top, self.right, self.bottom].iter().all(|edge| edge.abs() <= LARGEST)
            && self.left <= self.right
            && self.top <= self.bottom
    }
}

/// What is wrong with `detection`, worded to follow "has". `appearance_len` is the length that
/// embeddings must have; the first one seen sets it.
pub(crate) fn check<Shape: Measurement>(
    detection: &Detection<Shape>,
    appearance_len: &mut Option<usize>,
) -> Result<(), String> {
    let Detection { shape, score, covariance, appearance, .. } = detection;
    if !shape.is_valid() {
        return Err(format!("a negative size, or a number that is NaN or past 1e12: {shape:?}"));
    }
    if !(0.0..=1.0).contains(score) {
        return Err(format!("the score {score}, which is not a probability from 0 to 1"));
    }
    if let Some(covariance) = covariance.filter(|covariance| !is_covariance(covariance)) {
        return Err(format!("a covariance that is not positive semi-definite: {covariance:?}"));
    }
    let Some(appearance) = appearance else { return Ok(()) };
    let expected = *appearance_len.get_or_insert(appearance.len());
    if appearance.len() != expected {
        return Err(format!("an embedding of {} numbers, not {expected}", appearance.len()));
    }
    match appearance.iter().find(|value| !value.is_finite()) {
        Some(value) => Err(format!("{value} in its embedding")),
        None => Ok(()),
    }
}

fn is_covariance(matrix: &Matrix3<f64>) -> bool {
    // Room for the rounding of a matrix that was rotated in `f32`.
    let slack = 1e-6 * matrix.trace().abs() + 1e-12;
    matrix.iter().all(|value| value.abs() <= LARGEST)
        && (matrix - matrix.transpose()).amax() <= slack
        && (matrix + Matrix3::from_diagonal_element(slack)).cholesky().is_some()
}
