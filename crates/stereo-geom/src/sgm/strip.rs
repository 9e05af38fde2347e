//! Matches one strip of rows. Strips do not depend on each other or on the number of threads, which
//! bounds the memory and makes the result the same however they are shared out.

use std::ops::Range;

use fearless_simd::Simd;
use perception_core::{ImageBox, ImageSize, ImageView};

use super::SgmConfig;
use super::block::{Block, at_least};
use super::census::Census;
use super::cost::CostRows;
use super::path::{Front, Output, Penalties, Row, Sweep};
use super::winner::Winners;

/// The most rows in a strip. A strip of a KITTI image then stays in the last-level cache.
const MAX_ROWS: usize = 64;
/// The rows that a vertical path runs before it reaches its strip, and the margin round a region.
const RUN_UP: usize = 12;

/// The rows in each strip of an image of this height.
pub(super) fn strip_height(height: usize) -> usize {
    height.div_ceil(height.div_ceil(MAX_ROWS).max(1))
}

/// A part of one strip that is to be matched.
pub(super) struct Tile {
    pub columns: Range<usize>,
    pub rows: Range<usize>,
}

impl Tile {
    /// Tiles, apart from each other, that cover `regions` and their margins within `rows`.
    pub fn covering(regions: &[ImageBox], size: ImageSize, rows: Range<usize>) -> Vec<Self> {
        let grown = |span: Range<usize>, within: Range<usize>| {
            span.start.saturating_sub(RUN_UP).max(within.start)..(span.end + RUN_UP).min(within.end)
        };
        let mut tiles: Vec<_> = (regions.iter().map(|region| size.window(region)))
            .filter(|(columns, rows)| !columns.is_empty() && !rows.is_empty())
            .map(|window| Self {
                columns: grown(window.0, 0..size.width),
                rows: grown(window.1, rows.clone()),
            })
            .filter(|tile| !tile.rows.is_empty())
            .collect();
        tiles.sort_by_key(|tile| tile.columns.start);
        tiles.dedup_by(|next, kept| {
            let touches = next.columns.start <= kept.columns.end;
            if touches {
                kept.columns.end = kept.columns.end.max(next.columns.end);
                kept.rows = kept.rows.start.min(next.rows.start)..kept.rows.end.max(next.rows.end);
            }
            touches
        });
        tiles
    }
}

/// What every strip of a pair reads.
pub(super) struct Pair<'a> {
    pub config: &'a SgmConfig,
    pub penalties: &'a Penalties,
    pub census: &'a Census,
    pub left: ImageView<'a, u8>,
}

/// One thread's memory for matching.
#[derive(Default)]
pub(super) struct StripMatcher {
    costs: CostRows,
    /// For every row of the tile if there are upward paths, and else for one.
    totals: Vec<Block>,
    sweep: Sweep,
    fronts: [Front; 3],
    winners: Winners,
}

impl StripMatcher {
    /// The rows of blocks that it holds for an image of this height.
    pub fn block_rows(config: &SgmConfig, height: usize) -> usize {
        3 + config.paths.slants().len()
            + usize::from(config.paths.has_upward()) * strip_height(height)
    }

    /// Writes the tile's winning lanes into `lanes`, which starts with the tile's first row.
    /// `BLOCKS` is `config.blocks()`, or zero: known at compile time, it unrolls the inner loops.
    #[inline(always)]
    pub fn run<S: Simd, const BLOCKS: usize>(
        &mut self,
        simd: S,
        pair: &Pair,
        tile: &Tile,
        lanes: &mut [i16],
    ) {
        let Pair { config, penalties, census, left } = *pair;
        let Tile { columns, rows } = tile;
        let blocks = if BLOCKS == 0 { config.blocks() } else { BLOCKS };
        let length = columns.len() * blocks;
        let has_upward = config.paths.has_upward();
        self.costs.forget();
        let kept_rows = if has_upward { rows.len() } else { 1 };
        let totals = at_least(&mut self.totals, kept_rows * length, Block::ZERO);
        let first_place = columns.start as isize - config.min_disparity as isize;

        let (top, bottom) =
            (rows.start.saturating_sub(RUN_UP), (rows.end + RUN_UP).min(left.height()));
        let going_up = (rows.start..bottom).rev().filter(|_| has_upward);
        let going_up = going_up.map(|y| (y, true, Some(y + 1).filter(|&from| from < bottom)));
        let going_down = (top..rows.end).map(|y| (y, false, (y > top).then(|| y - 1)));
        for (y, is_upward, from) in going_up.chain(going_down) {
            let costs = self.costs.row(simd, census, config, blocks, (columns.clone(), y));
            let row = Row { blocks, costs, brightness: &left.row(y)[columns.clone()], penalties };
            let from = from.map_or(&[][..], |from| &left.row(from)[columns.clone()]);
            let totals = &mut totals[y.saturating_sub(rows.start) % kept_rows * length..][..length];
            let is_last_visit = !is_upward && rows.contains(&y);
            if is_last_visit {
                if !has_upward {
                    totals.copy_from_slice(costs);
                }
                // First, because its waits hide those for the totals to come back from memory.
                self.sweep.add(simd, row, first_place + 1, totals);
            }
            for (front, &slant) in self.fronts.iter_mut().zip(config.paths.slants()) {
                // Each call has a constant output, and so a loop of its own.
                match (rows.contains(&y), slant, is_upward) {
                    (false, ..) => front.advance(simd, row, (from, slant), Output::Discard, totals),
                    (true, 0, true) => front.advance(simd, row, (from, 0), Output::Start, totals),
                    (true, 0, false) => front.advance(simd, row, (from, 0), Output::Add, totals),
                    _ => front.advance(simd, row, (from, slant), Output::AddHalf, totals),
                }
            }
            if is_last_visit {
                let lanes = &mut lanes[(y - rows.start) * left.width()..][columns.clone()];
                let seen = -first_place..left.width() as isize - first_place;
                self.winners.pick(simd, config, (totals, blocks), seen, lanes);
            }
        }
    }
}
