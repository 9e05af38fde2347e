//! Histograms of disparity by column and by row (Labayrade et al. 2002; Hu and Uchimura 2005).
//! Bin `n` holds the disparities that round to `n`; those without a bin are left out.

use perception_core::{Image, ImageSize, ImageView};

/// One histogram a column: `map[(x, n)]` counts the pixels of column `x` in bin `n`.
/// An upright obstacle shows as a bright level line.
pub fn u_disparity(disparity: ImageView<f32>, bins: usize) -> Image<u32> {
    histograms(disparity, ImageSize::new(disparity.width(), bins), bins, |x, _, bin| (x, bin))
}

/// One histogram a row: `map[(n, y)]` counts the pixels of row `y` in bin `n`.
/// The ground shows as a slanted line.
pub fn v_disparity(disparity: ImageView<f32>, bins: usize) -> Image<u32> {
    histograms(disparity, ImageSize::new(bins, disparity.height()), bins, |_, y, bin| (bin, y))
}

#[inline]
pub(crate) fn bin_of(disparity: f32, bins: usize) -> Option<usize> {
    let raised = disparity + 0.5;
    (raised >= 0.0 && raised < bins as f32).then_some(raised as usize)
}

fn histograms(
    disparity: ImageView<f32>,
    size: ImageSize,
    bins: usize,
    cell: impl Fn(usize, usize, usize) -> (usize, usize),
) -> Image<u32> {
    let mut counts = Image::filled(size, 0);
    for (y, row) in disparity.rows().enumerate() {
        for (x, &value) in row.iter().enumerate() {
            if let Some(bin) = bin_of(value, bins) {
                counts[cell(x, y, bin)] += 1;
            }
        }
    }
    counts
}
