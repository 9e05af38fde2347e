//! The frontier over a list of allowed pairs. A search touches only the columns that it reaches.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use crate::augment::{Closed, Frontier, Reached};
use crate::{Matching, Pair};

#[derive(Clone, Debug, Default)]
pub(crate) struct SparseFrontier {
    /// Row `r` has `entries[starts[r]..starts[r + 1]]`, each a column and a cost.
    starts: Vec<usize>,
    entries: Vec<(usize, f64)>,
    columns: Vec<Column>,
    /// The first row of the current search.
    search: usize,
    open: BinaryHeap<Open>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Column {
    price: f64,
    /// The search that last reached it; the fields below are stale for any other.
    search: Option<usize>,
    /// NaN once closed.
    distance: f64,
    reached_from: usize,
}

impl SparseFrontier {
    /// Groups the usable pairs by row, by counting. All must be in bounds.
    pub fn load(&mut self, rows: usize, columns: usize, pairs: &[Pair], limit: f64) {
        let usable = || pairs.iter().filter(|pair| pair.cost.is_finite() && pair.cost < limit);
        self.starts.clear();
        self.starts.resize(rows + 2, 0);
        usable().for_each(|pair| self.starts[pair.row + 2] += 1);
        for row in 1..self.starts.len() {
            self.starts[row] += self.starts[row - 1];
        }
        self.entries.resize(self.starts[rows + 1], (0, 0.0));
        for pair in usable() {
            self.entries[self.starts[pair.row + 1]] = (pair.column, pair.cost);
            self.starts[pair.row + 1] += 1;
        }
        self.columns.clear();
        self.columns.resize(columns, Column::default());
    }

    fn relax(&mut self, row: usize, offset: f64, matching: &Matching) {
        for &(column, cost) in &self.entries[self.starts[row]..self.starts[row + 1]] {
            let known = &mut self.columns[column];
            let distance = cost - known.price + offset;
            if known.search != Some(self.search) || distance < known.distance {
                *known =
                    Column { search: Some(self.search), distance, reached_from: row, ..*known };
                let is_free = matching.row_of(column).is_none();
                self.open.push(Open { reached: Reached { column, distance }, is_free });
            }
        }
    }

    fn nearest(&mut self) -> Option<Reached> {
        std::iter::from_fn(|| self.open.pop())
            .map(|open| open.reached)
            .find(|reached| reached.distance == self.columns[reached.column].distance)
    }
}

impl Frontier for SparseFrontier {
    fn start(&mut self, row: usize, matching: &Matching) -> Option<Reached> {
        // Most rows of a gated problem get their first choice, which needs no heap.
        let best = (self.entries[self.starts[row]..self.starts[row + 1]].iter())
            .map(|&(column, cost)| Reached { column, distance: cost - self.columns[column].price })
            .reduce(|best, other| if other.distance < best.distance { other } else { best })?;
        if matching.row_of(best.column).is_none() {
            self.columns[best.column].reached_from = row;
            return Some(best);
        }
        self.search = row;
        self.open.clear();
        self.relax(row, 0.0, matching);
        self.nearest()
    }

    fn advance(&mut self, closed: Closed, offset: f64, matching: &Matching) -> Option<Reached> {
        let (Reached { column, .. }, row) = closed;
        self.columns[column].distance = f64::NAN;
        self.relax(row, offset, matching);
        self.nearest()
    }

    fn reached_from(&self, column: usize) -> usize {
        self.columns[column].reached_from
    }

    fn lower_price(&mut self, column: usize, by: f64) {
        self.columns[column].price -= by;
    }
}

/// A heap entry. The greatest is the nearest, and among equals a free column, which ends the search.
#[derive(Clone, Debug)]
struct Open {
    reached: Reached,
    is_free: bool,
}

impl Ord for Open {
    fn cmp(&self, other: &Self) -> Ordering {
        (other.reached.distance.total_cmp(&self.reached.distance))
            .then(self.is_free.cmp(&other.is_free))
    }
}

impl PartialOrd for Open {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Open {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Open {}
