use fearless_simd::{Level, dispatch};

use crate::Matching;
use crate::augment::Augmenter;
use crate::dense::DenseSolver;
use crate::sparse::SparseFrontier;

/// What makes one matching better than another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Goal {
    /// As many pairs as there can be, and among such matchings the least total cost.
    MostPairs,
    /// The least sum of `cost - limit` over the pairs made. No pair costs `limit` or more, and one
    /// good pair may beat two poor ones.
    Below(f64),
}

impl Goal {
    fn limit(self) -> Result<f64, AssignError> {
        match self {
            Self::MostPairs => Ok(f64::INFINITY),
            Self::Below(limit) if limit > f64::NEG_INFINITY => Ok(limit),
            Self::Below(limit) => Err(AssignError::Limit(limit)),
        }
    }
}

/// A row and a column that may be matched.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pair {
    /// The row's index.
    pub row: usize,
    /// The column's index.
    pub column: usize,
    /// What matching them costs. It may be negative.
    pub cost: f64,
}

impl Pair {
    /// The pair with this row, column and cost.
    pub fn new(row: usize, column: usize, cost: f64) -> Self {
        Self { row, column, cost }
    }
}

/// A problem that is not well formed.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say what the fields are")]
pub enum AssignError {
    /// The matrix is not of the stated size.
    #[error("{costs} costs do not fill {rows} rows of {columns} columns")]
    Shape { costs: usize, rows: usize, columns: usize },
    /// A pair names a row or column that is not there.
    #[error("pair ({}, {}) is outside {rows} rows and {columns} columns", pair.row, pair.column)]
    OutOfBounds { pair: Pair, rows: usize, columns: usize },
    /// The limit of [`Goal::Below`] is NaN or minus infinity.
    #[error("the cost limit is {0}")]
    Limit(f64),
}

/// Solves assignment problems, keeping its buffers from one to the next.
#[derive(Clone, Debug, Default)]
pub struct Solver {
    augmenter: Augmenter,
    dense: DenseSolver,
    sparse: SparseFrontier,
    transposed: Vec<f64>,
}

impl Solver {
    /// A solver that has allocated nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// The best matching for a matrix stored row after row. A cost that is not finite forbids its pair.
    pub fn dense(
        &mut self,
        rows: usize,
        columns: usize,
        costs: &[f64],
        goal: Goal,
    ) -> Result<&Matching, AssignError> {
        if rows.checked_mul(columns) != Some(costs.len()) {
            return Err(AssignError::Shape { costs: costs.len(), rows, columns });
        }
        let limit = goal.limit()?;
        // Each row too many would search the whole matrix in vain.
        let is_tall = rows > columns;
        let (rows, columns, costs) = if is_tall {
            self.transposed.clear();
            for column in 0..columns {
                self.transposed.extend(costs[column..].iter().step_by(columns));
            }
            (columns, rows, &self.transposed[..])
        } else {
            (rows, columns, costs)
        };
        let (augmenter, dense) = (&mut self.augmenter, &mut self.dense);
        dispatch!(Level::new(), simd => dense.solve(simd, [rows, columns], costs, limit, augmenter));
        if is_tall {
            self.augmenter.matching.transpose();
        }
        Ok(&self.augmenter.matching)
    }

    /// The best matching made of `pairs`, which may come in any order. A pair given twice counts at
    /// its lower cost, and one whose cost is not finite is skipped.
    pub fn sparse(
        &mut self,
        rows: usize,
        columns: usize,
        pairs: &[Pair],
        goal: Goal,
    ) -> Result<&Matching, AssignError> {
        if let Some(&pair) = pairs.iter().find(|pair| pair.row >= rows || pair.column >= columns) {
            return Err(AssignError::OutOfBounds { pair, rows, columns });
        }
        let limit = goal.limit()?;
        self.sparse.load(rows, columns, pairs, limit);
        self.augmenter.reset(rows, columns);
        for row in 0..rows {
            self.augmenter.add(row, limit, &mut self.sparse);
        }
        Ok(&self.augmenter.matching)
    }
}
