//! A whole cost matrix, in Jonker and Volgenant's three steps: column reduction, a few rounds of
//! bidding, and a shortest augmenting path for each row that is left.

mod bidding;
mod frontier;
mod lanes;
mod table;

use fearless_simd::prelude::*;

use self::bidding::Auction;
use self::table::{Table, TableBuffers};
use crate::augment::Augmenter;

#[derive(Clone, Debug, Default)]
pub(crate) struct DenseSolver {
    table: TableBuffers,
    auction: Auction,
}

impl DenseSolver {
    /// Leaves the best matching in `augmenter`. There must be no more rows than columns.
    #[inline(always)]
    pub fn solve<S: Simd>(
        &mut self,
        simd: S,
        [rows, columns]: [usize; 2],
        costs: &[f64],
        limit: f64,
        augmenter: &mut Augmenter,
    ) {
        let mut table = Table::new(simd, costs, columns, &mut self.table);
        // Column reduction gives free columns a price, which is sound only if none of them stays
        // free. If forbidden pairs turn out to leave one, the work starts again without it.
        let mut is_reduced = rows == columns && limit == f64::INFINITY;
        'attempt: loop {
            augmenter.reset(rows, columns);
            is_reduced = is_reduced && table.reduce_columns(augmenter);
            if !is_reduced {
                table.zero_prices();
            }
            self.auction.run(&mut table, limit, augmenter);
            for row in 0..rows {
                let is_matched = augmenter.matching.column_of(row).is_some();
                if !is_matched && !augmenter.add(row, limit, &mut table) && is_reduced {
                    is_reduced = false;
                    continue 'attempt;
                }
            }
            return;
        }
    }
}
