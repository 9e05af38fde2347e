//! A vehicle that was learned as background and then creeps shows only the parts that have come
//! forward, and those have the size of a person or an animal. They must not be classified alone.

use pc_cluster::{Dbscan, DbscanConfig};
use pc_filter::floor_among;
use perception_core::nalgebra::Vector3;
use perception_core::{Box3, Cluster, Point, Prediction, Scan, Track};

/// What has come this many metres is an object of its own.
const FREE: f64 = 1.5;
/// Each check reads the whole scan. More new tracks than this in one frame are a crowd.
const MOST_SUSPECTS: usize = 8;
/// A cluster is a fragment if the background within this many metres of its box has half as many points as it has.
const TOUCHING: f64 = 0.3;
/// So is one flatter than this: a single beam across a bonnet or a roof.
const FLAT: f64 = 0.2;
/// What is less than this above the ground is left out, since everything touches the ground.
const CLEARANCE: f32 = 0.35;
/// A fragment longer than this is no person who stands by a wall or a car, and is classified with all
/// that it is joined to within `REACH` metres.
const LONGEST_PERSON: f64 = 1.5;
const REACH: f64 = 4.0;
/// Those are thinned to about this many.
const MOST_POINTS: usize = 1500;

/// What the labeller is to see in place of the foreground and its clusters.
pub(super) struct Completed {
    /// Indices into the whole scan, which start with the foreground's.
    pub points: Vec<u32>,
    /// A fragment's has all of its object's points, or none if it is to stay unlabelled for now.
    pub clusters: Vec<Cluster>,
}

/// `None` unless one of `tracks` was fed by a fragment.
pub(super) fn complete<'a>(
    scan: &Scan,
    foreground: &[u32],
    clusters: &[Cluster],
    tracks: impl Iterator<Item = &'a Track>,
    predicted: &[Prediction],
) -> Option<Completed> {
    let is_free = |track: &&Track| {
        // A track that was confirmed in this frame had no id when it was predicted.
        let is_its = |object: &&Prediction| {
            object.id.map_or_else(|| object.shape.contains(track.shape.center), |id| id == track.id)
        };
        predicted.is_empty()
            || predicted.iter().filter(is_its).any(|object| object.travelled >= FREE)
    };
    let mut completed = None;
    for track in tracks.filter(|track| !is_free(track)).take(MOST_SUSPECTS) {
        let Some((index, cluster)) = track.detection.and_then(|at| Some((at, clusters.get(at)?)))
        else {
            continue;
        };
        let shape = &cluster.detection.shape;
        let (is_flat, is_long) =
            (shape.size.z < FLAT, track.shape.size.xy().max() > LONGEST_PERSON);
        // A short arc stays unlabelled whatever lies around it.
        let near = if is_flat && !is_long { Vec::new() } else { standing_near(scan, shape) };
        let distance = shape.distance_to();
        let touches = |index: &u32| {
            distance(Vector3::from(scan.points[*index as usize]).cast()) <= TOUCHING
                && foreground.binary_search(index).is_err()
        };
        let touching: Vec<u32> = near.iter().copied().filter(touches).collect();
        if 2 * touching.len() < cluster.points.len() && !is_flat {
            continue;
        }
        let Completed { points, clusters } = completed.get_or_insert_with(|| Completed {
            points: foreground.to_vec(),
            clusters: clusters.to_vec(),
        });
        let first = points.len() as u32;
        if is_long {
            points.extend(joined_to(scan, &near, &touching).unwrap_or_default());
        }
        clusters[index].points = (first..points.len() as u32).collect();
    }
    completed
}

/// The points within `REACH` of the middle of `shape` that are off the ground.
fn standing_near(scan: &Scan, shape: &Box3) -> Vec<u32> {
    let ([x, y, _], reach) = (Point::from(shape.center.cast()), REACH as f32);
    let mut near = scan
        .indices_where(|point| ((point[0] - x).abs() <= reach) & ((point[1] - y).abs() <= reach));
    let height = |index: &u32| scan.points[*index as usize][2];
    let floor = floor_among(near.iter().map(height)).unwrap_or_default();
    near.retain(|index| height(index) >= floor + CLEARANCE);
    near
}

/// The group among `near` that holds the most of `touching`.
fn joined_to(scan: &Scan, near: &[u32], touching: &[u32]) -> Option<Vec<u32>> {
    let near: Vec<u32> = near.iter().copied().step_by((near.len() / MOST_POINTS) | 1).collect();
    let points: Vec<Point> = near.iter().map(|&index| scan.points[index as usize]).collect();
    let mut dbscan = Dbscan::new(DbscanConfig { eps: 0.4, min_points: 3 }).ok()?;
    let groups = dbscan.label(&points).ok()?.members().into_iter();
    let groups =
        groups.map(|group| Vec::from_iter(group.into_iter().map(|index| near[index as usize])));
    groups.max_by_key(|group| {
        group.iter().filter(|point| touching.binary_search(point).is_ok()).count()
    })
}
