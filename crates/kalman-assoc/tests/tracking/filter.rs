//! The filter against the textbook's equations on whole matrices.

use approx::{assert_abs_diff_eq, assert_relative_eq};
use kalman_assoc::Kalman;
use kalman_assoc::nalgebra::{DMatrix, DVector, Matrix2, Vector2};
use proptest::prelude::*;

use crate::seeded;

/// The transition and the process noise, by Van Loan's matrix exponential.
fn discretised(n: usize, seconds: f64, diffusion: Vector2<f64>) -> (DMatrix<f64>, DMatrix<f64>) {
    let mut joint = DMatrix::zeros(2 * n, 2 * n);
    for i in 0..n - 2 {
        (joint[(i, i + 2)], joint[(n + i + 2, n + i)]) = (-seconds, seconds);
    }
    for axis in 0..2 {
        joint[(n - 2 + axis, 2 * n - 2 + axis)] = diffusion[axis] * seconds;
    }
    // The matrix is nilpotent, so its series ends.
    let identity = DMatrix::identity(2 * n, 2 * n);
    let exp = (1..7).rev().fold(identity.clone(), |sum, k| &identity + &joint * sum / f64::from(k));
    let transition = exp.view((n, n), (n, n)).transpose();
    let noise = &transition * exp.view((0, n), (n, n));
    (transition, noise)
}

fn equals_the_textbook<const N: usize>(steps: &[(f64, [f64; 2], f64)]) {
    let diffusion = Vector2::new(2.0, 0.5);
    let mut filter = Kalman::<2, N>::new(
        Vector2::zeros(),
        Matrix2::identity(),
        Vector2::x(),
        Matrix2::identity() * 9.0,
    );
    let mut x = DVector::from_column_slice(filter.mean.as_slice());
    let mut p = DMatrix::from_column_slice(N, N, filter.covariance.as_slice());
    let h = DMatrix::identity(2, N);
    for &(seconds, position, correlation) in steps {
        let noise = Matrix2::new(1.0, correlation, correlation, 1.0) * 0.1;
        let (f, q) = discretised(N, seconds, diffusion);
        (x, p) = (&f * x, &f * p * f.transpose() + q);
        let y = DVector::from_column_slice(&position) - &h * &x;
        let s = &h * &p * h.transpose() + DMatrix::from_column_slice(2, 2, noise.as_slice());
        let inverse = s.clone().try_inverse().unwrap();
        let gain = &p * h.transpose() * &inverse;
        (x, p) = (x + &gain * &y, &p - gain * &h * &p);

        filter.predict(seconds, diffusion);
        let fit = filter.fit(position.into(), noise).unwrap();
        filter.update(position.into(), noise);
        assert_relative_eq!(fit.chi_square, y.dot(&(inverse * &y)), max_relative = 1e-8);
        assert_abs_diff_eq!(fit.vagueness, s.determinant().ln(), epsilon = 1e-8);
        assert_abs_diff_eq!(filter.mean.as_slice(), x.as_slice(), epsilon = 1e-8);
        assert_abs_diff_eq!(filter.covariance.as_slice(), p.as_slice(), epsilon = 1e-8);
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn constant_velocity_and_constant_acceleration_equal_the_textbook(
        steps in prop::collection::vec((0.01..2.0, [-9.0..9.0, -9.0..9.0], -0.9..0.9), 1..8)
    ) {
        equals_the_textbook::<4>(&steps);
        equals_the_textbook::<6>(&steps);
    }
}

#[test]
fn smoothing_tells_the_first_state_the_velocity_found_later() {
    let (noise, diffusion) = (Matrix2::identity() * 1e-4, Vector2::repeat(1e-4));
    let mut first =
        Kalman::<2, 4>::new(Vector2::zeros(), noise, Vector2::zeros(), Matrix2::identity() * 100.0);
    let mut second = first;
    second.predict(1.0, diffusion);
    second.update(Vector2::new(3.0, -1.0), noise);
    first.smooth(&second, 1.0, diffusion);
    assert_abs_diff_eq!(first.velocity(), Vector2::new(3.0, -1.0), epsilon = 1e-3);
    assert_relative_eq!(
        first.velocity_covariance(),
        second.velocity_covariance(),
        max_relative = 1e-3
    );
}
