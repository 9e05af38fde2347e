mod animals;
mod crowd;
mod guide;
mod outline;
mod pieces;
mod score;

use perception_core::{
    Box3, Cluster, Clusterer, Detection, Point, Prediction, Scan, SettingError, StageError,
    check_range,
};
use serde::{Deserialize, Serialize};

use self::guide::{Guide, Label};
use self::outline::outline;
use self::pieces::{Piece, join, share_out};
use self::score::score;
use crate::{RangeAwareConfig, RangeAwareDbscan};

/// Settings of [`ObjectClusterer`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ObjectConfig {
    /// The fewest points that make an object.
    pub min_points: usize,
    /// Which points are neighbours.
    pub neighbours: RangeAwareConfig,
}

impl Default for ObjectConfig {
    fn default() -> Self {
        Self { min_points: 3, neighbours: RangeAwareConfig::default() }
    }
}

/// Turns a fixed LiDAR's foreground into objects.
///
/// Points are grouped by [`RangeAwareDbscan`]. A group that covers several tracked objects is split
/// between them, and groups inside one predicted box are joined. Each box encloses only the points
/// that were seen; how much more there is to the object is for the tracker to remember.
#[derive(Clone, Debug)]
pub struct ObjectClusterer {
    min_points: usize,
    groups: RangeAwareDbscan,
}

impl ObjectClusterer {
    /// Checks the settings.
    pub fn new(config: ObjectConfig) -> Result<Self, SettingError> {
        check_range("min_points", config.min_points, 1..=perception_core::MAX_POINTS)?;
        Ok(Self {
            min_points: config.min_points,
            groups: RangeAwareDbscan::new(config.neighbours)?,
        })
    }
}

/// Those who walk together in one piece, if its `shape` and outline show more than one.
fn part(
    points: &[Point],
    members: &[u32],
    shape: &Box3,
    guide: Option<&Guide>,
) -> Option<Vec<Vec<u32>>> {
    if guide.is_some_and(Guide::is_driving) {
        return None;
    }
    crowd::part(points, members, shape, guide.map(Guide::heading)).or_else(|| {
        let guide = guide.filter(|guide| guide.is_walking())?;
        let may_ride = guide.label == Label::Cyclist;
        let pair = match animals::part_from_person(points, members, shape, may_ride) {
            None if guide.label == Label::Animal => animals::part_file(points, members, shape),
            pair => pair,
        };
        pair.map(Vec::from)
    })
}

impl Clusterer for ObjectClusterer {
    fn cluster(
        &mut self,
        scan: &Scan,
        predicted: &[Prediction],
    ) -> Result<Vec<Cluster>, StageError> {
        let (points, guides) = (scan.points, Guide::from_predictions(predicted));
        let mut pieces = Vec::new();
        for members in self.groups.label(points)?.members() {
            share_out(points, members, &guides, self.min_points, &mut pieces);
        }
        let is_object = |members: &Vec<u32>| members.len() >= self.min_points;
        let cluster = |shape: Box3, members: Vec<u32>| Cluster {
            detection: Detection::new(shape).with_score(score(members.len(), &shape)),
            points: members,
        };
        let (mut clusters, wholes) = (Vec::new(), join(points, pieces, &guides).into_iter());
        for Piece { members, guide } in wholes.filter(|whole| is_object(&whole.members)) {
            let guide = guide.map(|guide| &guides[guide]);
            let Some(shape) = outline(points, &members, guide) else { continue };
            match part(points, &members, &shape, guide) {
                Some(party) if party.iter().all(is_object) => {
                    let boxed = |one: Vec<u32>| Some(cluster(outline(points, &one, guide)?, one));
                    clusters.extend(party.into_iter().filter_map(boxed));
                }
                _ => clusters.push(cluster(shape, members)),
            }
        }
        Ok(clusters)
    }
}
