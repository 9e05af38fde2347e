//! Tells obstacles from ground by the U-disparity map, with no plane.

use perception_core::{Image, ImageSize, ImageView, Mask, SettingError, check_range};
use serde::{Deserialize, Serialize};

use crate::StereoRig;
use crate::uv_disparity::{bin_of, u_disparity};

/// Parallaxes of this many pixels and more are never obstacles, which bounds the histograms.
const MAX_BINS: usize = 4096;

/// The settings of [`ObstacleMasks`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ObstacleConfig {
    /// The most that the camera can be above the ground, in metres.
    pub max_camera_height: f64,
    /// The least height of an obstacle, in metres.
    pub min_height: f64,
    /// Gaps in the obstacles of up to twice this many pixels are closed.
    pub closing_radius: usize,
}

impl Default for ObstacleConfig {
    fn default() -> Self {
        Self { max_camera_height: 3.0, min_height: 0.2, closing_radius: 2 }
    }
}

/// The left image's pixels, split by whether they stand upright.
#[derive(Clone, Debug, PartialEq)]
pub struct ObstacleMasks {
    /// The pixels that share their disparity with more of their column than ground would.
    pub obstacles: Mask,
    /// The other known pixels: ground, but also roofs and other level surfaces.
    pub ground: Mask,
}

impl ObstacleMasks {
    /// Splits a disparity map.
    pub fn new(
        rig: &StereoRig,
        disparity: ImageView<f32>,
        config: &ObstacleConfig,
    ) -> Result<Self, SettingError> {
        check_range("max_camera_height", config.max_camera_height, 0.0..=1000.0)?;
        check_range("min_height", config.min_height, 0.0..=1000.0)?;
        check_range("closing_radius", config.closing_radius, 0..=100)?;
        let obstacles = close(upright(rig, disparity, config), config.closing_radius);
        let ground = Image::from_fn(disparity.size(), |x, y| {
            !obstacles[(x, y)] && disparity[(x, y)].is_finite()
        });
        Ok(Self { obstacles: obstacles.into(), ground: ground.into() })
    }
}

/// The obstacle pixels, before closing. Columns are judged apart, so `disparity` may be a few of them.
///
/// Ground `h` below the camera stays in one bin for `h / baseline` rows, whatever the range; an
/// obstacle of height `h` at parallax `p` for `h p / baseline`.
pub(crate) fn upright(
    rig: &StereoRig,
    disparity: ImageView<f32>,
    config: &ObstacleConfig,
) -> Image<bool> {
    let parallax = disparity.map(|&value| rig.parallax(value.into()) as f32);
    let largest = parallax.pixels().iter().copied().fold(0.0, f32::max);
    let bins = (largest as usize).min(MAX_BINS) + 2;
    let counts = u_disparity(parallax.view(), bins);
    let rows_allowed: Vec<_> = (0..bins)
        .map(|bin| {
            ((config.max_camera_height + config.min_height * bin as f64) / rig.baseline()) as u32
        })
        .collect();
    Image::from_fn(parallax.size(), |x, y| {
        bin_of(parallax[(x, y)], bins).is_some_and(|bin| counts[(x, bin)] > rows_allowed[bin])
    })
}

/// Morphological closing with a square.
fn close(image: Image<bool>, radius: usize) -> Image<bool> {
    [true, false].into_iter().fold(image, |image, value| spread(&image, value, radius))
}

/// Gives `value` to every pixel within `radius` of one that has it.
fn spread(image: &Image<bool>, value: bool, radius: usize) -> Image<bool> {
    let ImageSize { width, height } = image.size();
    let merge = |into: &mut [bool], from: &[bool]| {
        into.iter_mut()
            .zip(from)
            .for_each(|(into, &from)| *into = ((*into == value) | (from == value)) == value);
    };
    let mut across = image.clone();
    for (into, from) in across.rows_mut().zip(image.rows()) {
        for shift in 1..=radius.min(width) {
            merge(&mut into[shift..], from);
            merge(into, &from[shift..]);
        }
    }
    let mut result = across.clone();
    for (y, into) in result.rows_mut().enumerate() {
        (y.saturating_sub(radius)..height.min(y + radius + 1))
            .for_each(|y| merge(into, across.row(y)));
    }
    result
}
