//! Where the object under a mask or in a box stands.

use std::ops::RangeInclusive;

use perception_core::nalgebra::{Matrix3, Vector2, Vector3};
use perception_core::{ImageBox, ImageView, Mask, Plane, SettingError, check_range};
use serde::{Deserialize, Serialize};

use crate::{StereoNoise, StereoPoint, StereoRig};

/// Larger areas are thinned to about this many pixels, which changes the result by millimetres.
const MAX_SAMPLES: usize = 1500;
/// Points lower than this over a given ground are ground, not object.
const GROUND_CLEARANCE: f64 = 0.15;

/// The settings of [`Locator`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LocatorConfig {
    /// The object's extent along the line of sight, in metres; the default is a person's.
    /// Its centre is put a quarter of this behind the median of the visible surface, as measured on
    /// KITTI's pedestrians: limbs and flanks pull that median inwards.
    pub thickness: f64,
    /// The noise of the object's pixel and disparity. Errors on one object are alike, so it does not
    /// shrink with the number of pixels.
    pub noise: StereoNoise,
    /// The fewest pixels that make a position.
    pub min_pixels: usize,
}

impl Default for LocatorConfig {
    fn default() -> Self {
        Self { thickness: 0.3, noise: StereoNoise::default(), min_pixels: 8 }
    }
}

/// An object placed by its dominant depth.
#[derive(Clone, Debug, PartialEq)]
pub struct Location {
    /// Its centre.
    pub center: StereoPoint,
    /// The median disparity of its surface.
    pub disparity: f64,
    /// The disparities that were taken to be its surface.
    pub disparities: RangeInclusive<f32>,
    /// The weighted share of the usable pixels that lie on that surface.
    pub support: f64,
}

/// Places objects from the disparities under them, unswayed by background and occluders.
#[derive(Clone, Debug)]
pub struct Locator {
    rig: StereoRig,
    config: LocatorConfig,
    samples: Vec<Sample>,
}

#[derive(Clone, Copy, Debug)]
struct Sample {
    disparity: f32,
    weight: f32,
    pixel: [f32; 2],
}

impl Locator {
    /// A locator with these settings, if they are in range.
    pub fn new(rig: StereoRig, config: LocatorConfig) -> Result<Self, SettingError> {
        check_range("thickness", config.thickness, 0.0..=50.0)?;
        check_range("noise.pixel", config.noise.pixel, 0.001..=100.0)?;
        check_range("noise.disparity", config.noise.disparity, 0.001..=100.0)?;
        check_range("min_pixels", config.min_pixels, 1..=MAX_SAMPLES / 4)?;
        Ok(Self { rig, config, samples: Vec::new() })
    }

    /// The object under `mask`, if enough of its pixels have a depth.
    /// Points on `ground`, if it is given, are left out.
    pub fn in_mask(
        &mut self,
        disparity: ImageView<f32>,
        mask: &Mask,
        ground: Option<&Plane>,
    ) -> Option<Location> {
        let step = mask.area().div_ceil(MAX_SAMPLES).max(1);
        self.locate(disparity, mask.pixels().step_by(step).map(|(x, y)| (x, y, 1.0)), ground)
    }

    /// The object that `area` was drawn round. Most of a box's edge is background, so pixels count
    /// for more the nearer they are to its middle.
    pub fn in_box(
        &mut self,
        disparity: ImageView<f32>,
        area: &ImageBox,
        ground: Option<&Plane>,
    ) -> Option<Location> {
        let (columns, rows) = disparity.size().window(area);
        let step = (columns.len() * rows.len() / MAX_SAMPLES).isqrt() + 1;
        let pixels =
            rows.step_by(step).flat_map(|y| columns.clone().step_by(step).map(move |x| (x, y)));
        let weighted = pixels.map(|(x, y)| {
            let across = 2.0 * (x as f64 - area.center().x) / area.width();
            let down = 2.0 * (y as f64 - area.center().y) / area.height();
            (x, y, ((1.0 - across.abs()).powi(2) * (1.0 - down * down)) as f32)
        });
        self.locate(disparity, weighted, ground)
    }

    fn locate(
        &mut self,
        disparity: ImageView<f32>,
        pixels: impl Iterator<Item = (usize, usize, f32)>,
        ground: Option<&Plane>,
    ) -> Option<Location> {
        let Self { rig, config, samples } = self;
        samples.clear();
        samples.extend(pixels.filter_map(|(x, y, weight)| {
            let disparity = disparity.known(x, y)?;
            let position = rig.position(Vector2::new(x as f64, y as f64), disparity.into())?;
            let is_clear =
                ground.is_none_or(|ground| ground.height_of(position) > GROUND_CLEARANCE);
            (is_clear && weight > 0.0).then_some(Sample {
                disparity,
                weight,
                pixel: [x as f32, y as f32],
            })
        }));
        samples.sort_by(|a, b| a.disparity.total_cmp(&b.disparity));
        let surface = heaviest_run(samples, |disparity| {
            let resolution = rig
                .depth(disparity.into())
                .map_or(f64::INFINITY, |depth| rig.depth_resolution(depth));
            // Twice the thickness takes in swinging limbs; two deviations either way, the noise.
            (2.0 * config.thickness / resolution + 4.0 * config.noise.disparity) as f32
        });
        if surface.len() < config.min_pixels {
            return None;
        }

        let median = f64::from(surface[surface.len() / 2].disparity);
        let pixel =
            surface.iter().map(|sample| Vector2::from(sample.pixel).cast()).sum::<Vector2<f64>>()
                / surface.len() as f64;
        let seen = rig.triangulate(pixel, median, config.noise)?;
        let away: Vector3<f64> = rig.ray(pixel).xy().normalize().push(0.0);
        let weight =
            |samples: &[Sample]| samples.iter().map(|sample| f64::from(sample.weight)).sum::<f64>();
        Some(Location {
            center: StereoPoint {
                position: seen.position + away * config.thickness / 4.0,
                covariance: seen.covariance
                    + Matrix3::identity() * (config.thickness / 4.0).powi(2),
            },
            disparity: median,
            disparities: surface[0].disparity..=surface[surface.len() - 1].disparity,
            support: weight(surface) / weight(samples),
        })
    }
}

/// The heaviest run of `sorted` that reaches no further below its last disparity than `span` of it.
fn heaviest_run(sorted: &[Sample], span: impl Fn(f32) -> f32) -> &[Sample] {
    let (mut start, mut weight, mut best) = (0, 0.0, (0.0, 0..0));
    for (end, sample) in sorted.iter().enumerate() {
        weight += f64::from(sample.weight);
        let least = sample.disparity - span(sample.disparity);
        while sorted[start].disparity < least {
            weight -= f64::from(sorted[start].weight);
            start += 1;
        }
        if weight >= best.0 {
            best = (weight, start..end + 1);
        }
    }
    &sorted[best.1]
}
