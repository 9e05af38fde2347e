//! The frontier over a whole cost matrix.

use fearless_simd::{f64x8, prelude::*};

use crate::Matching;
use crate::augment::{Frontier, Reached};

const LANES: usize = 8;

#[derive(Clone, Debug, Default)]
pub(crate) struct DenseBuffers {
    /// NaN for a closed column, which then loses every comparison without a mask of its own.
    distances: Vec<f64>,
    /// The row that gave each distance, as a float so that one mask selects both.
    reached_from: Vec<f64>,
}

pub(crate) struct DenseFrontier<'a, S> {
    simd: S,
    costs: &'a [f64],
    buffers: &'a mut DenseBuffers,
}

impl<'a, S: Simd> DenseFrontier<'a, S> {
    #[inline(always)]
    pub fn new(simd: S, costs: &'a [f64], columns: usize, buffers: &'a mut DenseBuffers) -> Self {
        buffers.distances.resize(columns, 0.0);
        buffers.reached_from.resize(columns, 0.0);
        Self { simd, costs, buffers }
    }

    /// Relaxes one row, and returns the least distance of an open column.
    #[inline(always)]
    fn scan<const FIRST: bool>(&mut self, row: usize, offset: f64, prices: &[f64]) -> f64 {
        let simd = self.simd;
        let (costs, last_costs) =
            self.costs[row * prices.len()..][..prices.len()].as_chunks::<LANES>();
        let (distances, last_distances) = self.buffers.distances.as_chunks_mut::<LANES>();
        let (sources, last_sources) = self.buffers.reached_from.as_chunks_mut::<LANES>();
        let (prices, last_prices) = prices.as_chunks::<LANES>();
        let (infinity, source) =
            (f64x8::splat(simd, f64::INFINITY), f64x8::splat(simd, row as f64));
        let mut least = infinity;
        for (((costs, prices), distances), sources) in
            costs.iter().zip(prices).zip(distances).zip(sources)
        {
            let offered = f64x8::from_slice(simd, costs) - f64x8::from_slice(simd, prices) + offset;
            let offered = offered.simd_gt(-infinity).select(offered, infinity);
            let (distance, source) = if FIRST {
                (offered, source)
            } else {
                let known = f64x8::from_slice(simd, distances);
                let better = offered.simd_lt(known);
                (
                    better.select(offered, known),
                    better.select(source, f64x8::from_slice(simd, sources)),
                )
            };
            distance.store_slice(distances);
            source.store_slice(sources);
            least = distance.simd_lt(least).select(distance, least);
        }
        let lesser = |a: f64, b: f64| if b < a { b } else { a };
        let mut least = least.as_slice().iter().copied().fold(f64::INFINITY, lesser);
        for (((cost, price), distance), source) in
            last_costs.iter().zip(last_prices).zip(last_distances).zip(last_sources)
        {
            let offered = cost - price + offset;
            let offered = if offered > f64::NEG_INFINITY { offered } else { f64::INFINITY };
            if FIRST || offered < *distance {
                (*distance, *source) = (offered, row as f64);
            }
            least = lesser(least, *distance);
        }
        least
    }

    /// A column at `distance`, and a free one if there is any: without that, ties would take cubic time.
    #[inline(always)]
    fn column_at(&self, distance: f64, matching: &Matching) -> Option<usize> {
        let (chunks, last) = self.buffers.distances.as_chunks::<LANES>();
        let wanted = f64x8::splat(self.simd, distance);
        let mut found = None;
        for (index, chunk) in chunks.iter().enumerate() {
            let mut hits = f64x8::from_slice(self.simd, chunk).simd_eq(wanted).to_bitmask();
            while hits != 0 {
                let column = index * LANES + hits.trailing_zeros() as usize;
                if matching.row_of(column).is_none() {
                    return Some(column);
                }
                found = Some(column);
                hits &= hits - 1;
            }
        }
        let ties = (chunks.len() * LANES..).zip(last).filter(|(_, other)| **other == distance);
        ties.map(|(column, _)| column).chain(found).min_by_key(|&c| matching.row_of(c).is_some())
    }

    #[inline(always)]
    fn reach(&self, distance: f64, matching: &Matching) -> Option<Reached> {
        if distance == f64::INFINITY {
            return None;
        }
        Some(Reached { column: self.column_at(distance, matching)?, distance })
    }
}

impl<S: Simd> Frontier for DenseFrontier<'_, S> {
    #[inline(always)]
    fn start(&mut self, row: usize, prices: &[f64], matching: &Matching) -> Option<Reached> {
        let least = self.scan::<true>(row, 0.0, prices);
        self.reach(least, matching)
    }

    #[inline(always)]
    fn advance(
        &mut self,
        closed: usize,
        row: usize,
        offset: f64,
        prices: &[f64],
        matching: &Matching,
    ) -> Option<Reached> {
        self.buffers.distances[closed] = f64::NAN;
        let least = self.scan::<false>(row, offset, prices);
        self.reach(least, matching)
    }

    #[inline(always)]
    fn reached_from(&self, column: usize) -> usize {
        self.buffers.reached_from[column] as usize
    }
}
