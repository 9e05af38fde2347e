//! Frames of KITTI's object benchmark, whose scan and labels say where things really are.

use anyhow::{Context, Result};
use perception_core::nalgebra::Vector3;
use perception_core::{Camera, DisparityMap, Plane};
use perception_io::camera::{read_calibration, read_gray};
use perception_io::{Coordinates, kitti, read_cloud};
use stereo_geom::{
    GroundConfig, GroundEstimator, Locator, LocatorConfig, SemiGlobalMatcher, StereoRig,
};

use crate::data;

/// The road is taken to be the lane ahead: this far to either side, in metres.
const HALF_LANE: f64 = 1.5;
/// Where the scan's heights spread over this many metres, the road has ended.
const OBSTACLE: f64 = 0.3;

/// One frame, matched with the default settings.
pub struct Scene {
    rig: StereoRig,
    disparity: DisparityMap,
    scan: Vec<Vector3<f64>>,
    /// The plane found from the images.
    pub ground: Plane,
    /// The labelled objects.
    pub labels: Vec<kitti::Row>,
}

impl Scene {
    /// The frame `name` of `kitti-object`.
    pub fn load(name: &str) -> Result<Self> {
        let file = |folder: &str, extension: &str| {
            data(&format!("kitti-object/{folder}/{name}.{extension}"))
        };
        let calibration = read_calibration(file("calib", "txt")?)?;
        let rig = StereoRig::new(&calibration)?;
        let (left, right) =
            (read_gray(file("image_2", "png")?)?, read_gray(file("image_3", "png")?)?);
        let disparity = SemiGlobalMatcher::default().compute(left.view(), right.view())?;
        let ground =
            GroundEstimator::new(rig.clone(), GroundConfig::default())?.update(disparity.view());
        let to_rig =
            Camera::TO_OPTICAL.transpose() * calibration.lidar_to_camera.context("no LiDAR")?;
        let points = read_cloud(file("velodyne", "bin")?, &Coordinates::default())?.points;
        Ok(Self {
            rig,
            disparity,
            scan: points
                .into_iter()
                .map(|point| to_rig * Vector3::from(point).cast().push(1.0))
                .collect(),
            ground: ground.context("no ground was found")?.plane,
            labels: kitti::read_objects(file("label_2", "txt")?)?,
        })
    }

    /// For each two metres of the lane, out to 25 m or to the first obstacle, their middle and the
    /// median height of the scan over the plane.
    pub fn road_heights(&self) -> Vec<(f64, f64)> {
        let height_at = |range: f64| {
            let stretch = self
                .scan
                .iter()
                .filter(|point| (point.x - range).abs() <= 1.0 && point.y.abs() <= HALF_LANE);
            let mut heights: Vec<_> = stretch.map(|&point| self.ground.height_of(point)).collect();
            heights.sort_by(f64::total_cmp);
            let tenth = |index: usize| heights.get(heights.len() * index / 10).copied();
            (tenth(9)? - tenth(1)? < OBSTACLE).then_some((range, tenth(5)?))
        };
        (3..=12).map_while(|step| height_at(f64::from(2 * step))).collect()
    }

    /// How far, along the ground, an object placed from its image box alone is from its label.
    pub fn offset(&self, label: &kitti::Row) -> Result<f64> {
        let mut locator = Locator::new(self.rig.clone(), LocatorConfig::default())?;
        let found = locator
            .in_box(self.disparity.view(), &label.image_box, Some(&self.ground))
            .context("no depth")?;
        let truth = label.box3.context("the label has no 3D box")?.center;
        Ok((self.ground.project(found.center.position) - self.ground.project(truth)).norm())
    }
}
