//! The matrix, its columns' state, and their first prices.

use fearless_simd::{f64x8, prelude::*, u64x8};

use super::lanes::{LANES, allowed};
use crate::augment::Augmenter;

/// Rows that column reduction takes in between two stores.
const BAND: usize = 4;

/// The state of eight columns.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(64))]
pub(super) struct Block {
    /// Minus infinity past the last column, which puts those lanes out of reach.
    pub prices: [f64; LANES],
    /// NaN for a closed column, which then loses every comparison without a mask of its own.
    pub distances: [f64; LANES],
    /// The row that gave each distance; in column reduction, each price.
    pub reached_from: [u64; LANES],
}

#[derive(Clone, Debug, Default)]
pub(super) struct TableBuffers {
    blocks: Vec<Block>,
    end: Vec<f64>,
}

pub(super) struct Table<'a, S> {
    pub simd: S,
    pub costs: Costs<'a>,
    pub blocks: &'a mut [Block],
}

#[derive(Clone, Copy)]
pub(super) struct Costs<'a> {
    all: &'a [f64],
    /// The costs from `end_start` on, with room after them.
    end: &'a [f64],
    end_start: usize,
    columns: usize,
}

impl<'a> Costs<'a> {
    /// A row in whole vectors, the last of which runs on into the next row.
    #[inline(always)]
    pub fn row(self, row: usize) -> &'a [[f64; LANES]] {
        let (start, len) = (row * self.columns, self.columns.next_multiple_of(LANES));
        let costs = match self.all.get(start..start + len) {
            Some(costs) => costs,
            None => &self.end[start - self.end_start..][..len],
        };
        costs.as_chunks().0
    }
}

impl<'a, S: Simd> Table<'a, S> {
    #[inline(always)]
    pub fn new(simd: S, all: &'a [f64], columns: usize, buffers: &'a mut TableBuffers) -> Self {
        let TableBuffers { blocks, end } = buffers;
        blocks.resize(columns.div_ceil(LANES), Block::default());
        let end_start = all.len().saturating_sub(columns + LANES);
        end.resize(columns + 2 * LANES, 0.0);
        end[..all.len() - end_start].copy_from_slice(&all[end_start..]);
        Self { simd, costs: Costs { all, end, end_start, columns }, blocks }
    }

    #[inline(always)]
    pub fn price(&mut self, column: usize) -> &mut f64 {
        &mut self.blocks[column / LANES].prices[column % LANES]
    }

    #[inline(always)]
    pub fn zero_prices(&mut self) {
        self.blocks.iter_mut().for_each(|block| block.prices = [0.0; LANES]);
        self.exclude_padding();
    }

    #[inline(always)]
    fn exclude_padding(&mut self) {
        for column in self.costs.columns..self.blocks.len() * LANES {
            *self.price(column) = f64::NEG_INFINITY;
        }
    }

    /// Prices each column of a square matrix at its least cost, and gives it to the row with that
    /// cost if that has none yet. Matches nothing, and says so, if a column has no allowed pair.
    #[inline(always)]
    pub fn reduce_columns(&mut self, augmenter: &mut Augmenter) -> bool {
        let (simd, size) = (self.simd, self.costs.columns);
        self.blocks.iter_mut().for_each(|block| block.prices = [f64::INFINITY; LANES]);
        for first in (0..size).step_by(BAND) {
            let rows: [_; BAND] = std::array::from_fn(|row| (first + row).min(size - 1));
            let band = rows.map(|row| &self.costs.row(row)[..self.blocks.len()]);
            for (index, block) in self.blocks.iter_mut().enumerate() {
                let mut least = f64x8::from_slice(simd, &block.prices);
                let mut owners = u64x8::from_slice(simd, &block.reached_from);
                for (row, costs) in rows.into_iter().zip(band) {
                    let costs = allowed(f64x8::from_slice(simd, &costs[index]));
                    owners = costs.simd_lt(least).select(u64x8::splat(simd, row as u64), owners);
                    least = least.min(costs);
                }
                least.store_slice(&mut block.prices);
                owners.store_slice(&mut block.reached_from);
            }
        }
        self.exclude_padding();
        if self.blocks.iter().any(|block| block.prices.contains(&f64::INFINITY)) {
            return false;
        }
        augmenter.potentials.fill(0.0);
        for column in 0..size {
            let row = self.blocks[column / LANES].reached_from[column % LANES] as usize;
            if augmenter.matching.column_of(row).is_none() {
                augmenter.matching.join(row, column);
            }
        }
        true
    }
}
