use perception_core::Box3;
use perception_core::nalgebra::Vector3;
use serde::Serialize;

use crate::Replay;
use crate::packed::PackedPoints;

/// The part of the scene worth looking at, relative to the replay's anchor: the paths, the zones, the sensor
/// and the bulk of the points. A few far returns or a stray track do not shrink the rest.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Framing {
    pub min: Vector3<f64>,
    pub max: Vector3<f64>,
}

/// The share of the points left outside on each side.
const POINTS_CUT: f64 = 0.08;
/// The same for the paths, and for the heights of the points.
const OUTLIER_CUT: f64 = 0.01;
/// Views are kept within this many metres of the anchor, so that any input can be drawn.
const REACH: f64 = 1e6;

impl Framing {
    pub fn new(replay: &Replay, backdrop: &PackedPoints) -> Self {
        let frames = &replay.timeline.frames.items;
        let moving = frames.iter().flat_map(|frame| frame.foreground.positions().take(16));
        let points = backdrop.positions().take(20_000).chain(moving);
        let paths = replay.trails.by_id.values().flat_map(|trail| trail.path());
        let boxes = frames.iter().flat_map(|frame| &frame.tracks).map(|track| &track.shape);
        let anchor = replay.anchor.unwrap_or_default().xy();
        let marks = replay.site.marks.iter().flat_map(|mark| mark.outline(anchor));
        let (mut min, mut max) = (Vector3::zeros(), Vector3::zeros());
        for axis in 0..2 {
            let mut ends = bulk(points.clone().map(|point| point[axis]), POINTS_CUT);
            ends.extend(bulk(paths.clone().map(|corner| corner[axis]), OUTLIER_CUT));
            ends.extend(marks.clone().map(|corner| corner[axis]));
            ends.extend(replay.sensor.map(|sensor| sensor[axis]));
            let (low, high) = span(ends);
            let margin = 1.5 + 0.06 * (high - low);
            (min[axis], max[axis]) = (low - margin, high + margin);
        }
        let mut heights = bulk(points.map(|point| point.z), OUTLIER_CUT);
        heights.extend(bulk(boxes.map(Box3::bottom), POINTS_CUT));
        (min.z, max.z) = span(heights);
        max.z = max.z.max(min.z + 2.0);
        Self { min, max }
    }
}

/// The two ends of the values once `cut` of them is taken off each; none if there are no values.
fn bulk(values: impl Iterator<Item = f64>, cut: f64) -> Vec<f64> {
    let mut values: Vec<_> = values.filter(|value| value.abs() < REACH).collect();
    values.sort_unstable_by(f64::total_cmp);
    let skipped = (values.len() as f64 * cut) as usize;
    let kept = &values[skipped..values.len() - skipped];
    kept.first().into_iter().chain(kept.last()).copied().collect()
}

fn span(values: Vec<f64>) -> (f64, f64) {
    let spans = values.into_iter().filter(|value| value.abs() < REACH).map(|value| (value, value));
    spans.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default()
}
