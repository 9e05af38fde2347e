use perception_core::{AsPoints, Point, SettingError, TooManyPoints, check_range, is_finite};
use serde::{Deserialize, Serialize};

use crate::disjoint_sets::DisjointSets;
use crate::{Dbscan, DbscanConfig, Labels};

/// Settings of [`RangeAwareDbscan`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RangeAwareConfig {
    /// Near the sensor, points this far apart sideways are neighbours, in metres.
    pub gap: f32,
    /// Farther out the gap is this share of the range, which must exceed the angle between
    /// neighbouring returns of one beam.
    pub gap_per_metre: f32,
    /// Up and down, gaps may be this many times larger, since beams are sparser than their returns.
    pub vertical_stretch: f32,
}

impl Default for RangeAwareConfig {
    fn default() -> Self {
        // 0.25 m parts people who walk 0.3 m apart. 0.008 by 5 spans the 2 degrees between the beams
        // of a 16-beam sensor.
        Self { gap: 0.25, gap_per_metre: 0.008, vertical_stretch: 5.0 }
    }
}

/// The gap grows by this factor from one ring of ranges to the next.
const RING_GROWTH: f32 = 1.25;
/// Enough rings for any sensor: the last, which has no end, starts 200 times as far out as the first ends.
const RINGS: usize = 26;

/// Connected groups of points, with a neighbourhood that grows with the distance from the sensor
/// at (0, 0, 0) as its returns thin out.
///
/// Every finite point is in a group, if only its own: how few points make an object depends on
/// what else is known, so that is left to the caller.
#[derive(Clone, Debug)]
pub struct RangeAwareDbscan {
    config: RangeAwareConfig,
    unit: Dbscan,
    rings: Vec<Ring>,
    groups: DisjointSets,
    firsts: Vec<Option<u32>>,
    labels: Labels,
}

/// The points of one ring of ranges, scaled so that its gap is one.
#[derive(Clone, Debug)]
struct Ring {
    end: f32,
    gap: f32,
    points: Vec<Point>,
    source: Vec<u32>,
}

impl RangeAwareDbscan {
    /// Checks the settings.
    pub fn new(config: RangeAwareConfig) -> Result<Self, SettingError> {
        check_range("gap", config.gap, 0.001..=100.0)?;
        check_range("gap_per_metre", config.gap_per_metre, 0.0..=0.1)?;
        check_range("vertical_stretch", config.vertical_stretch, 0.1..=100.0)?;
        let ring = |index: usize| {
            let gap = config.gap * RING_GROWTH.powi(index as i32);
            let end = if index + 1 < RINGS { gap / config.gap_per_metre } else { f32::INFINITY };
            Ring { end, gap, points: Vec::new(), source: Vec::new() }
        };
        Ok(Self {
            config,
            unit: Dbscan::new(DbscanConfig { eps: 1.0, min_points: 1 })?,
            rings: (0..RINGS).map(ring).collect(),
            groups: DisjointSets::default(),
            firsts: Vec::new(),
            labels: Labels::default(),
        })
    }

    /// Groups `points`.
    pub fn label(&mut self, points: &(impl AsPoints + ?Sized)) -> Result<&Labels, TooManyPoints> {
        self.label_slice(&points.as_points())
    }

    fn label_slice(&mut self, points: &[Point]) -> Result<&Labels, TooManyPoints> {
        TooManyPoints::check(points)?;
        self.fill_rings(points);
        self.groups.reset(points.len());
        for ring in self.rings.iter().filter(|ring| !ring.points.is_empty()) {
            let labels = self.unit.label(&ring.points)?;
            self.firsts.clear();
            self.firsts.resize(labels.count, None);
            for (cluster, &source) in labels.cluster.iter().zip(&ring.source) {
                if let Some(cluster) = cluster {
                    let first = *self.firsts[*cluster as usize].get_or_insert(source);
                    self.groups.join(first as usize, source as usize);
                }
            }
        }
        self.labels.core.clear();
        self.labels.core.extend(points.iter().map(|point| is_finite(*point)));
        self.labels.cluster.clear();
        let finite = self.labels.core.iter().enumerate();
        (self.labels.cluster)
            .extend(finite.map(|(index, finite)| finite.then(|| self.groups.find(index) as u32)));
        self.labels.renumber(points.len(), &mut self.firsts);
        Ok(&self.labels)
    }

    /// A point just short of a ring goes into it as well, which is what ties the rings together.
    fn fill_rings(&mut self, points: &[Point]) {
        for ring in &mut self.rings {
            ring.points.clear();
            ring.source.clear();
        }
        for (index, &[x, y, z]) in (0..).zip(points) {
            let range = (x * x + y * y).sqrt();
            let own = self.rings.iter().position(|ring| range <= ring.end).unwrap_or(RINGS - 1);
            let to_end = self.rings[own].end - range;
            let in_next = self.rings.get(own + 1).is_some_and(|next| to_end <= next.gap);
            for ring in &mut self.rings[own..=own + usize::from(in_next)] {
                let scale = 1.0 / ring.gap;
                ring.points.push([x * scale, y * scale, z * scale / self.config.vertical_stretch]);
                ring.source.push(index);
            }
        }
    }
}
