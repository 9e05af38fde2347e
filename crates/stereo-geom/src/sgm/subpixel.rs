//! The sub-pixel fit and the texture check, from raw census distances round each winner.
//!
//! The penalties lift both neighbours of a winner, so a curve through the totals would put nearly
//! every disparity on a whole number. Here a V is fitted to the raw distances instead, pooled over
//! those pixels of a window that lie on the same surface.

use perception_core::ImageView;

use super::SgmConfig;
use super::census::{Census, SPARE};
use super::strip::Tile;
use super::winner::NO_LANE;

/// The fit pools 7x7 pixels.
const FIT_RADIUS: usize = 3;
/// The texture check takes 15x15: with fewer, faint asphalt cannot be told from noise.
const TEXTURE_RADIUS: usize = 7;
const TEXTURE_SIDE: usize = 2 * TEXTURE_RADIUS + 1;
/// Added to the pooled slope, so that a window with next to none stays at the whole disparity.
const DAMPING: f32 = 2.0;
/// Noise steepens the slopes. On photographs shifted by known fractions, this halves the bias left.
const GAIN: f32 = 1.25;

/// For each column, a winner and the fit's offset from it, which is `pull / slope`.
#[derive(Default)]
struct Fit {
    lane: Vec<i16>,
    pull: Vec<i16>,
    slope: Vec<i16>,
}

impl Fit {
    /// Starts empty sums for pixels with these winners, and `margin` without one at either end.
    #[inline(always)]
    fn start(&mut self, winners: &[i16], margin: usize) {
        let length = winners.len() + 2 * margin;
        refill(&mut self.lane, length, NO_LANE)[margin..][..winners.len()].copy_from_slice(winners);
        refill(&mut self.pull, length, 0);
        refill(&mut self.slope, length, 0);
    }

    /// Adds the sums of `other`, from column `skip` on, wherever its winner is within one.
    #[inline(always)]
    fn pool(&mut self, other: &Self, skip: usize) {
        let own = self.pull.iter_mut().zip(&mut self.slope).zip(&self.lane);
        let others = other.pull[skip..].iter().zip(&other.slope[skip..]).zip(&other.lane[skip..]);
        for (((pull, slope), lane), ((its_pull, its_slope), its_lane)) in own.zip(others) {
            let step = its_lane - lane;
            let is_near = -i16::from((-1..=1).contains(&step));
            *pull += (its_pull + (step & is_near) * its_slope) & is_near;
            *slope += its_slope & is_near;
        }
    }
}

#[inline(always)]
fn refill(values: &mut Vec<i16>, length: usize, value: i16) -> &mut [i16] {
    values.clear();
    values.resize(length, value);
    values
}

#[inline(always)]
fn add(sums: &mut [i16], values: &[i16]) {
    sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += value);
}

/// A row of fits, and of how much worse the match is three disparities to either side.
#[derive(Default)]
struct Evidence {
    fit: Fit,
    texture: Vec<i16>,
}

/// One thread's memory for the fit.
#[derive(Default)]
pub(super) struct Refiner {
    codes: Vec<[u8; 8]>,
    pixels: Evidence,
    /// The last rows, each pooled across; row `y` is at `y % TEXTURE_SIDE`.
    rows: [Evidence; TEXTURE_SIDE],
    window: Evidence,
}

impl Refiner {
    /// Writes the tile's disparities into `disparities`, which starts with the tile's first row.
    #[inline(always)]
    pub fn run(
        &mut self,
        config: &SgmConfig,
        census: &Census,
        lanes: ImageView<i16>,
        tile: &Tile,
        disparities: &mut [f32],
    ) {
        let Tile { columns, rows } = tile;
        let is_lenient = config.min_texture == 0.0;
        let needed = (config.min_texture * (2 * TEXTURE_SIDE * TEXTURE_SIDE) as f32).ceil() as i16;
        let reach = if config.subpixel { 1.0 } else { 0.0 };
        let first = config.min_disparity as f32;
        let last = first + (config.disparities - 1) as f32;
        let around = |y: usize, radius: usize| {
            y.saturating_sub(radius)..(y + radius + 1).min(lanes.height())
        };
        let mut measured = around(rows.start, TEXTURE_RADIUS).start;
        for (y, output) in rows.clone().zip(disparities.chunks_exact_mut(lanes.width())) {
            while measured < around(y, TEXTURE_RADIUS).end {
                let winners = &lanes.row(measured)[columns.clone()];
                self.measure(census, columns.start, measured, winners);
                let row = &mut self.rows[measured % TEXTURE_SIDE];
                row.fit.start(winners, 0);
                for skip in 0..=2 * FIT_RADIUS {
                    row.fit.pool(&self.pixels.fit, skip);
                }
                refill(&mut row.texture, columns.len(), 0);
                for skip in 0..TEXTURE_SIDE {
                    add(&mut row.texture, &self.pixels.texture[skip..]);
                }
                measured += 1;
            }
            let Evidence { fit, texture } = &mut self.window;
            fit.start(&lanes.row(y)[columns.clone()], 0);
            for y in around(y, FIT_RADIUS) {
                fit.pool(&self.rows[y % TEXTURE_SIDE].fit, 0);
            }
            refill(texture, columns.len(), 0);
            for y in around(y, TEXTURE_RADIUS) {
                add(texture, &self.rows[y % TEXTURE_SIDE].texture);
            }
            let sums = fit.lane.iter().zip(&*texture).zip(fit.pull.iter().zip(&fit.slope));
            for (output, ((&lane, &texture), (&pull, &slope))) in
                output[columns.clone()].iter_mut().zip(sums)
            {
                let offset = (GAIN * f32::from(pull) / (f32::from(slope.max(0)) + DAMPING))
                    .clamp(-reach, reach);
                let disparity = (first + f32::from(lane) + offset).clamp(first, last);
                // No slope at all: the small window is blank, whatever the large one holds.
                let is_textured = is_lenient | (texture >= needed) & (slope != 0);
                *output = if (lane != NO_LANE) & is_textured { disparity } else { f32::NAN };
            }
        }
    }

    /// Fills `pixels` for the winners from column `start` of row `y`, with margins for the windows.
    #[inline(always)]
    fn measure(&mut self, census: &Census, start: usize, y: usize, winners: &[i16]) {
        let (left, right) = (&census.left(y)[start + 1..], census.right(y));
        // Byte 3 of each pixel's codes is its match in the right image.
        let origin = census.size().width - 1 - start + SPARE - 3;
        self.codes.resize(winners.len(), [0; 8]);
        for (x, (codes, &lane)) in self.codes.iter_mut().zip(winners).enumerate() {
            let at = origin - x + lane.max(0) as usize;
            codes.copy_from_slice(&right[at..at + 8]);
        }
        let Evidence { fit, texture } = &mut self.pixels;
        fit.start(winners, FIT_RADIUS);
        let texture = &mut refill(texture, winners.len() + 2 * TEXTURE_RADIUS, 0)[TEXTURE_RADIUS..];
        let outputs =
            fit.pull[FIT_RADIUS..].iter_mut().zip(&mut fit.slope[FIT_RADIUS..]).zip(texture);
        for (((pull, slope), texture), ((codes, code), &lane)) in
            outputs.zip(self.codes.iter().zip(left).zip(winners))
        {
            let [far_below, _, below, at, above, _, far_above, _] = *codes;
            let distance = |other: u8| (other ^ code).count_ones() as i16;
            *pull = distance(below) - distance(above);
            *slope = 2 * (distance(below).max(distance(above)) - distance(at));
            *texture = i16::from(lane != NO_LANE)
                * (distance(far_below) + distance(far_above) - 2 * distance(at));
        }
    }
}
