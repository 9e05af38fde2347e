//! Scores of disparity maps and of optical flow.

use crate::MetricError;
use crate::ratio::{ratio, share};

/// When a pixel's estimate counts as bad: its error passes both limits.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tolerance {
    /// The error allowed, in pixels.
    pub pixels: f32,
    /// The error allowed, as a share of the true disparity or of the true flow's length.
    pub relative: f32,
}

impl Tolerance {
    /// KITTI 2015's D1 and Fl: 3 pixels and 5%.
    pub const KITTI: Self = Self { pixels: 3.0, relative: 0.05 };

    /// Middlebury's "bad `pixels`".
    pub const fn pixels(pixels: f32) -> Self {
        Self { pixels, relative: 0.0 }
    }
}

/// Gathers the errors of disparity or flow over the pixels that have a truth.
/// A value that is `None`, NaN or infinite is missing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PixelError {
    tolerance: Tolerance,
    known: u64,
    estimated: u64,
    bad: u64,
    sum: f64,
    squared: f64,
}

impl PixelError {
    /// No pixels yet.
    pub fn new(tolerance: Tolerance) -> Self {
        Self { tolerance, known: 0, estimated: 0, bad: 0, sum: 0.0, squared: 0.0 }
    }

    /// Adds a disparity map, pixel by pixel, as `f32` or `Option<f32>`.
    pub fn push_disparity(
        &mut self,
        truth: impl IntoIterator<Item: Into<Option<f32>>>,
        estimate: impl IntoIterator<Item: Into<Option<f32>>>,
    ) -> Result<(), MetricError> {
        let along_row = |disparity: Option<f32>| disparity.map(|value| [value, 0.0]);
        self.push_flow(
            truth.into_iter().map(|value| along_row(value.into())),
            estimate.into_iter().map(|value| along_row(value.into())),
        )
    }

    /// Adds flow vectors, dense or at chosen points, as `[f32; 2]` or `Option<[f32; 2]>`.
    pub fn push_flow(
        &mut self,
        truth: impl IntoIterator<Item: Into<Option<[f32; 2]>>>,
        estimate: impl IntoIterator<Item: Into<Option<[f32; 2]>>>,
    ) -> Result<(), MetricError> {
        let (mut truth, mut estimate) = (truth.into_iter(), estimate.into_iter());
        let (mut total, mut count) = (*self, 0);
        loop {
            match (truth.next(), estimate.next()) {
                (Some(truth), Some(estimate)) => total.add(truth.into(), estimate.into()),
                (None, None) => break,
                (one, other) => {
                    return Err(MetricError::LengthMismatch {
                        truth: count + one.map_or(0, |_| 1 + truth.count()),
                        results: count + other.map_or(0, |_| 1 + estimate.count()),
                    });
                }
            }
            count += 1;
        }
        *self = total;
        Ok(())
    }

    fn add(&mut self, truth: Option<[f32; 2]>, estimate: Option<[f32; 2]>) {
        let is_finite = |[u, v]: &[f32; 2]| u.is_finite() && v.is_finite();
        let length = |u: f32, v: f32| (f64::from(u).powi(2) + f64::from(v).powi(2)).sqrt();
        let Some([true_u, true_v]) = truth.filter(is_finite) else { return };
        self.known += 1;
        let Some([u, v]) = estimate.filter(is_finite) else { return };
        let error = length(u - true_u, v - true_v);
        let relative = f64::from(self.tolerance.relative) * length(true_u, true_v);
        self.estimated += 1;
        self.bad += u64::from(error > relative.max(self.tolerance.pixels.into()));
        self.sum += error;
        self.squared += error * error;
    }

    /// The share of the pixels with a truth that have an estimate.
    pub fn density(&self) -> f64 {
        share(self.estimated, self.known)
    }

    /// The share of the estimates that are bad.
    pub fn bad_share(&self) -> f64 {
        share(self.bad, self.estimated)
    }

    /// The share of the pixels with a truth whose estimate is bad or missing.
    pub fn bad_or_missing_share(&self) -> f64 {
        share(self.bad + self.known - self.estimated, self.known)
    }

    /// The estimates' mean error in pixels: for flow, the end-point error.
    pub fn mean_error(&self) -> f64 {
        ratio(self.sum, self.estimated as f64)
    }

    /// The root of the estimates' mean squared error.
    pub fn rmse(&self) -> f64 {
        ratio(self.squared, self.estimated as f64).sqrt()
    }
}
