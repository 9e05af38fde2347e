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

const RADIUS: usize = 3;
const WINDOW: usize = 2 * RADIUS + 1;
/// Added to the pooled slope, so that a window with next to none stays at the whole disparity.
const DAMPING: f32 = 2.0;

/// For each column: the fit's offset is `pull / slope`, and `texture` is how much worse the match
/// is three disparities to either side.
#[derive(Default)]
struct Evidence {
    lane: Vec<i16>,
    pull: Vec<i16>,
    slope: Vec<i16>,
    texture: Vec<i16>,
}

impl Evidence {
    #[inline(always)]
    fn clear(&mut self, length: usize) {
        for (values, empty) in [
            (&mut self.lane, NO_LANE),
            (&mut self.pull, 0),
            (&mut self.slope, 0),
            (&mut self.texture, 0),
        ] {
            values.clear();
            values.resize(length, empty);
        }
    }

    /// Starts empty sums for pixels with these winners.
    #[inline(always)]
    fn start(&mut self, lanes: &[i16]) {
        self.clear(lanes.len());
        self.lane.copy_from_slice(lanes);
    }

    /// Adds the evidence of `other`, from column `skip` on, wherever its winner is within one.
    #[inline(always)]
    fn pool(&mut self, other: &Self, skip: usize) {
        let own = (self.pull.iter_mut().zip(&mut self.slope))
            .zip(self.texture.iter_mut().zip(&self.lane));
        let others = (other.pull[skip..].iter().zip(&other.slope[skip..]))
            .zip(other.texture[skip..].iter().zip(&other.lane[skip..]));
        for (((pull, slope), (texture, lane)), ((its_pull, its_slope), (its_texture, its_lane))) in
            own.zip(others)
        {
            let step = its_lane - lane;
            let is_near = -i16::from((-1..=1).contains(&step));
            *pull += (its_pull + (step & is_near) * its_slope) & is_near;
            *slope += its_slope & is_near;
            *texture += its_texture & is_near;
        }
    }
}

/// One thread's memory for the fit.
#[derive(Default)]
pub(super) struct Refiner {
    codes: Vec<[u8; 8]>,
    pixels: Evidence,
    /// The last rows, each pooled across; row `y` is at `y % WINDOW`.
    rows: [Evidence; WINDOW],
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
        let needed = match config.min_texture {
            0.0 => i16::MIN,
            bits => (bits * (2 * WINDOW * WINDOW) as f32).ceil() as i16,
        };
        let reach = if config.subpixel { 1.0 } else { 0.0 };
        let first = config.min_disparity as f32;
        let last = first + (config.disparities - 1) as f32;
        let mut next = rows.start.saturating_sub(RADIUS);
        for (y, output) in rows.clone().zip(disparities.chunks_exact_mut(lanes.width())) {
            let window = y.saturating_sub(RADIUS)..(y + RADIUS + 1).min(lanes.height());
            for y in next..window.end {
                let winners = &lanes.row(y)[columns.clone()];
                self.measure(census, columns.start, y, winners);
                self.rows[y % WINDOW].start(winners);
                for skip in 0..WINDOW {
                    self.rows[y % WINDOW].pool(&self.pixels, skip);
                }
            }
            next = window.end;
            self.window.start(&lanes.row(y)[columns.clone()]);
            for y in window {
                self.window.pool(&self.rows[y % WINDOW], 0);
            }
            let Evidence { lane, pull, slope, texture } = &self.window;
            let sums = lane.iter().zip(texture).zip(pull.iter().zip(slope));
            for (output, ((&lane, &texture), (&pull, &slope))) in
                output[columns.clone()].iter_mut().zip(sums)
            {
                let offset =
                    (f32::from(pull) / (f32::from(slope.max(0)) + DAMPING)).clamp(-reach, reach);
                let disparity = (first + f32::from(lane) + offset).clamp(first, last);
                *output =
                    if (lane != NO_LANE) & (texture >= needed) { disparity } else { f32::NAN };
            }
        }
    }

    /// Fills `pixels` for the winners from column `start` of row `y`, with a margin of `RADIUS`.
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
        self.pixels.clear(winners.len() + 2 * RADIUS);
        let Evidence { lane, pull, slope, texture } = &mut self.pixels;
        lane[RADIUS..][..winners.len()].copy_from_slice(winners);
        let outputs =
            pull[RADIUS..].iter_mut().zip(&mut slope[RADIUS..]).zip(&mut texture[RADIUS..]);
        for (((pull, slope), texture), (codes, code)) in outputs.zip(self.codes.iter().zip(left)) {
            let [far_below, _, below, at, above, _, far_above, _] = *codes;
            let distance = |other: u8| (other ^ code).count_ones() as i16;
            *pull = distance(below) - distance(above);
            *slope = 2 * (distance(below).max(distance(above)) - distance(at));
            *texture = distance(far_below) + distance(far_above) - 2 * distance(at);
        }
    }
}
