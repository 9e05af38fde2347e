use perception_assign::{Goal, Pair, Solver};
use perception_core::StageError;

use super::Associator;

/// The one-to-one matching of least total cost.
#[derive(Clone, Debug)]
pub struct Optimal {
    goal: Goal,
    reject_above: f64,
    solver: Solver,
}

impl Optimal {
    /// Matches for `goal`.
    pub fn new(goal: Goal) -> Self {
        Self { goal, reject_above: f64::INFINITY, solver: Solver::new() }
    }

    /// After solving, undoes the matches that cost more than `cost`. This is worse than
    /// [`Goal::Below`], since such pairs have by then displaced better ones, but it is what many
    /// published trackers do.
    pub fn rejecting_above(self, cost: f64) -> Self {
        Self { reject_above: cost, ..self }
    }
}

impl Associator for Optimal {
    fn associate(
        &mut self,
        pairs: &[Pair],
        detections: usize,
        matches: &mut [Option<usize>],
    ) -> Result<(), StageError> {
        let matching = self.solver.sparse(matches.len(), detections, pairs, self.goal)?;
        for pair in pairs {
            if matching.column_of(pair.row) == Some(pair.column) && pair.cost <= self.reject_above {
                matches[pair.row] = Some(pair.column);
            }
        }
        Ok(())
    }
}
