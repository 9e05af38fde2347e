use nalgebra::{Const, DimMin, SMatrix, SVector};
use serde::{Deserialize, Serialize};

/// How well a measurement fits a prediction. Their sum is twice the negative log-likelihood, less a constant.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Fit {
    /// The squared Mahalanobis distance.
    pub chi_square: f64,
    /// The log-determinant of the innovation's covariance, which counts against a vague prediction.
    pub vagueness: f64,
}

/// A Kalman filter that measures a position in `D` dimensions. Its `N` numbers are the position, then
/// the velocity (`N = 2 D`, constant velocity), then the acceleration (`N = 3 D`, constant acceleration).
///
/// ```
/// use kalman_assoc::Kalman;
/// use kalman_assoc::nalgebra::{Matrix2, Vector2};
///
/// let noise = Matrix2::identity() * 0.01;
/// let mut filter = Kalman::<2, 4>::new(Vector2::zeros(), noise, Vector2::zeros(), noise * 1e4);
/// filter.predict(0.1, Vector2::repeat(1.0));
/// filter.update(Vector2::new(0.5, 0.0), noise);
/// assert!((filter.velocity().x - 5.0).abs() < 0.2);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Kalman<const D: usize, const N: usize> {
    /// The state.
    pub mean: SVector<f64, N>,
    /// Its covariance.
    pub covariance: SMatrix<f64, N, N>,
}

type Square<const D: usize> = SMatrix<f64, D, D>;

impl<const D: usize, const N: usize> Kalman<D, N>
where
    Const<D>: DimMin<Const<D>, Output = Const<D>>,
{
    const ORDER: usize = {
        assert!(N == 2 * D || N == 3 * D, "the state must hold two or three numbers an axis");
        N / D
    };

    /// A filter with this position and velocity, and with no acceleration.
    #[inline]
    pub fn new(
        position: SVector<f64, D>,
        position_covariance: Square<D>,
        velocity: SVector<f64, D>,
        velocity_covariance: Square<D>,
    ) -> Self {
        let mut filter = Self { mean: SVector::zeros(), covariance: SMatrix::zeros() };
        filter.mean.fixed_rows_mut::<D>(0).copy_from(&position);
        filter.mean.fixed_rows_mut::<D>(D).copy_from(&velocity);
        filter.covariance.fixed_view_mut::<D, D>(0, 0).copy_from(&position_covariance);
        filter.covariance.fixed_view_mut::<D, D>(D, D).copy_from(&velocity_covariance);
        filter
    }

    /// The position.
    #[inline]
    pub fn position(&self) -> SVector<f64, D> {
        self.mean.fixed_rows::<D>(0).into()
    }

    /// The velocity.
    #[inline]
    pub fn velocity(&self) -> SVector<f64, D> {
        self.mean.fixed_rows::<D>(D).into()
    }

    /// The covariance of the position.
    #[inline]
    pub fn position_covariance(&self) -> Square<D> {
        self.covariance.fixed_view::<D, D>(0, 0).into()
    }

    /// The covariance of the velocity.
    #[inline]
    pub fn velocity_covariance(&self) -> Square<D> {
        self.covariance.fixed_view::<D, D>(D, D).into()
    }

    /// Moves `seconds` on. The highest derivative takes a random walk that gains `diffusion` of
    /// variance a second on each axis, so two short steps give the same result as one long one.
    #[inline]
    pub fn predict(&mut self, seconds: f64, diffusion: SVector<f64, D>) {
        Self::advance(&mut self.mean, seconds);
        Self::advance(&mut self.covariance, seconds);
        self.covariance.transpose_mut();
        Self::advance(&mut self.covariance, seconds);
        // What a kick to the highest derivative does to the one `k` below it, `seconds` later.
        let effect = [1.0, seconds, seconds * seconds / 2.0];
        for a in 0..Self::ORDER {
            for b in 0..Self::ORDER {
                let (i, j) = (Self::ORDER - 1 - a, Self::ORDER - 1 - b);
                let integral = effect[i] * effect[j] * seconds / (i + j + 1) as f64;
                for axis in 0..D {
                    self.covariance[(a * D + axis, b * D + axis)] += integral * diffusion[axis];
                }
            }
        }
    }

    /// Multiplies by the transition matrix from the left, skipping its zeros.
    #[inline]
    fn advance<const C: usize>(matrix: &mut SMatrix<f64, N, C>, seconds: f64) {
        for column in &mut matrix.data.0 {
            for row in 0..N - D {
                column[row] += seconds * column[row + D];
                if row + 2 * D < N {
                    column[row] += seconds * seconds / 2.0 * column[row + 2 * D];
                }
            }
        }
    }

    /// How well `position`, measured with the covariance `noise`, fits. `None` if neither has any spread.
    #[inline]
    pub fn fit(&self, position: SVector<f64, D>, noise: Square<D>) -> Option<Fit> {
        let (innovation, spread) = (position - self.position(), self.position_covariance() + noise);
        let chi_square = innovation.dot(&(spread.try_inverse()? * innovation));
        Some(Fit { chi_square, vagueness: spread.determinant().ln() })
    }

    /// Takes in `position`, measured with the covariance `noise`, and returns its chi-square.
    /// Does nothing if neither has any spread.
    #[inline]
    pub fn update(&mut self, position: SVector<f64, D>, noise: Square<D>) -> f64 {
        let Some(inverse) = (self.position_covariance() + noise).try_inverse() else { return 0.0 };
        let innovation = position - self.position();
        let cross: SMatrix<f64, N, D> = self.covariance.fixed_columns::<D>(0).into();
        let gain = product(&cross, &inverse);
        self.mean += product(&gain, &innovation);
        self.covariance -= product(&gain, &cross.transpose());
        // The position's columns equal `gain * noise`, which unlike the difference cannot cancel to
        // zero or below when a sharp measurement meets a vague prediction.
        self.covariance.fixed_columns_mut::<D>(0).copy_from(&product(&gain, &noise));
        for column in 1..N {
            for row in 0..column {
                self.covariance[(row, column)] = self.covariance[(column, row)];
            }
        }
        innovation.dot(&(inverse * innovation))
    }

    /// One backward step of Rauch, Tung and Striebel's smoother: `next` is the smoothed filter
    /// `seconds` later, and `diffusion` is what [`predict`](Self::predict) was given.
    pub fn smooth(&mut self, next: &Self, seconds: f64, diffusion: SVector<f64, D>) {
        let mut predicted = *self;
        predicted.predict(seconds, diffusion);
        let Some(factor) = predicted.covariance.cholesky() else { return };
        let mut cross = self.covariance;
        Self::advance(&mut cross, seconds);
        let gain = factor.solve(&cross).transpose();
        self.mean += product(&gain, &(next.mean - predicted.mean));
        let change = product(&gain, &(next.covariance - predicted.covariance));
        self.covariance += product(&change, &gain.transpose());
    }
}

/// The matrix product as plain loops, which unroll; nalgebra's goes through strided views at these sizes.
#[inline(always)]
fn product<const R: usize, const K: usize, const C: usize>(
    left: &SMatrix<f64, R, K>,
    right: &SMatrix<f64, K, C>,
) -> SMatrix<f64, R, C> {
    let mut result = SMatrix::<f64, R, C>::zeros();
    for (sum, weights) in result.data.0.iter_mut().zip(&right.data.0) {
        for (column, weight) in left.data.0.iter().zip(weights) {
            sum.iter_mut().zip(column).for_each(|(sum, value)| *sum += weight * value);
        }
    }
    result
}
