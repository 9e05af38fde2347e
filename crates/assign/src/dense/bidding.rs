//! Augmenting row reduction, in the form of an auction. A row without a column takes its best one,
//! and makes it as dear as its second best. That keeps the matching optimal for the rows in it.

use fearless_simd::{f64x8, prelude::*};

use super::lanes::{LANES, Least, allowed, with_lane};
use super::table::Table;
use crate::augment::Augmenter;

/// On uniform random costs, more rounds than this take about as many scans as they save.
const ROUNDS: usize = 8;

#[derive(Clone, Copy, Debug, Default)]
struct Bid {
    row: usize,
    column: usize,
    /// By how much the column beats the row's second choice, which may be to stay unmatched.
    margin: f64,
    /// The column's price less that margin, and the row's cost less that price.
    price: f64,
    potential: f64,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Auction {
    bids: Vec<Bid>,
}

impl Auction {
    /// Finds columns for most of the rows that have none.
    #[inline(always)]
    pub fn run<S: Simd>(&mut self, table: &mut Table<S>, limit: f64, augmenter: &mut Augmenter) {
        let Augmenter { matching, potentials, .. } = augmenter;
        let unmatched = (0..potentials.len()).filter(|&row| matching.column_of(row).is_none());
        self.bids.clear();
        self.bids.reserve(potentials.len());
        self.bids.extend(unmatched.map(|row| Bid { row, ..Bid::default() }));
        for _ in 0..ROUNDS {
            // All bid before any price moves, so that the processor can overlap the rows. A bid
            // stays sound meanwhile, since other columns only get dearer.
            for bid in &mut self.bids {
                *bid = Bid::new(bid.row, table, limit);
            }
            // Whoever is outbid or displaced bids again. Ties are left to the search.
            self.bids.retain_mut(|bid| {
                let (owner, price) = (matching.row_of(bid.column), table.price(bid.column));
                let is_sound = bid.price.is_finite() && (bid.margin > 0.0 || bid.potential < limit);
                if !is_sound || owner.is_some() && bid.price >= *price {
                    return is_sound && bid.margin > 0.0;
                }
                (*price, potentials[bid.row]) = (bid.price, bid.potential);
                matching.join(bid.row, bid.column);
                if let Some(owner) = owner {
                    matching.release(owner);
                    bid.row = owner;
                }
                owner.is_some()
            });
        }
    }
}

impl Bid {
    #[inline(always)]
    fn new<S: Simd>(row: usize, table: &mut Table<S>, limit: f64) -> Self {
        let simd = table.simd;
        let (mut best, mut second) = (Least::new(simd), f64x8::splat(simd, limit));
        for (index, (block, costs)) in table.blocks.iter().zip(table.costs.row(row)).enumerate() {
            let reduced =
                allowed(f64x8::from_slice(simd, costs) - f64x8::from_slice(simd, &block.prices));
            second = second.min(best.values.max(reduced));
            best.show(index, reduced);
        }
        let (least, column) = best.find();
        let potential = second.min(with_lane(best.values, column % LANES, limit)).reduce_min();
        let margin = potential - least;
        Self { row, column, margin, price: *table.price(column) - margin, potential }
    }
}
