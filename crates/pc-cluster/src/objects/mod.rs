mod crowd;
mod guide;

use std::f64::consts::FRAC_PI_2;

use perception_core::{
    Box3, Cluster, Clusterer, Detection, Point, Prediction, Scan, SettingError, StageError,
    check_range,
};
use serde::{Deserialize, Serialize};

use self::guide::Guide;
use crate::box_fit::enclose;
use crate::{RangeAwareConfig, RangeAwareDbscan, fit_box};

/// An object with this many points has a score of one half.
const EVEN_ODDS_POINTS: f32 = 4.0;
/// A side at least this long, in metres, shows which way its object is turned.
const TELLING_SIDE: f64 = 1.3;
/// A fitted heading further than this from the expected one is a bad fit, in radians.
const LARGEST_TURN: f64 = 0.35;

/// The fewest returns from a solid object for each steradian: a twelfth of what 16 beams give.
const SPARSEST: f64 = 650.0;
/// No object looks smaller than this many metres each way.
const SMALLEST_SIDE: f64 = 0.4;

/// The usual angle between returns, by which an object is larger than its points.
const SPACING: f64 = 0.005;
/// One beam's arc is this flat and at least this long, in metres.
const FLAT: f64 = 0.2;
const ARC_LENGTH: f64 = 1.1;
/// Within this range, a vehicle meets more than one beam of any sensor.
const TWO_BEAM_RANGE: f64 = 20.0;
/// The most that an arc scores, within that range and beyond: a swaying beam draws arcs on kerbs and walls.
const ARC_SCORES: [f32; 2] = [0.3, 0.5];

/// Unless its footprint is less than this share of the expected one.
const CLEARLY_TIGHTER: f64 = 0.7;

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

/// Points that belong together, and the predicted object that they are taken for.
struct Piece {
    members: Vec<u32>,
    guide: Option<usize>,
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

    /// Hands a group to the guide that claims most of it, or shares it out if confirmed guides each claim a part.
    fn share_out(
        &self,
        points: &[Point],
        members: Vec<u32>,
        guides: &[Guide],
        pieces: &mut Vec<Piece>,
    ) {
        let Some(extent) = enclose(positions(points, &members), 0.0) else { return };
        if is_spray(members.len(), &extent) {
            return;
        }
        let (center, radius) =
            (extent.center.xy().cast().into(), extent.size.xy().norm() as f32 / 2.0);
        let mut claims: Vec<(usize, usize)> = (0..guides.len())
            .filter(|&guide| guides[guide].is_near(center, radius))
            .map(|guide| (guide, 0))
            .collect();
        if claims.is_empty() {
            return pieces.push(Piece { members, guide: None });
        }
        for point in positions(points, &members) {
            let fits = claims
                .iter_mut()
                .filter_map(|(guide, count)| Some((guides[*guide].claim(point)?, count)));
            if let Some((_, count)) = fits.min_by(|a, b| a.0.total_cmp(&b.0)) {
                *count += 1;
            }
        }
        let claimed: usize = claims.iter().map(|(_, count)| count).sum();
        let largest = claims.iter().copied().max_by_key(|(_, count)| *count);
        let is_vehicle = largest.is_some_and(|(guide, _)| guides[guide].is_vehicle());
        claims.retain(|&claim @ (guide, count)| {
            let is_shred = is_vehicle && Some(claim) != largest && !guides[guide].is_proven();
            guides[guide].confirmed && count >= self.min_points && !is_shred
        });
        if claims.len() < 2 {
            let guide = largest.filter(|_| 3 * claimed >= members.len()).map(|(guide, _)| guide);
            return pieces.push(Piece { members, guide });
        }
        let first = pieces.len();
        pieces.extend(
            claims.iter().map(|&(guide, _)| Piece { members: Vec::new(), guide: Some(guide) }),
        );
        for index in members {
            let misfits =
                claims.iter().map(|&(guide, _)| guides[guide].misfit(points[index as usize]));
            let best =
                misfits.enumerate().min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(best, _)| best);
            pieces[first + best].members.push(index);
        }
    }
}

/// Whether `count` points are too few to be anything solid that fills `extent`, as with rain or insects.
fn is_spray(count: usize, extent: &Box3) -> bool {
    let area = extent.size.xy().max().max(SMALLEST_SIDE) * extent.size.z.max(SMALLEST_SIDE);
    let range = extent.center.norm().max(extent.size.norm() / 2.0);
    (count as f64) < SPARSEST * area / range.powi(2)
}

/// How much `count` points that fill `shape` look like an object, from 0 to 1.
fn score(count: usize, shape: &Box3) -> f32 {
    let range = shape.center.norm();
    let side = shape.size.max() + SPACING * range;
    let score =
        (side / SMALLEST_SIDE).min(1.0) as f32 * count as f32 / (count as f32 + EVEN_ODDS_POINTS);
    let is_arc = shape.size.z < FLAT && side > ARC_LENGTH;
    if is_arc {
        score.min(if range < TWO_BEAM_RANGE { ARC_SCORES[0] } else { ARC_SCORES[1] })
    } else {
        score
    }
}

/// Joins the pieces of each guide to its largest. Those that would make a person too large stay apart.
fn join(points: &[Point], mut pieces: Vec<Piece>, guides: &[Guide]) -> Vec<Piece> {
    pieces.sort_by_key(|piece| std::cmp::Reverse(piece.members.len()));
    let mut wholes: Vec<Piece> = Vec::with_capacity(pieces.len());
    let mut whole_of_guide = vec![None::<usize>; guides.len()];
    for mut piece in pieces {
        if let Some(index) = piece.guide {
            let guide = &guides[index];
            if let Some(whole) = whole_of_guide[index].map(|whole| &mut wholes[whole]) {
                let both =
                    || positions(points, &whole.members).chain(positions(points, &piece.members));

                let apart = [&whole.members, &piece.members]
                    .map(|members| enclose(positions(points, members), guide.shape.yaw));
                if enclose(both(), guide.shape.yaw)
                    .is_some_and(|both| both.size.xy() <= guide.largest())
                    && !matches!(apart, [Some(a), Some(b)] if guide.are_abreast(&a, &b))
                {
                    whole.members.append(&mut piece.members);
                    continue;
                }
                piece.guide = None;
            } else {
                whole_of_guide[index] = Some(wholes.len());
            }
        }
        wholes.push(piece);
    }
    wholes
}

/// The box around some points, turned as their sides show or else as `guide` is.
fn outline(points: &[Point], members: &[u32], guide: Option<&Guide>) -> Option<Box3> {
    let fitted = || fit_box(&positions(points, members).collect::<Vec<_>>());
    let Some(heading) = guide.map(Guide::heading) else { return fitted() };
    let expected = enclose(positions(points, members), heading)?;
    if expected.size.xy().max() < TELLING_SIDE {
        return Some(expected);
    }
    let turn = |shape: &Box3| {
        ((shape.yaw - heading + FRAC_PI_2 / 2.0).rem_euclid(FRAC_PI_2) - FRAC_PI_2 / 2.0).abs()
    };
    let is_sure = guide.is_some_and(|guide| guide.confirmed);
    let is_tighter =
        |shape: &Box3| shape.size.xy().product() < CLEARLY_TIGHTER * expected.size.xy().product();
    fitted()
        .filter(|shape| !is_sure || turn(shape) <= LARGEST_TURN || is_tighter(shape))
        .or(Some(expected))
}

fn positions<'a>(points: &'a [Point], members: &'a [u32]) -> impl Iterator<Item = Point> + 'a {
    members.iter().map(|&index| points[index as usize])
}

impl Clusterer for ObjectClusterer {
    fn cluster(
        &mut self,
        scan: &Scan,
        predicted: &[Prediction],
    ) -> Result<Vec<Cluster>, StageError> {
        let points = scan.points;
        let guides = Guide::from_predictions(predicted);
        let mut pieces = Vec::new();
        for members in self.groups.label(points)?.members() {
            self.share_out(points, members, &guides, &mut pieces);
        }
        let mut clusters = Vec::new();
        let mut add = |members: Vec<u32>, shape: Box3| {
            let score = score(members.len(), &shape);
            clusters.push(Cluster {
                points: members,
                detection: Detection::new(shape).with_score(score),
            });
        };
        for Piece { members, guide } in join(points, pieces, &guides) {
            let guide = guide.map(|guide| &guides[guide]);
            let is_object = |members: &Vec<u32>| members.len() >= self.min_points;
            let Some(shape) =
                is_object(&members).then(|| outline(points, &members, guide)).flatten()
            else {
                continue;
            };
            let may_be_people = !guide.is_some_and(Guide::is_driving);
            match may_be_people
                .then(|| crowd::part(points, &members, &shape, guide.map(Guide::heading)))
                .flatten()
            {
                Some(people) if people.iter().all(is_object) => {
                    for person in people {
                        if let Some(shape) = outline(points, &person, guide) {
                            add(person, shape);
                        }
                    }
                }
                _ => add(members, shape),
            }
        }
        Ok(clusters)
    }
}
