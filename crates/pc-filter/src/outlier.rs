use std::num::NonZero;

use kiddo::{ImmutableKdTree, SquaredEuclidean};
use perception_core::{
    Filter, Point, Prediction, Scan, SettingError, StageError, TooManyPoints, check_range,
    is_finite,
};
use serde::{Deserialize, Serialize};

/// What makes a point an outlier.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub enum OutlierRule {
    /// Fewer than `neighbours` other points lie within `radius` metres.
    Radius {
        /// How many other points are needed.
        neighbours: usize,
        /// How near they must be.
        radius: f64,
    },
    /// The mean distance to the nearest `neighbours` is over `deviations` standard deviations above
    /// the cloud's average.
    Statistical {
        /// How many other points the mean is taken over.
        neighbours: usize,
        /// How far above the average it may be.
        deviations: f64,
    },
}

impl Default for OutlierRule {
    fn default() -> Self {
        Self::Statistical { neighbours: 8, deviations: 2.0 }
    }
}

/// Drops isolated points, such as raindrops and returns that straddle a depth edge.
#[derive(Clone, Debug)]
pub struct OutlierFilter {
    rule: OutlierRule,
}

impl OutlierFilter {
    /// Checks the settings.
    pub fn new(rule: OutlierRule) -> Result<Self, SettingError> {
        let (OutlierRule::Radius { neighbours, .. } | OutlierRule::Statistical { neighbours, .. }) =
            rule;
        check_range("neighbours", neighbours, 1..=1000)?;
        match rule {
            OutlierRule::Radius { radius, .. } => check_range("radius", radius, 0.0..=1e6)?,
            OutlierRule::Statistical { deviations, .. } => {
                check_range("deviations", deviations, 0.0..=1e3)?
            }
        }
        Ok(Self { rule })
    }
}

/// For each point, `summary` of the distances to itself and its nearest `neighbours`, ascending.
fn summarise(
    points: &[Point],
    neighbours: usize,
    summary: impl Fn(&[f64]) -> f64,
) -> Result<Vec<f64>, StageError> {
    // Squared distances between far points would overflow in `f32`.
    let points: Vec<[f64; 3]> = points.iter().map(|point| point.map(f64::from)).collect();
    let tree = ImmutableKdTree::new_from_slice(&points)?;
    let count = NonZero::<usize>::MIN.saturating_add(neighbours);
    let mut distances = Vec::new();
    let summaries = points.iter().map(|point| {
        let nearest = tree.query(point).nearest_n::<SquaredEuclidean<f64>>(count).execute();
        distances.clear();
        distances.extend(nearest.iter().map(|found| found.distance.sqrt()));
        summary(&distances)
    });
    Ok(summaries.collect())
}

impl Filter for OutlierFilter {
    crate::stateless::stateless!("outlier filter 1");

    fn filter(&mut self, scan: &Scan, _: &[Prediction]) -> Result<Vec<u32>, StageError> {
        TooManyPoints::check(scan.points)?;
        let finite = scan.indices_where(is_finite);
        if finite.is_empty() {
            return Ok(finite);
        }
        let points: Vec<Point> = finite.iter().map(|&index| scan.points[index as usize]).collect();
        let (distances, limit) = match self.rule {
            OutlierRule::Radius { neighbours, radius } => {
                let farthest =
                    |distances: &[f64]| distances.get(neighbours).copied().unwrap_or(f64::INFINITY);
                (summarise(&points, neighbours, farthest)?, radius)
            }
            OutlierRule::Statistical { neighbours, deviations } => {
                let means = summarise(&points, neighbours, |distances| {
                    mean(distances.iter().skip(1).copied())
                })?;
                let average = mean(means.iter().copied());
                let spread = mean(means.iter().map(|distance| (distance - average).powi(2))).sqrt();
                (means, average + deviations * spread)
            }
        };
        let kept = finite.into_iter().zip(distances).filter(|(_, distance)| *distance <= limit);
        Ok(kept.map(|(index, _)| index).collect())
    }
}

fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len().max(1);
    values.sum::<f64>() / count as f64
}
