//! The census transform: one byte a pixel, which says which of eight neighbours are darker.
//! Summed over 3x3 pixels it measures as well as 24 or 62 bits a pixel, for a fraction of the work.

use perception_core::{GrayImage, ImageSize, ImageView};

use super::SgmConfig;
use super::block::LANES;

/// How far away the neighbours are.
pub(super) const REACH: usize = 2;
/// A neighbour must be darker by more than this, so that sensor noise sets few bits.
const DEAD_BAND: u8 = 1;
/// The disparities, past either end of the range, that [`Census::right`] can be read at.
pub(super) const SPARE: usize = 4;

/// Both images' codes, with their edges repeated outwards.
#[derive(Default)]
pub(super) struct Census {
    left: GrayImage,
    /// Mirrored, so that rising disparity is rising address.
    right: GrayImage,
    rows: [Vec<u8>; 3],
    codes: Vec<u8>,
}

impl Census {
    /// The width of the right image's codes.
    pub fn padded_width(width: usize, config: &SgmConfig) -> usize {
        width + config.blocks() * LANES + 2 * SPARE
    }

    #[inline(always)]
    pub fn compute(&mut self, left: ImageView<u8>, right: ImageView<u8>, config: &SgmConfig) {
        let ImageSize { width, height } = left.size();
        self.left.reset(ImageSize::new(width + 2, height), 0);
        self.right.reset(ImageSize::new(Self::padded_width(width, config), height), 0);
        for y in 0..height {
            self.transform(left, y);
            copy_repeating_edges(&self.codes, 1, self.left.row_mut(y));
            self.transform(right, y);
            self.codes.reverse();
            let start = SPARE as isize - config.min_disparity as isize;
            copy_repeating_edges(&self.codes, start, self.right.row_mut(y));
        }
    }

    /// The images' size.
    pub fn size(&self) -> ImageSize {
        ImageSize::new(self.left.width() - 2, self.left.height())
    }

    /// Row `y` of the left image, from column -1 to column `width`.
    #[inline(always)]
    pub fn left(&self, y: usize) -> &[u8] {
        self.left.row(y)
    }

    /// Row `y` of the right image. Left column `x` meets entry `width - 1 - x + SPARE + lane`.
    #[inline(always)]
    pub fn right(&self, y: usize) -> &[u8] {
        self.right.row(y)
    }

    #[inline(always)]
    fn transform(&mut self, image: ImageView<u8>, y: usize) {
        let width = image.width();
        let sources = [y.saturating_sub(REACH), y, (y + REACH).min(image.height() - 1)];
        for (row, source) in self.rows.iter_mut().zip(sources) {
            row.resize(width + 2 * REACH, 0);
            copy_repeating_edges(image.row(source), REACH as isize, row);
        }
        self.codes.clear();
        self.codes.resize(width, 0);
        for (row, column) in [(0, 0), (0, 1), (0, 2), (1, 0), (1, 2), (2, 0), (2, 1), (2, 2)] {
            let pairs = image.row(y).iter().zip(&self.rows[row][column * REACH..]);
            for (code, (&center, &neighbour)) in self.codes.iter_mut().zip(pairs) {
                *code = *code << 1 | u8::from(neighbour < center.saturating_sub(DEAD_BAND));
            }
        }
    }
}

/// Copies `source` to `target[start..]`, as far as it fits, and fills the rest with its ends.
#[inline(always)]
fn copy_repeating_edges(source: &[u8], start: isize, target: &mut [u8]) {
    let [from, to] = [start, start + source.len() as isize]
        .map(|at| at.clamp(0, target.len() as isize) as usize);
    target[..from].fill(source[0]);
    if from < to {
        target[from..to].copy_from_slice(&source[(from as isize - start) as usize..][..to - from]);
    }
    target[to..].fill(source[source.len() - 1]);
}
