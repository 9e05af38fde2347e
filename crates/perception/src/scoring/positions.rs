use std::collections::HashMap;

use perception_core::Box3;
use perception_metrics::{Match, MetricError, TrajectoryError};

/// The errors of the matched centres. Each side lists its boxes by frame and id.
pub(super) fn position_errors(
    matches: &[Match],
    truth: impl Iterator<Item = ((u64, u64), Box3)>,
    results: impl Iterator<Item = ((u64, u64), Box3)>,
) -> Result<TrajectoryError, MetricError> {
    let truth: HashMap<_, _> = truth.map(|(key, shape)| (key, shape.center)).collect();
    let results: HashMap<_, _> = results.map(|(key, shape)| (key, shape.center)).collect();
    let mut errors = TrajectoryError::default();
    for &Match { frame, truth: object, track, .. } in matches {
        if let Some((truth, result)) = truth.get(&(frame, object)).zip(results.get(&(frame, track)))
        {
            errors.push(*truth, *result)?;
        }
    }
    Ok(errors)
}
