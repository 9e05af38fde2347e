use perception_assign::{Goal, Solver};

use crate::similarity::Pair;

/// Picks pairs so that nobody is in two and the total weight is greatest.
#[derive(Clone, Debug, Default)]
pub(super) struct Matcher {
    solver: Solver,
    costs: Vec<perception_assign::Pair>,
    chosen: Vec<usize>,
}

impl Matcher {
    /// The indices of the chosen `pairs`. `weight` rates a pair by its index; `None` forbids it.
    pub fn heaviest(
        &mut self,
        truth_count: usize,
        result_count: usize,
        pairs: &[Pair],
        weight: impl Fn(usize) -> Option<f64>,
    ) -> &[usize] {
        self.costs.clear();
        self.costs.extend(pairs.iter().enumerate().filter_map(|(index, pair)| {
            Some(perception_assign::Pair::new(pair.truth, pair.result, -weight(index)?))
        }));
        let matching = (self.solver)
            .sparse(truth_count, result_count, &self.costs, Goal::Below(0.0))
            .expect("the pairs are in bounds");
        let is_chosen = |pair: &Pair| matching.column_of(pair.truth) == Some(pair.result);
        self.chosen.clear();
        self.chosen.extend((0..pairs.len()).filter(|&index| is_chosen(&pairs[index])));
        &self.chosen
    }
}
