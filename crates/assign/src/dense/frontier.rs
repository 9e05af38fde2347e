//! Dijkstra's frontier over a whole matrix: each step is one pass over a row.

use fearless_simd::{f64x8, prelude::*, u64x8};

use super::lanes::{LANES, Least, allowed, with_lane};
use super::table::Table;
use crate::Matching;
use crate::augment::{Closed, Frontier, Reached};

impl<S: Simd> Table<'_, S> {
    /// Relaxes one row, and returns the nearest open column.
    #[inline(always)]
    fn scan<const FIRST: bool>(&mut self, row: usize, offset: f64) -> Option<Reached> {
        let (simd, mut nearest) = (self.simd, Least::new(self.simd));
        for (index, (block, costs)) in self.blocks.iter_mut().zip(self.costs.row(row)).enumerate() {
            let reduced = f64x8::from_slice(simd, costs) - f64x8::from_slice(simd, &block.prices);
            let (mut distances, mut sources) =
                (allowed(reduced + offset), u64x8::splat(simd, row as u64));
            if !FIRST {
                let known = f64x8::from_slice(simd, &block.distances);
                let is_nearer = distances.simd_lt(known);
                distances = is_nearer.select(distances, known);
                sources = is_nearer.select(sources, u64x8::from_slice(simd, &block.reached_from));
            }
            distances.store_slice(&mut block.distances);
            sources.store_slice(&mut block.reached_from);
            nearest.show(index, distances);
        }
        let (distance, column) = nearest.find();
        (distance < f64::INFINITY).then_some(Reached { column, distance })
    }

    /// A free column as near as `reached`, if there is one. Without this, ties would take cubic time.
    #[inline(always)]
    fn prefer_free(&self, reached: Reached, matching: &Matching) -> Reached {
        for (index, block) in self.blocks.iter().enumerate() {
            let distances = f64x8::from_slice(self.simd, &block.distances);
            let mut ties = distances.simd_eq(reached.distance).to_bitmask();
            while ties != 0 {
                let column = index * LANES + ties.trailing_zeros() as usize;
                if matching.row_of(column).is_none() {
                    return Reached { column, ..reached };
                }
                ties &= ties - 1;
            }
        }
        reached
    }
}

impl<S: Simd> Frontier for Table<'_, S> {
    #[inline(always)]
    fn start(&mut self, row: usize, matching: &Matching) -> Option<Reached> {
        let first = self.scan::<true>(row, 0.0)?;
        Some(self.prefer_free(first, matching))
    }

    #[inline(always)]
    fn advance(&mut self, closed: Closed, offset: f64, matching: &Matching) -> Option<Reached> {
        let (Reached { column, distance }, row) = closed;
        // The scan would stall on loading a vector of which one lane has just been stored.
        let distances = &mut self.blocks[column / LANES].distances;
        with_lane(f64x8::from_slice(self.simd, distances), column % LANES, f64::NAN)
            .store_slice(distances);
        let next = self.scan::<false>(row, offset)?;
        // Ties are looked for only once the search stops getting farther.
        Some(if next.distance == distance { self.prefer_free(next, matching) } else { next })
    }

    #[inline(always)]
    fn reached_from(&self, column: usize) -> usize {
        self.blocks[column / LANES].reached_from[column % LANES] as usize
    }

    #[inline(always)]
    fn lower_price(&mut self, column: usize, by: f64) {
        *self.price(column) -= by;
    }
}
