//! How far estimated positions lie from the true ones.

use std::ops::AddAssign;

use perception_core::nalgebra::Vector3;

use crate::MetricError;
use crate::error::check_finite;
use crate::ratio::ratio;

/// Gathers the errors of positions, with z up. Each figure is 0 before the first position.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TrajectoryError {
    count: u64,
    signed: Vector3<f64>,
    absolute: Vector3<f64>,
    squared: Vector3<f64>,
    over_ground: f64,
    in_space: f64,
}

impl TrajectoryError {
    /// Adds one moment's true and estimated position.
    pub fn push(
        &mut self,
        truth: impl Into<Vector3<f64>>,
        estimate: impl Into<Vector3<f64>>,
    ) -> Result<(), MetricError> {
        let error = estimate.into() - truth.into();
        check_finite("the error of a position", error.iter().copied())?;
        *self += &Self {
            count: 1,
            signed: error,
            absolute: error.abs(),
            squared: error.component_mul(&error),
            over_ground: error.xy().norm(),
            in_space: error.norm(),
        };
        Ok(())
    }

    /// How many positions were added.
    pub fn count(&self) -> u64 {
        self.count
    }

    /// The mean distance in space.
    pub fn mae(&self) -> f64 {
        self.mean(self.in_space)
    }

    /// The mean distance seen from above, which does not depend on how high up an object is tracked.
    pub fn mean_offset(&self) -> f64 {
        self.mean(self.over_ground)
    }

    /// The mean of estimate less truth along each axis.
    pub fn bias(&self) -> Vector3<f64> {
        self.signed.map(|sum| self.mean(sum))
    }

    /// The mean absolute error along each axis.
    pub fn mae_per_axis(&self) -> Vector3<f64> {
        self.absolute.map(|sum| self.mean(sum))
    }

    /// The root of the mean squared error along each axis.
    pub fn rmse_per_axis(&self) -> Vector3<f64> {
        self.squared.map(|sum| self.mean(sum).sqrt())
    }

    fn mean(&self, sum: f64) -> f64 {
        ratio(sum, self.count as f64)
    }
}

impl AddAssign<&Self> for TrajectoryError {
    fn add_assign(&mut self, other: &Self) {
        self.count += other.count;
        self.signed += other.signed;
        self.absolute += other.absolute;
        self.squared += other.squared;
        self.over_ground += other.over_ground;
        self.in_space += other.in_space;
    }
}
