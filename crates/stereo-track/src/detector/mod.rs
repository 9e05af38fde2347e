//! Finds objects in the stereo cloud itself.

mod obstacles;
mod ridges;
mod sizes;

use perception_core::nalgebra::{Vector2, Vector3};
use perception_core::{
    Box3, Class, ClassScores, Classifier, Cluster, Clusterer, Depth, Detection, Detector, ImageBox,
    Mask, PointCloud, SettingError, Shot, Sighting, StageError, check_range,
};
use serde::{Deserialize, Serialize};
use stereo_geom::StereoRig;

use self::obstacles::{CEILING, Obstacles, SPACING};
use crate::carrier::median;
use crate::placer::CAR;

/// The least surface of an object, in square metres: a head and a shoulder.
const MIN_AREA: f32 = 0.05;
/// The most that an object's lowest visible point can be above the ground: head and shoulders over a car.
const HIGHEST_BASE: f64 = 1.6;
/// The heights of the tops of objects. Below lie bollards and bushes, above walls and trees.
const TOPS: std::ops::Range<f64> = 0.7..CEILING - 0.35;
/// The farthest that objects are sought with any rig, in metres.
const FARTHEST: f64 = 100.0;
/// The longest object, in metres.
const LONGEST: f64 = 7.0;
/// How far a person's middle lies behind the median of their visible surface, in metres.
const BEHIND_SURFACE: f64 = 0.08;
/// The factor on the odds of a cyclist. Stereo often loses the bicycle, which leaves the shape of a person,
/// and training gives a rider about three times the weight that their share of a street does.
const RIDER_ODDS: f32 = 0.3;

/// The settings of a [`CloudDetector`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CloudConfig {
    /// Objects are sought out to the depth that has this many pixels of parallax: 30 m on KITTI's rig.
    pub min_parallax: f64,
    /// The factor on the classifier's odds of a road user. A street has far more clutter for each of
    /// them than the scenes that it learned from.
    pub prior_odds: f32,
    /// The least score for which an object is reported.
    pub min_score: f32,
}

impl Default for CloudConfig {
    fn default() -> Self {
        Self { min_parallax: 13.0, prior_odds: 0.11, min_score: 0.03 }
    }
}

/// A [`Detector`] was given an image without the depth that it needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "the detector that works on the stereo cloud needs a stereo pair; for one camera, give an image detector"
)]
pub struct NeedsDepth;

/// Something that stands on the ground and has the size of a road user.
#[derive(Clone, Debug)]
pub struct Candidate {
    /// Its points as a classifier gets them.
    pub cloud: PointCloud,
    /// Each point's column and row.
    pub pixels: Vec<[usize; 2]>,
}

/// Takes away the ground, clusters what stands on it, and classifies each cluster. It needs no image
/// network, and finds nothing until the ground has been seen.
pub struct CloudDetector {
    config: CloudConfig,
    clusterer: Box<dyn Clusterer>,
    classifier: Box<dyn Classifier>,
    obstacles: Obstacles,
}

impl CloudDetector {
    /// A detector made of these stages, which get points with the camera at the origin and z up.
    /// Each point's intensity is its height above the ground.
    pub fn new(
        config: CloudConfig,
        clusterer: Box<dyn Clusterer>,
        classifier: Box<dyn Classifier>,
    ) -> Result<Self, SettingError> {
        check_range("min_parallax", config.min_parallax, 1.0..=1e3)?;
        check_range("prior_odds", config.prior_odds, 1e-3..=1e3)?;
        check_range("min_score", config.min_score, 0.0..=1.0)?;
        Ok(Self { config, clusterer, classifier, obstacles: Obstacles::default() })
    }

    /// The clusters that would be classified, as material for training a classifier.
    pub fn candidates(&mut self, depth: &Depth) -> Result<Vec<Candidate>, StageError> {
        let clusters = self.clusters(&StereoRig::new(depth.calibration)?, depth)?;
        let candidate = |Cluster { points, .. }: Cluster| {
            let mut cloud = PointCloud::default();
            self.obstacles.scan().select(&points, &mut cloud);
            let pixels =
                points.iter().map(|&index| self.obstacles.pixels[index as usize]).collect();
            Candidate { cloud, pixels }
        };
        Ok(clusters.into_iter().map(candidate).collect())
    }

    fn clusters(&mut self, rig: &StereoRig, depth: &Depth) -> Result<Vec<Cluster>, StageError> {
        let Some(ground) = depth.ground else { return Ok(Vec::new()) };
        let max_range =
            (rig.focal_length() * rig.baseline() / self.config.min_parallax).min(FARTHEST);
        self.obstacles.refill(rig, depth.disparity, &ground, max_range);
        let mut clusters = self.clusterer.cluster(&self.obstacles.scan(), &[])?;
        clusters.retain(|cluster| self.could_move(cluster));
        Ok(clusters)
    }

    /// The square metres that a cluster shows; `None` if it names a point that there is not.
    fn surface(&self, cluster: &Cluster) -> Option<f32> {
        cluster.points.iter().map(|&index| self.obstacles.areas.get(index as usize)).sum()
    }

    /// Whether a cluster has the size of something that walks or drives.
    fn could_move(&self, cluster: &Cluster) -> bool {
        let (shape, floor) = (&cluster.detection.shape, self.obstacles.floor);
        self.surface(cluster).is_some_and(|area| area >= MIN_AREA)
            && TOPS.contains(&(shape.top() - floor))
            && shape.bottom() - floor <= HIGHEST_BASE
            && shape.size.xy().max() <= LONGEST
    }

    /// The whole object of which `cluster` is the visible side, in the rig's axes.
    fn body(&self, cluster: &Cluster, class: &Class) -> Box3 {
        let Obstacles { points, level, floor, .. } = &self.obstacles;
        let mut body = cluster.detection.shape;
        let away = body.center.xy().normalize();
        if *class == Class::Car {
            complete_car(&mut body, away);
        } else {
            let along = |axis: Vector2<f64>| -> Vec<f64> {
                let points = cluster.points.iter().map(|&index| points[index as usize]);
                points.map(|[x, y, _]| axis.dot(&Vector2::new(x, y).cast())).collect()
            };
            let aside = Vector2::new(-away.y, away.x);
            let middle = away * (median(&mut along(away)) + BEHIND_SURFACE)
                + aside * median(&mut along(aside));
            body.center = middle.push(body.center.z);
            if *class == Class::Pedestrian {
                // Its extent in depth is mostly noise.
                let width = body.size.xy().min().clamp(0.4, 0.8);
                (body.size.x, body.size.y) = (width, width);
            }
        }
        (body.center.z, body.size.z) = (floor.midpoint(body.top()), body.top() - floor);
        Box3 { center: level.inverse() * body.center, ..body }
    }

    /// The pixels round the cluster's that lie at its depths.
    fn mask(&self, cluster: &Cluster, rig: &StereoRig, depth: &Depth) -> (ImageBox, Mask) {
        let (mut low, mut high) =
            (Vector3::repeat(f64::INFINITY), Vector3::repeat(f64::NEG_INFINITY));
        for &index in &cluster.points {
            let [x, y] = self.obstacles.pixels[index as usize];
            let sample = Vector3::new(x as f64, y as f64, depth.disparity[(x, y)].into());
            (low, high) = (low.inf(&sample), high.sup(&sample));
        }
        let margin = SPACING / 4.0 * rig.parallax(high.z) / rig.baseline();
        let area = ImageBox {
            left: low.x - margin,
            top: low.y - margin,
            right: high.x + margin,
            bottom: high.y + margin,
        };
        let (area, disparities) =
            (area.intersection(&depth.disparity.size().bounds()), low.z..=high.z);
        let holds = |x, y| disparities.contains(&depth.disparity[(x, y)].into());
        (area, Mask::from_fn(depth.disparity.size(), &area, holds))
    }
}

/// Grows the box of a car's near side away from the camera, to a car's size.
fn complete_car(body: &mut Box3, away: Vector2<f64>) {
    let heading = |body: &Box3| Vector2::new(body.yaw.cos(), body.yaw.sin());
    let is_end_on = body.size.x < CAR[0].midpoint(CAR[1]) && heading(body).dot(&away).abs() < 0.7;
    if is_end_on {
        body.size.swap_rows(0, 1);
        body.yaw += std::f64::consts::FRAC_PI_2;
    }
    let along = heading(body);
    for (axis, direction) in [along, Vector2::new(-along.y, along.x)].into_iter().enumerate() {
        let missing = (CAR[axis] - body.size[axis]).max(0.0);
        body.size[axis] += missing;
        body.center +=
            (direction * (3.0 * direction.dot(&away)).clamp(-1.0, 1.0) * missing / 2.0).push(0.0);
    }
}

/// The likeliest class that is not `Other`, and the probability of any such class.
fn road_user(scores: &ClassScores, prior_odds: f32) -> Option<(Class, f32)> {
    let users = scores.probabilities.iter().filter(|(class, _)| *class != Class::Other);
    let odds = |(class, share): &(Class, f32)| {
        share * if *class == Class::Cyclist { RIDER_ODDS } else { 1.0 }
    };
    let (class, _) = users.clone().max_by(|a, b| odds(a).total_cmp(&odds(b)))?;
    let any = users.map(|(_, probability)| probability).sum::<f32>().min(1.0);
    Some((class.clone(), prior_odds * any / (prior_odds * any + (1.0 - any))))
}

impl Detector for CloudDetector {
    fn detect(&mut self, shot: &Shot) -> Result<Vec<Sighting>, StageError> {
        let depth = shot.depth.ok_or(NeedsDepth)?;
        let rig = StereoRig::new(depth.calibration)?;
        let clusters = self.clusters(&rig, &depth)?;
        let members: Vec<_> = clusters.iter().map(|cluster| &cluster.points[..]).collect();
        let scores = self.classifier.classify(&self.obstacles.scan(), &members)?;
        let sightings = clusters.iter().zip(&scores).filter_map(|(cluster, scores)| {
            let (class, score) = road_user(scores, self.config.prior_odds)
                .filter(|(_, score)| *score >= self.config.min_score)?;
            let (seen, surface) = (&cluster.detection.shape, self.surface(cluster)?);
            if !sizes::could_be(&class, seen, seen.top() - self.obstacles.floor, surface) {
                return None;
            }
            let ((area, mask), body) =
                (self.mask(cluster, &rig, &depth), self.body(cluster, &class));
            let detection = Detection::new(area).with_score(score).with_class(class);
            Some(Sighting { detection, mask: Some(mask), body: Some(body) })
        });
        Ok(sizes::without_reflections(sightings.collect()))
    }
}
