//! The ground plane of each frame: RANSAC, then a refit weighted by uncertainty.

use perception_core::nalgebra::{Vector2, Vector3};
use perception_core::{Image, ImageSize, ImageView, Mask, Plane, SettingError, check_range};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use serde::{Deserialize, Serialize};

use crate::obstacles::upright;
use crate::{ObstacleConfig, StereoRig};

/// The map is sampled on a grid of about this many columns and rows.
const GRID: usize = 80;
/// The chance that RANSAC has drawn three ground points when it stops.
const CONFIDENCE: f64 = 0.999;
/// A point is on the plane within this many standard deviations.
const GATE: f64 = 2.0;
const REFITS: usize = 4;
/// Samples nearer than this many camera heights crowd onto the same bumps, and weigh less for it.
const CROWDED_WITHIN: f64 = 10.0;

/// The settings of [`GroundEstimator`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct GroundConfig {
    /// The most that the camera can lean from level, in radians.
    pub max_tilt: f64,
    /// The least that it can be above the ground, in metres.
    pub min_camera_height: f64,
    /// The most that it can be above the ground, in metres.
    pub max_camera_height: f64,
    /// The greatest depth used, in metres.
    pub max_depth: f64,
    /// The standard deviation of real ground about a plane, in metres.
    pub roughness: f64,
    /// The standard deviation of a disparity on the ground, in pixels.
    pub disparity_noise: f64,
    /// The least share of the image that a plane must explain to be believed.
    pub min_support: f64,
    /// The most planes that RANSAC tries.
    pub max_iterations: usize,
    /// The seed of its draws, the same for every frame.
    pub seed: u64,
}

impl Default for GroundConfig {
    fn default() -> Self {
        Self {
            max_tilt: 0.6,
            min_camera_height: 0.1,
            max_camera_height: 10.0,
            max_depth: 40.0,
            roughness: 0.025,
            disparity_noise: 0.4,
            min_support: 0.02,
            max_iterations: 300,
            seed: 0,
        }
    }
}

/// The ground as of one frame.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ground {
    /// The plane, in the rig's axes.
    pub plane: Plane,
    /// The share of the image that it explained when it was found.
    pub support: f64,
    /// How many frames ago it was found: above zero while no ground is in view.
    pub age: u64,
}

/// Finds the ground anew in each frame, so it follows a moving camera without lag, and keeps the
/// last good plane while none is in view.
#[derive(Clone, Debug)]
pub struct GroundEstimator {
    rig: StereoRig,
    config: GroundConfig,
    last: Option<Ground>,
    samples: Vec<Sample>,
}

#[derive(Clone, Copy, Debug)]
struct Sample {
    position: Vector3<f64>,
    depth: f64,
    /// The relative error of its depth. Its error in height is this share of the camera's height.
    blur: f64,
}

impl GroundEstimator {
    /// An estimator with these settings, if they are in range.
    pub fn new(rig: StereoRig, config: GroundConfig) -> Result<Self, SettingError> {
        check_range("max_tilt", config.max_tilt, 0.0..=1.5)?;
        check_range("max_camera_height", config.max_camera_height, 0.01..=1000.0)?;
        check_range(
            "min_camera_height",
            config.min_camera_height,
            0.001..=config.max_camera_height,
        )?;
        check_range("max_depth", config.max_depth, 0.1..=10_000.0)?;
        check_range("roughness", config.roughness, 0.0001..=10.0)?;
        check_range("disparity_noise", config.disparity_noise, 0.0..=10.0)?;
        check_range("min_support", config.min_support, 0.0..=1.0)?;
        check_range("max_iterations", config.max_iterations, 1..=100_000)?;
        Ok(Self { rig, config, last: None, samples: Vec::new() })
    }

    /// The ground in this frame, or the last good one; `None` until there has been one.
    pub fn update(&mut self, disparity: ImageView<f32>) -> Option<Ground> {
        let tried = self.sample(disparity);
        let found = self.search().and_then(|plane| self.refit(plane)).map(|plane| Ground {
            plane,
            support: self.inliers(&plane).count() as f64 / tried as f64,
            age: 0,
        });
        let kept = self.last.map(|last| Ground { age: last.age + 1, ..last });
        self.last = found.filter(|ground| ground.support >= self.config.min_support).or(kept);
        self.last
    }

    /// Forgets the last good plane.
    pub fn reset(&mut self) {
        self.last = None;
    }

    /// The pixels that lie on `plane` to within their uncertainty, up to `max_depth`.
    pub fn mask(&self, disparity: ImageView<f32>, plane: &Plane) -> Mask {
        let height = plane.height_of(self.rig.center());
        Mask::from_fn(disparity.size(), &disparity.size().bounds(), |x, y| {
            self.at(x, y, disparity[(x, y)])
                .is_some_and(|sample| self.misfit(&sample, plane, height) < 1.0)
        })
    }

    fn at(&self, x: usize, y: usize, disparity: f32) -> Option<Sample> {
        let depth =
            self.rig.depth(disparity.into()).filter(|&depth| depth <= self.config.max_depth)?;
        let position = self.rig.position(Vector2::new(x as f64, y as f64), disparity.into())?;
        Some(Sample {
            position,
            depth,
            blur: self.config.disparity_noise / self.rig.parallax(disparity.into()),
        })
    }

    /// Takes the grid's points that are not obstacles, and returns the size of the grid.
    fn sample(&mut self, disparity: ImageView<f32>) -> usize {
        let ImageSize { width, height } = disparity.size();
        let (across, down) = ((width / GRID).max(1), (height / GRID).max(1));
        let column = |index: usize| index * across + across / 2;
        let columns = Image::from_fn(ImageSize::new(width / across, height), |x, y| {
            disparity[(column(x), y)]
        });
        let config = ObstacleConfig {
            max_camera_height: self.config.max_camera_height,
            ..ObstacleConfig::default()
        };
        let obstacles = upright(&self.rig, columns.view(), &config);
        self.samples.clear();
        for y in (0..height).step_by(down) {
            for x in (0..columns.width()).filter(|&x| !obstacles[(x, y)]) {
                self.samples.extend(self.at(column(x), y, columns[(x, y)]));
            }
        }
        columns.width() * height.div_ceil(down)
    }

    fn search(&self) -> Option<Plane> {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(self.config.seed);
        let mut last = self.last.map(|ground| ground.plane);
        let (mut best, mut best_score, mut needed) = (None, 0.0, f64::INFINITY);
        for iteration in 0..self.config.max_iterations {
            if iteration as f64 > needed {
                break;
            }
            let drawn = self.samples.sample_array::<_, 3>(&mut random)?;
            let plane = last.take().or_else(|| Plane::through(drawn.map(|sample| sample.position)));
            let Some(plane) = plane.filter(|plane| self.is_plausible(plane)) else { continue };
            let score = self.score(&plane);
            if score > best_score {
                (best, best_score) = (Some(plane), score);
                needed = (1.0 - CONFIDENCE).ln()
                    / (-(score / self.samples.len() as f64).powi(3)).ln_1p();
            }
        }
        best
    }

    /// Points count by how well they fit. Nothing can be seen under the ground, so those count against.
    fn score(&self, plane: &Plane) -> f64 {
        let height = plane.height_of(self.rig.center());
        let vote = |sample: &Sample| {
            let misfit = self.misfit(sample, plane, height);
            let is_buried = misfit > 4.0 && plane.height_of(sample.position) < 0.0;
            (1.0 - misfit).max(0.0) - 0.5 * f64::from(u8::from(is_buried))
        };
        self.samples.iter().map(vote).sum()
    }

    fn refit(&self, plane: Plane) -> Option<Plane> {
        (0..REFITS).try_fold(plane, |plane, _| {
            let height = plane.height_of(self.rig.center());
            let weighted = self.inliers(&plane).map(|(sample, misfit)| {
                // The ground that a pixel covers goes by the cube of its depth.
                let crowding = (CROWDED_WITHIN * height / sample.depth).powi(3).max(1.0);
                let variance =
                    crowding * self.config.roughness.powi(2) + (height * sample.blur).powi(2);
                (sample.position, (1.0 - misfit) / variance)
            });
            Plane::fit(weighted).filter(|plane| self.is_plausible(plane))
        })
    }

    fn inliers(&self, plane: &Plane) -> impl Iterator<Item = (&Sample, f64)> {
        let height = plane.height_of(self.rig.center());
        let misfits =
            self.samples.iter().map(move |sample| (sample, self.misfit(sample, plane, height)));
        misfits.filter(|(_, misfit)| *misfit < 1.0)
    }

    /// The squared distance from `plane`, in gates, for a camera `height` above it.
    #[inline]
    fn misfit(&self, sample: &Sample, plane: &Plane, height: f64) -> f64 {
        let variance = self.config.roughness.powi(2) + (height * sample.blur).powi(2);
        plane.height_of(sample.position).powi(2) / (GATE * GATE * variance)
    }

    fn is_plausible(&self, plane: &Plane) -> bool {
        let heights = self.config.min_camera_height..=self.config.max_camera_height;
        plane.tilt() <= self.config.max_tilt
            && heights.contains(&plane.height_of(self.rig.center()))
    }
}
