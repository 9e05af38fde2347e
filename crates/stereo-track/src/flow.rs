//! Pyramidal Lucas-Kanade optical flow (Bouguet 2001) with a forward-backward check (Kalal et al. 2010).

use fearless_simd::{Level, Simd, dispatch};
use perception_core::nalgebra::Vector2;
use perception_core::{ImageSize, SettingError, check_range};
use serde::{Deserialize, Serialize};

use crate::Pyramid;
use crate::patch::{Patch, SIDE};

/// The step, in a layer's pixels, at which alignment stops: on the image itself, and on the coarser
/// layers, which only have to bring the next one near.
const FINE_PRECISION: f32 = 0.01;
const COARSE_PRECISION: f32 = 0.1;
/// The points given to a thread at a time.
#[cfg(feature = "threads")]
const BATCH: usize = 128;

/// The settings of [`OpticalFlow`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct FlowConfig {
    /// The most layers of the pyramid used. Each doubles the reach, which is about six pixels with one.
    pub layers: usize,
    /// The standard deviation, in pixels, of the weights in the 16x16 window on the finest layer.
    pub window_sigma: f32,
    /// The most steps on one layer.
    pub max_iterations: usize,
    /// The least gradient, in grey levels a pixel, that a window needs in its weakest direction.
    pub min_texture: f32,
    /// The least correlation, from -1 to 1, between a point's windows in the two frames.
    pub min_correlation: f32,
    /// How far from its start, in pixels, a point may end when followed back. Infinity skips the check.
    pub max_backward_error: f32,
}

impl Default for FlowConfig {
    fn default() -> Self {
        Self {
            layers: 5,
            window_sigma: 4.0,
            max_iterations: 20,
            min_texture: 0.3,
            min_correlation: 0.7,
            max_backward_error: 1.0,
        }
    }
}

/// Why a point could not be followed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lost {
    /// Its window is blank, or holds only a straight edge.
    Flat,
    /// It is outside the first image, or left the second.
    Outside,
    /// It looks different where it ends, or does not come back when followed from there: it was
    /// hidden, or the match is wrong.
    Inconsistent,
}

/// Two frames of different sizes.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a {from} frame is followed by a {to} one")]
pub struct FrameSizesDiffer {
    /// The earlier frame's size.
    pub from: ImageSize,
    /// The later frame's size.
    pub to: ImageSize,
}

/// Follows points from one frame to another.
#[derive(Clone, Debug)]
pub struct OpticalFlow {
    config: FlowConfig,
    fine_weights: [f32; SIDE],
}

impl OpticalFlow {
    /// A tracker with these settings, if they are in range.
    pub fn new(config: FlowConfig) -> Result<Self, SettingError> {
        check_range("layers", config.layers, 1..=12)?;
        check_range("window_sigma", config.window_sigma, 1.0..=100.0)?;
        check_range("max_iterations", config.max_iterations, 1..=1000)?;
        check_range("min_texture", config.min_texture, 0.001..=255.0)?;
        check_range("min_correlation", config.min_correlation, -1.0..=1.0)?;
        check_range("max_backward_error", config.max_backward_error, 0.0..=f32::INFINITY)?;
        let bell: [f32; SIDE] = std::array::from_fn(|i| {
            (-((i as f32 - (SIDE - 1) as f32 / 2.0) / config.window_sigma).powi(2) / 2.0).exp()
        });
        Ok(Self { config, fine_weights: bell.map(|weight| weight / bell.iter().sum::<f32>()) })
    }

    /// For each of `points` in `from`, its column and row in `to`.
    pub fn track(
        &self,
        from: &Pyramid,
        to: &Pyramid,
        points: &[[f32; 2]],
    ) -> Result<Vec<Result<[f32; 2], Lost>>, FrameSizesDiffer> {
        self.track_expecting(from, to, points, [0.0; 2])
    }

    /// As [`track`](Self::track), searching round each point moved by `motion`. With a good guess,
    /// few `layers` do, and a small object is not dragged along by its background.
    pub fn track_expecting(
        &self,
        from: &Pyramid,
        to: &Pyramid,
        points: &[[f32; 2]],
        motion: [f32; 2],
    ) -> Result<Vec<Result<[f32; 2], Lost>>, FrameSizesDiffer> {
        if from.size() != to.size() {
            return Err(FrameSizesDiffer { from: from.size(), to: to.size() });
        }
        let level = Level::new();
        let follow = |&point: &[f32; 2]| {
            let one_way = |from, to, point, motion| dispatch!(level, simd => self.one_way(simd, from, to, point, motion));
            let (start, motion) = (Vector2::from(point), Vector2::from(motion));
            let end = one_way(from, to, start, motion)?;
            let limit = self.config.max_backward_error;
            let returns = limit.is_infinite()
                || one_way(to, from, end, -motion).is_ok_and(|back| (back - start).norm() <= limit);
            if returns { Ok(end.into()) } else { Err(Lost::Inconsistent) }
        };
        #[cfg(feature = "threads")]
        if points.len() > BATCH && rayon::current_num_threads() > 1 {
            use rayon::prelude::*;
            return Ok(points.par_iter().with_min_len(BATCH / 2).map(follow).collect());
        }
        Ok(points.iter().map(follow).collect())
    }

    #[inline(always)]
    fn one_way<S: Simd>(
        &self,
        simd: S,
        from: &Pyramid,
        to: &Pyramid,
        start: Vector2<f32>,
        motion: Vector2<f32>,
    ) -> Result<Vector2<f32>, Lost> {
        let FlowConfig { layers, max_iterations, min_texture, min_correlation, .. } = self.config;
        let is_inside = |point: &Vector2<f32>| {
            let covers = |at: f32, length: usize| (-0.5..length as f32 - 0.5).contains(&at);
            covers(point.x, from.size().width) && covers(point.y, from.size().height)
        };
        if !is_inside(&start) {
            return Err(Lost::Outside);
        }
        let mut end = start + motion;
        for (index, (from, to)) in
            from.layers().iter().zip(to.layers()).enumerate().take(layers).rev()
        {
            let scale = (1 << index) as f32;
            let (weights, precision) = match index {
                0 => (&self.fine_weights, FINE_PRECISION),
                _ => (&[1.0 / SIDE as f32; SIDE], COARSE_PRECISION),
            };
            let Some(patch) = Patch::cut(simd, from, start / scale, weights) else { continue };
            let aligned = if patch.texture() < min_texture {
                Err(Lost::Flat)
            } else {
                patch.align(to, end / scale, max_iterations, precision).ok_or(Lost::Outside)
            };
            // A coarse layer that fails leaves the search to the finer ones.
            match aligned {
                Ok(aligned)
                    if index == 0
                        && is_inside(&aligned)
                        && patch.correlation(to, aligned) < Some(min_correlation) =>
                {
                    return Err(Lost::Inconsistent);
                }
                Ok(aligned) => end = aligned * scale,
                Err(lost) if index == 0 => return Err(lost),
                Err(_) => {}
            }
        }
        Some(end).filter(is_inside).ok_or(Lost::Outside)
    }
}
