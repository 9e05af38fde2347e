//! Both solvers against an exhaustive search, and against each other where that is too slow.

use approx::assert_abs_diff_eq;
use perception_assign::{AssignError, Goal, Matching, Pair, Solver};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

#[derive(Clone, Debug)]
struct Problem {
    rows: usize,
    columns: usize,
    costs: Vec<f64>,
    goal: Goal,
}

/// The negated number of pairs where that comes first, then the total. Less is better.
type Value = (i32, f64);

impl Problem {
    fn with_pair(&self, (count, total): Value, row: usize, column: usize) -> Value {
        let cost = self.costs[row * self.columns + column];
        match self.goal {
            Goal::MostPairs => (count - 1, total + cost),
            Goal::Below(limit) => (count, total + cost - limit),
        }
    }

    fn value(&self, matching: &Matching) -> Value {
        matching.pairs().fold((0, 0.0), |value, (row, column)| {
            assert_eq!(matching.row_of(column), Some(row));
            let limit = if let Goal::Below(limit) = self.goal { limit } else { f64::INFINITY };
            let cost = self.costs[row * self.columns + column];
            assert!(cost.is_finite() && cost < limit);
            self.with_pair(value, row, column)
        })
    }

    fn exhaustive(&self, row: usize, used: u32) -> Value {
        if row == self.rows {
            return (0, 0.0);
        }
        (0..self.columns)
            .filter(|c| used >> c & 1 == 0 && self.costs[row * self.columns + c].is_finite())
            .map(|c| self.with_pair(self.exhaustive(row + 1, used | 1 << c), row, c))
            .fold(self.exhaustive(row + 1, used), |a, b| if b < a { b } else { a })
    }

    fn solved_both_ways(&self, solver: &mut Solver) -> [Value; 2] {
        let pairs: Vec<_> = (self.costs.iter().enumerate().rev())
            .map(|(index, &cost)| Pair::new(index / self.columns, index % self.columns, cost))
            .collect();
        [
            self.value(solver.dense(self.rows, self.columns, &self.costs, self.goal).unwrap()),
            self.value(solver.sparse(self.rows, self.columns, &pairs, self.goal).unwrap()),
        ]
    }
}

fn problems(most_rows: usize, most_columns: usize) -> impl Strategy<Value = Problem> {
    let goal = prop_oneof![Just(Goal::MostPairs), (-5.0..12.0).prop_map(Goal::Below)];
    (0..=most_rows, 0..=most_columns, 1..40u32, goal).prop_flat_map(
        |(rows, columns, gaps, goal)| {
            let cost = prop_oneof![
                3 => -10.0..10.0,
                3 => (0..3).prop_map(f64::from),
                gaps => prop::sample::select(&[f64::NAN, f64::INFINITY, f64::NEG_INFINITY]),
            ];
            prop::collection::vec(cost, rows * columns).prop_map(move |costs| Problem {
                rows,
                columns,
                costs,
                goal,
            })
        },
    )
}

/// Square and nearly square problems with few forbidden pairs or none, where prices do the work.
fn full_problems(most: usize) -> impl Strategy<Value = Problem> {
    let below = (0..4_u8).prop_map(|limit| Goal::Below(limit.into()));
    let goal = prop_oneof![3 => Just(Goal::MostPairs), 1 => below];
    (1..=most, prop_oneof![3 => Just(0), 1 => 1..3_usize], 0..3_u32, any::<bool>(), goal)
        .prop_flat_map(|(rows, extra, gaps, is_whole, goal)| {
            let allowed =
                (-1.0..5.0_f64).prop_map(move |cost| if is_whole { cost.floor() } else { cost });
            let cost = prop_oneof![2 => allowed, gaps => Just(f64::NEG_INFINITY)];
            let columns = rows + extra;
            prop::collection::vec(cost, rows * columns).prop_map(move |costs| Problem {
                rows,
                columns,
                costs,
                goal,
            })
        })
}

fn assert_equally_good(a: Value, b: Value) {
    assert_eq!(a.0, b.0);
    assert_abs_diff_eq!(a.1, b.1, epsilon = 1e-9);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1500,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn no_matching_is_better(problem in prop_oneof![problems(7, 7), problems(4, 18), problems(12, 4), full_problems(6)]) {
        for value in problem.solved_both_ways(&mut Solver::new()) {
            assert_equally_good(value, problem.exhaustive(0, 0));
        }
    }

    #[test]
    fn a_used_solver_gives_equal_totals_dense_and_sparse(first in problems(9, 9), second in prop_oneof![problems(30, 30), full_problems(40)]) {
        let mut solver = Solver::new();
        first.solved_both_ways(&mut solver);
        let [dense, sparse] = second.solved_both_ways(&mut solver);
        assert_equally_good(dense, sparse);
    }

    #[test]
    fn huge_costs_that_can_be_avoided_cost_no_precision(mut problem in full_problems(12)) {
        problem.goal = Goal::MostPairs;
        let [expected, _] = problem.solved_both_ways(&mut Solver::new());
        if expected.0.unsigned_abs() as usize == problem.rows {
            problem.costs.iter_mut().filter(|cost| !cost.is_finite()).for_each(|cost| *cost = 1e30);
            for value in problem.solved_both_ways(&mut Solver::new()) {
                assert_equally_good(value, expected);
            }
        }
    }

    #[test]
    fn costs_that_overflow_still_give_a_matching(mut problem in prop_oneof![problems(12, 12), full_problems(12)]) {
        problem.costs.iter_mut().for_each(|cost| *cost *= f64::MAX / 10.0);
        for (count, _) in problem.solved_both_ways(&mut Solver::new()) {
            prop_assert!(count.unsigned_abs() as usize <= problem.rows.min(problem.columns));
        }
    }
}

#[test]
fn a_row_with_no_allowed_pair_leaves_a_partial_matching() {
    let costs = [f64::NAN, f64::INFINITY, 2.0, 1.0];
    let mut solver = Solver::new();
    let matching = solver.dense(2, 2, &costs, Goal::MostPairs).unwrap();
    assert_eq!(matching.pairs().collect::<Vec<_>>(), [(1, 1)]);
}

#[test]
fn a_malformed_problem_is_refused() {
    let mut solver = Solver::new();
    let error = solver.dense(2, 2, &[0.0; 3], Goal::MostPairs).unwrap_err();
    assert_eq!(error.to_string(), "3 costs do not fill 2 rows of 2 columns");
    let error = solver.sparse(2, 2, &[Pair::new(0, 2, 1.0)], Goal::MostPairs).unwrap_err();
    assert_eq!(error.to_string(), "pair (0, 2) is outside 2 rows and 2 columns");
    assert!(matches!(solver.dense(0, 0, &[], Goal::Below(f64::NAN)), Err(AssignError::Limit(_))));
}
