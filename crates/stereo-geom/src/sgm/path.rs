//! Hirschmüller's recurrence along one direction, in saturating bytes.
//!
//! A pixel's total is its cost once, plus what each path adds to it. Counting the cost once for
//! each path, as the first paper does, is less accurate (Drory et al. 2014) and would not fit a byte.

use fearless_simd::prelude::*;
use fearless_simd::u8x64;

use super::SgmConfig;
use super::block::{Block, LANES, at_least, fill_from, least_of};
use super::census::REACH;

/// The penalties, with the jump penalty looked up by the difference in brightness, up to 63.
pub(super) struct Penalties {
    step: u8,
    jump: Block,
}

impl Penalties {
    pub fn new(config: &SgmConfig) -> Self {
        let (full, contrast) =
            (usize::from(config.jump_penalty), usize::from(config.edge_contrast));
        let jump = std::array::from_fn(|difference| match contrast {
            0 => config.jump_penalty,
            _ => config.step_penalty.max((full * contrast / (contrast + difference)) as u8),
        });
        Self { step: config.step_penalty, jump: Block(jump) }
    }

    /// Entry `x + 1` of the result is the jump penalty between pixel `x` of `to` and pixel
    /// `x - slant` of `from`, or zero where there is none. One more zero stands at either end.
    #[inline(always)]
    fn jumps<'a, S: Simd>(
        &self,
        simd: S,
        to: &[u8],
        (from, slant): (&[u8], isize),
        buffer: &'a mut Vec<u8>,
    ) -> &'a [u8] {
        let buffer = at_least(buffer, to.len() + 2 * LANES, 0);
        let (first, skipped) = (usize::from(slant > 0), usize::from(slant < 0));
        let pairs = to[first..].iter().zip(from.get(skipped..).unwrap_or_default());
        let known = 1 + first..1 + first + pairs.len();
        for (jump, (&to, &from)) in buffer[known.clone()].iter_mut().zip(pairs) {
            *jump = to.abs_diff(from).min(LANES as u8 - 1);
        }
        for jumps in buffer.as_chunks_mut().0 {
            self.jump.load(simd).swizzle_dyn(u8x64::load_array_ref(simd, jumps)).store_array(jumps);
        }
        buffer[..known.start].fill(0);
        buffer[known.end..].fill(0);
        &buffer[..to.len() + 2]
    }
}

/// What a path does to the totals with what it adds to the cost.
#[derive(Clone, Copy)]
pub(super) enum Output {
    /// Nothing: the path is still on its way to the strip.
    Discard,
    /// Starts them with it and the cost.
    Start,
    /// Adds it.
    Add,
    /// Adds half of it.
    AddHalf,
}

/// Moves a path on by one pixel. `path` holds its costs, of which `floor` is the least, and the new
/// least is returned. A `jump` of zero starts the path afresh.
#[inline(always)]
fn advance<S: Simd>(
    simd: S,
    (path, floor): (&mut [Block], u8),
    [step, jump]: [u8; 2],
    costs: &[Block],
    (output, totals): (Output, &mut [Block]),
) -> u8 {
    let wall = u8x64::splat(simd, u8::MAX);
    let (mut below, mut here, mut least) = (wall, path[0].load(simd), wall);
    for (block, (cost, total)) in (0..path.len()).zip(costs.iter().zip(totals)) {
        let above = if block + 1 < path.len() { path[block + 1].load(simd) } else { wall };
        let beside = below.slide::<63>(here).min(here.slide::<1>(above));
        let added = (here.min(beside.saturating_add(step)) - floor).min(jump);
        let next = cost.load(simd).saturating_add(added);
        path[block].store(next);
        match output {
            Output::Discard => {}
            Output::Start => total.store(next),
            Output::Add => total.store(total.load(simd).saturating_add(added)),
            Output::AddHalf => total.store(total.load(simd).saturating_add(added >> 1)),
        }
        least = least.min(next);
        (below, here) = (here, above);
    }
    least_of(simd, least)
}

/// One row of costs, with the brightness of the pixels that they belong to.
#[derive(Clone, Copy)]
pub(super) struct Row<'a> {
    pub blocks: usize,
    pub costs: &'a [Block],
    pub brightness: &'a [u8],
    pub penalties: &'a Penalties,
}

/// The paths from the left and from the right.
#[derive(Default)]
pub(super) struct Sweep {
    paths: Vec<Block>,
    jumps: Vec<u8>,
}

impl Sweep {
    /// Adds both to `totals`. Each step waits for the one before it, so the two run side by side.
    /// `first_seen` is the number of disparities at which the first pixel is inside the right image.
    #[inline(always)]
    pub fn add<S: Simd>(&mut self, simd: S, row: Row, first_seen: isize, totals: &mut [Block]) {
        let Row { blocks, costs, brightness, penalties } = row;
        let (rightward, leftward) =
            at_least(&mut self.paths, 2 * blocks, Block::ZERO).split_at_mut(blocks);
        let jumps = &penalties.jumps(simd, brightness, (brightness, 1), &mut self.jumps)[1..];
        let (width, step) = (brightness.len(), penalties.step);
        let (mut right_floor, mut left_floor) = (0, 0);
        let pixels = costs
            .chunks_exact(blocks)
            .zip(jumps)
            .zip(costs.rchunks_exact(blocks).zip(jumps.iter().rev()));
        for (x, ((right_costs, &right_jump), (left_costs, &left_jump))) in pixels.enumerate() {
            let total = (Output::Add, &mut totals[x * blocks..][..blocks]);
            right_floor =
                advance(simd, (rightward, right_floor), [step, right_jump], right_costs, total);
            let total = (Output::Add, &mut totals[(width - 1 - x) * blocks..][..blocks]);
            left_floor =
                advance(simd, (leftward, left_floor), [step, left_jump], left_costs, total);
            // A disparity enters the image level with the best. Were it charged for coming late, the
            // smallest of several that match repeated bars equally well would win along the whole row.
            let clean = first_seen + x as isize - REACH as isize - 1;
            if clean < (blocks * LANES) as isize {
                fill_from(simd, rightward, clean.max(0) as usize, u8x64::splat(simd, right_floor));
            }
        }
    }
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
    /// If that is empty, the paths start here.
    #[inline(always)]
    pub fn advance<S: Simd>(
        &mut self,
        simd: S,
        row: Row,
        (from, slant): (&[u8], isize),
        output: Output,
        totals: &mut [Block],
    ) {
        let Row { blocks, costs, brightness, penalties } = row;
        let (width, step) = (brightness.len(), penalties.step);
        let paths = at_least(&mut self.paths, width * blocks, Block::ZERO);
        let floors = at_least(&mut self.floors, width, 0);
        let jumps = &penalties.jumps(simd, brightness, (from, slant), &mut self.jumps)[1..];
        self.first_slot = (self.first_slot as isize - slant).rem_euclid(width as isize) as usize;
        for (column, slots) in
            [(0, self.first_slot..width), (width - self.first_slot, 0..self.first_slot)]
        {
            let paths =
                paths[slots.start * blocks..].chunks_exact_mut(blocks).zip(&mut floors[slots]);
            let costs = costs[column * blocks..].chunks_exact(blocks).zip(&jumps[column..]);
            let pixels = paths.zip(costs).zip(totals[column * blocks..].chunks_exact_mut(blocks));
            for (((path, floor), (costs, &jump)), totals) in pixels {
                *floor = advance(simd, (path, *floor), [step, jump], costs, (output, totals));
            }
        }
    }
}
