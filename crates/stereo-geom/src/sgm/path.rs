//! Hirschmüller's recurrence along one direction, in saturating bytes.
//!
//! A pixel's total is its cost once, plus what each path adds to it. Counting the cost once for
//! each path, as the first paper does, is less accurate (Drory et al. 2014) and would not fit a byte.

use fearless_simd::prelude::*;
use fearless_simd::u8x64;

use super::SgmConfig;
use super::block::{Block, LANES, at_least, fill_from};
use super::census::REACH;

/// The penalties, with the jump penalty looked up by the difference in brightness.
pub(super) struct Penalties {
    step: u8,
    jump: [u8; 256],
}

impl Penalties {
    pub fn new(config: &SgmConfig) -> Self {
        let (full, contrast) =
            (usize::from(config.jump_penalty), usize::from(config.edge_contrast));
        let jump = std::array::from_fn(|difference| match contrast {
            0 => config.jump_penalty,
            _ => config.step_penalty.max((full * contrast / (contrast + difference)) as u8),
        });
        Self { step: config.step_penalty, jump }
    }

    #[inline(always)]
    fn between(&self, from: u8, to: u8) -> u8 {
        self.jump[usize::from(from.abs_diff(to))]
    }
}

/// What a vertical pass does with each path's share of the total.
#[derive(Clone, Copy)]
pub(super) enum Output<'a> {
    /// Nothing: the path is still on its way to the strip.
    Discard,
    /// Writes it alone.
    Alone,
    /// Writes it plus the cost.
    WithCost,
    /// Writes it plus the cost and these shares from the opposite pass.
    WithCostAnd(&'a [Block]),
    /// Adds half of it to what is there.
    AddHalf,
}

/// Moves a path on by one pixel. `path` holds its costs, of which `floor` is the least, and the new
/// least is returned. `share` is given each block's index and what the path adds to the cost there.
/// A `jump` of zero starts the path afresh.
#[inline(always)]
fn advance<S: Simd>(
    simd: S,
    path: &mut [Block],
    floor: u8,
    costs: &[Block],
    [step, jump]: [u8; 2],
    mut share: impl FnMut(usize, u8x64<S>),
) -> u8 {
    let wall = u8x64::splat(simd, u8::MAX);
    let (mut below, mut here, mut least) = (wall, path[0].load(simd), wall);
    for block in 0..path.len() {
        let above = if block + 1 < path.len() { path[block + 1].load(simd) } else { wall };
        let beside = below.slide::<63>(here).min(here.slide::<1>(above));
        let added = (here.min(beside.saturating_add(step)) - floor).min(jump);
        let total = costs[block].load(simd).saturating_add(added);
        path[block].store(total);
        share(block, added);
        least = least.min(total);
        (below, here) = (here, above);
    }
    least.reduce_min()
}

/// One row of costs, with the brightness of the pixels that they belong to.
#[derive(Clone, Copy)]
pub(super) struct Row<'a> {
    pub blocks: usize,
    pub costs: &'a [Block],
    pub brightness: &'a [u8],
    pub penalties: &'a Penalties,
}

/// Adds the paths from the left and from the right to `totals`. Each step waits for the one before
/// it, so the two run side by side. `first_seen` is the number of disparities at which the row's
/// first pixel is inside the right image, and `paths` is room for two pixels.
#[inline(always)]
pub(super) fn add_horizontal<S: Simd>(
    simd: S,
    row: Row,
    first_seen: isize,
    paths: &mut [Block],
    totals: &mut [Block],
) {
    let Row { blocks, brightness, penalties, .. } = row;
    let width = brightness.len();
    let (rightward, leftward) = paths[..2 * blocks].split_at_mut(blocks);
    let (mut right_floor, mut left_floor) = (0, 0);
    let (mut right_jump, mut left_jump) = (0, 0);
    for x in 0..width {
        right_floor = advance_adding(simd, row, x, rightward, right_floor, right_jump, totals);
        left_floor =
            advance_adding(simd, row, width - 1 - x, leftward, left_floor, left_jump, totals);
        // A disparity enters the image level with the best. Were it charged for coming late, the
        // smallest of several that match repeated bars equally well would win along the whole row.
        let clean = (first_seen + x as isize - REACH as isize - 1).max(0) as usize;
        if clean < blocks * LANES {
            fill_from(simd, rightward, clean, u8x64::splat(simd, right_floor));
        }
        if x + 1 < width {
            right_jump = penalties.between(brightness[x], brightness[x + 1]);
            left_jump = penalties.between(brightness[width - 1 - x], brightness[width - 2 - x]);
        }
    }
}

#[inline(always)]
fn advance_adding<S: Simd>(
    simd: S,
    row: Row,
    x: usize,
    path: &mut [Block],
    floor: u8,
    jump: u8,
    totals: &mut [Block],
) -> u8 {
    let pixel = x * row.blocks..(x + 1) * row.blocks;
    let (costs, totals) = (&row.costs[pixel.clone()], &mut totals[pixel]);
    advance(
        simd,
        path,
        floor,
        costs,
        [row.penalties.step, jump],
        #[inline(always)]
        |block, added| {
            let total = totals[block].load(simd).saturating_add(added);
            totals[block].store(total);
        },
    )
}

/// The paths, one a column, that cross the rows in one direction.
#[derive(Default)]
pub(super) struct Front {
    paths: Vec<Block>,
    floors: Vec<u8>,
    jumps: Vec<u8>,
    /// The slot of column zero's path. A slanted path keeps its slot as it changes column.
    first_slot: usize,
}

impl Front {
    /// Moves every path onto `row`, `slant` columns to the right, from a row of brightness `from`.
    /// Without one, the paths start here.
    #[inline(always)]
    pub fn advance<S: Simd>(
        &mut self,
        simd: S,
        row: Row,
        (from, slant): (Option<&[u8]>, isize),
        output: Output,
        totals: &mut [Block],
    ) {
        let Row { blocks, costs, brightness, penalties } = row;
        let width = brightness.len();
        let paths = at_least(&mut self.paths, width * blocks, Block::ZERO);
        let floors = at_least(&mut self.floors, width, 0);
        let jumps = at_least(&mut self.jumps, width, 0);
        jumps.fill(0);
        if let Some(from) = from {
            let (to, skipped) = (usize::from(slant > 0), usize::from(slant < 0));
            let pairs = brightness[to..].iter().zip(&from[skipped..]);
            for (jump, (&to, &from)) in jumps[to..].iter_mut().zip(pairs) {
                *jump = penalties.between(from, to);
            }
        }
        self.first_slot = (self.first_slot as isize - slant).rem_euclid(width as isize) as usize;
        let mut slot = self.first_slot;
        let pixels = costs.chunks_exact(blocks).zip(totals.chunks_exact_mut(blocks));
        for (x, ((costs, totals), &jump)) in pixels.zip(&*jumps).enumerate() {
            floors[slot] = advance(
                simd,
                &mut paths[slot * blocks..][..blocks],
                floors[slot],
                costs,
                [penalties.step, jump],
                #[inline(always)]
                |block, added| {
                    let total = match output {
                        Output::Discard => return,
                        Output::Alone => added,
                        Output::WithCost => added.saturating_add(costs[block].load(simd)),
                        Output::WithCostAnd(opposite) => (added
                            .saturating_add(costs[block].load(simd)))
                        .saturating_add(opposite[x * blocks + block].load(simd)),
                        Output::AddHalf => totals[block].load(simd).saturating_add(added >> 1),
                    };
                    totals[block].store(total);
                },
            );
            slot = if slot + 1 == width { 0 } else { slot + 1 };
        }
    }
}
