//! The points of a disparity map that stand on the ground, thinned to an even spacing.

use perception_core::nalgebra::{UnitQuaternion, Vector2, Vector3};
use perception_core::{ImageView, Plane, Point, Scan, Timestamp};
use stereo_geom::StereoRig;

use super::ridges::Ridges;

/// Points are kept between half this far apart and this far, in metres, so that a near car costs no more than a far one.
pub(super) const SPACING: f64 = 0.08;
/// Lower points are ground, kerbs and grass. The second part grows with range, as the plane's error does.
const CLEARANCE: (f64, f64) = (0.2, 0.005);
/// Higher points are left out. What reaches this height is a wall, a pole or a tree.
pub(super) const CEILING: f64 = 2.7;
/// A surface whose depth changes this many times faster than its width is the smear between an
/// object and its background.
const STEEPEST: f64 = 6.0;
/// Disparities this close, in pixels, may differ by noise alone.
const NOISE: f64 = 0.5;
/// The pixels to each side over which that slope is taken.
const SLOPE_REACH: usize = 2;

/// In level axes: the rig's, turned until the ground's normal is z.
#[derive(Clone, Debug, Default)]
pub(super) struct Obstacles {
    pub points: Vec<Point>,
    /// Each point's column and row.
    pub pixels: Vec<[usize; 2]>,
    /// The square metres of surface that each stands for.
    pub areas: Vec<f32>,
    /// Each one's height above the ground.
    pub heights: Vec<f32>,
    /// From the rig's axes to the level ones.
    pub level: UnitQuaternion<f64>,
    /// The ground's z.
    pub floor: f64,
    samples: Vec<Sample>,
    ridges: Ridges,
}

#[derive(Clone, Copy, Debug)]
struct Sample {
    pixel: [usize; 2],
    position: Vector3<f64>,
    depth: f64,
    area: f32,
}

impl Obstacles {
    pub fn scan(&self) -> Scan<'_> {
        Scan { intensity: Some(&self.heights), ..Scan::new(&self.points, Timestamp::ZERO) }
    }

    pub fn refill(
        &mut self,
        rig: &StereoRig,
        disparity: ImageView<f32>,
        ground: &Plane,
        max_range: f64,
    ) {
        self.points.clear();
        self.pixels.clear();
        self.areas.clear();
        self.heights.clear();
        self.level =
            UnitQuaternion::rotation_between(&ground.normal, &Vector3::z()).unwrap_or_default();
        self.floor = -ground.offset;
        self.sample(rig, disparity, ground, max_range);
        self.ridges.reset(rig, disparity.width(), max_range);
        self.samples
            .iter()
            .for_each(|sample| self.ridges.add(sample.pixel[0], sample.depth, sample.area));
        for &Sample { pixel, position, depth, area } in &self.samples {
            if self.ridges.holds(pixel[0], depth, rig.depth_resolution(depth)) {
                self.points.push((self.level * position).cast().into());
                self.pixels.push(pixel);
                self.areas.push(area);
                self.heights.push(ground.height_of(position) as f32);
            }
        }
    }

    fn sample(
        &mut self,
        rig: &StereoRig,
        disparity: ImageView<f32>,
        ground: &Plane,
        max_range: f64,
    ) {
        self.samples.clear();
        let stride = |depth: f64| {
            1 << ((SPACING * rig.focal_length() / depth) as usize).clamp(1, 1 << 10).ilog2()
        };
        let (finest, least) = (stride(max_range), rig.disparity(max_range) as f32);
        for (y, row) in disparity.rows().enumerate().step_by(finest) {
            for (x, &value) in
                row.iter().enumerate().step_by(finest).filter(|(_, value)| **value >= least)
            {
                let Some(depth) = rig.depth(value.into()) else { continue };
                let stride: usize = stride(depth);
                if (x | y) & (stride - 1) != 0 {
                    continue;
                }
                let position = rig.center() + rig.ray(Vector2::new(x as f64, y as f64)) * depth;
                let heights = CLEARANCE.0 + CLEARANCE.1 * depth..CEILING;
                if heights.contains(&ground.height_of(position)) && !is_smear(rig, row, x, depth) {
                    let area = (stride as f64 * depth / rig.focal_length()).powi(2) as f32;
                    self.samples.push(Sample { pixel: [x, y], position, depth, area });
                }
            }
        }
    }
}

fn is_smear(rig: &StereoRig, row: &[f32], x: usize, depth: f64) -> bool {
    let width = SLOPE_REACH as f64 * depth / rig.focal_length();
    let most = (STEEPEST * width / rig.depth_resolution(depth)).max(NOISE) as f32;
    [x.wrapping_sub(SLOPE_REACH), x + SLOPE_REACH]
        .into_iter()
        .any(|beside| row.get(beside).is_some_and(|value| (value - row[x]).abs() > most))
}
