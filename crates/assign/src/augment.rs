//! Successive shortest augmenting paths, as in Jonker and Volgenant's method, with two additions:
//! a row may stay unmatched at the price `limit`, and a row that can reach no free column takes the
//! place of a matched one if that is cheaper. Neither needs a large stand-in cost, so no precision is lost.

use crate::Matching;

/// A column that a search has reached, and the reduced cost of getting there.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reached {
    pub column: usize,
    pub distance: f64,
}

/// Dijkstra's frontier over the columns, for one way of storing costs. It keeps the columns' prices.
/// Only a matched column's price falls, and one that stays free must be at zero.
pub(crate) trait Frontier {
    /// Forgets the last search, and gives the column with the least cost less price in `row`.
    fn start(&mut self, row: usize, matching: &Matching) -> Option<Reached>;

    /// Closes a column, relaxes the pairs of its row at `offset` plus cost less price, and gives the
    /// nearest open column.
    fn advance(&mut self, closed: Closed, offset: f64, matching: &Matching) -> Option<Reached>;

    /// The row from which `column` was reached.
    fn reached_from(&self, column: usize) -> usize;

    /// Makes `column` dearer to every row.
    fn lower_price(&mut self, column: usize, by: f64);
}

/// A reached column and the row that it is matched with.
pub(crate) type Closed = (Reached, usize);

/// The matching so far. With the frontier's prices, its potentials prove it optimal.
#[derive(Clone, Debug, Default)]
pub(crate) struct Augmenter {
    pub matching: Matching,
    /// For a matched row, its cost less its column's price, which no other column undercuts.
    pub potentials: Vec<f64>,
    closed: Vec<Closed>,
}

impl Augmenter {
    #[inline]
    pub fn reset(&mut self, rows: usize, columns: usize) {
        self.matching.reset(rows, columns);
        self.potentials.resize(rows, 0.0);
    }

    /// Brings in a row that has no column, and says whether the matching grew.
    #[inline(always)]
    pub fn add(&mut self, new_row: usize, limit: f64, frontier: &mut impl Frontier) -> bool {
        self.closed.clear();
        // The row that is cheapest to leave unmatched, and what the total changes by if it is.
        let (mut spare_row, mut spare_change) = (new_row, 0.0);
        let mut next = frontier.start(new_row, &self.matching);
        let (end, length, has_grown) = loop {
            let Some(reached) = next.filter(|next| next.distance < spare_change + limit) else {
                let farthest = self.closed.last().map_or(0.0, |(reached, _)| reached.distance);
                let length = if limit.is_finite() { spare_change + limit } else { farthest };
                break (self.matching.release(spare_row), length, false);
            };
            let Some(row) = self.matching.row_of(reached.column) else {
                break (Some(reached.column), reached.distance, true);
            };
            self.closed.push((reached, row));
            let offset = reached.distance - self.potentials[row];
            if offset < spare_change {
                (spare_row, spare_change) = (row, offset);
            }
            next = frontier.advance((reached, row), offset, &self.matching);
        };

        self.potentials[new_row] = length;
        for &(reached, row) in &self.closed {
            frontier.lower_price(reached.column, length - reached.distance);
            self.potentials[row] += length - reached.distance;
        }
        let mut vacant = end;
        while let Some(column) = vacant {
            vacant = self.matching.join(frontier.reached_from(column), column);
        }
        has_grown
    }
}
