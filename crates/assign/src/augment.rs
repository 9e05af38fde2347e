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

/// Dijkstra's frontier over the columns, for one way of storing costs.
pub(crate) trait Frontier {
    /// Forgets the last search, and gives the column with the least cost less price in `row`.
    fn start(&mut self, row: usize, prices: &[f64], matching: &Matching) -> Option<Reached>;

    /// Closes `closed`, relaxes the pairs of `row` at `offset` plus cost less price, and gives the
    /// nearest open column.
    fn advance(
        &mut self,
        closed: usize,
        row: usize,
        offset: f64,
        prices: &[f64],
        matching: &Matching,
    ) -> Option<Reached>;

    /// The row from which `column` was reached.
    fn reached_from(&self, column: usize) -> usize;
}

/// The matching so far, and the dual variables that prove it optimal.
#[derive(Clone, Debug, Default)]
pub(crate) struct Augmenter {
    pub matching: Matching,
    /// Never positive, and zero for a free column.
    prices: Vec<f64>,
    /// For a matched row, its cost less its column's price.
    potentials: Vec<f64>,
    /// The columns closed in this search, each with its row.
    closed: Vec<(Reached, usize)>,
}

impl Augmenter {
    #[inline(always)]
    pub fn solve(&mut self, rows: usize, columns: usize, limit: f64, frontier: &mut impl Frontier) {
        self.matching.reset(rows, columns);
        self.prices.clear();
        self.prices.resize(columns, 0.0);
        self.potentials.resize(rows, 0.0);
        for row in 0..rows {
            self.add(row, limit, frontier);
        }
    }

    #[inline(always)]
    fn add(&mut self, new_row: usize, limit: f64, frontier: &mut impl Frontier) {
        self.closed.clear();
        // The row that is cheapest to leave unmatched, and what the total changes by if it is.
        let (mut spare_row, mut spare_change) = (new_row, 0.0);
        let mut next = frontier.start(new_row, &self.prices, &self.matching);
        let (end, length) = loop {
            let Some(reached) = next.filter(|next| next.distance < spare_change + limit) else {
                let farthest = self.closed.last().map_or(0.0, |(reached, _)| reached.distance);
                let length = if limit.is_finite() { spare_change + limit } else { farthest };
                break (self.matching.release(spare_row), length);
            };
            let Some(row) = self.matching.row_of(reached.column) else {
                break (Some(reached.column), reached.distance);
            };
            self.closed.push((reached, row));
            let offset = reached.distance - self.potentials[row];
            if offset < spare_change {
                (spare_row, spare_change) = (row, offset);
            }
            next = frontier.advance(reached.column, row, offset, &self.prices, &self.matching);
        };

        self.potentials[new_row] = length;
        for &(reached, row) in &self.closed {
            self.prices[reached.column] -= length - reached.distance;
            self.potentials[row] += length - reached.distance;
        }
        let mut vacant = end;
        while let Some(column) = vacant {
            vacant = self.matching.join(frontier.reached_from(column), column);
        }
    }
}
