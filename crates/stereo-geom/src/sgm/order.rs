//! Tells whether left and right are swapped, from a sample of patches matched both ways round.

use perception_core::ImageView;

use crate::Error;

/// A patch is this many pixels of one row.
const PATCH: usize = 32;
/// The patches sampled across and down.
const GRID: usize = 12;
/// Fewer votes than this, or than `MAJORITY` times the others, prove nothing.
const MIN_VOTES: usize = 10;
const MAJORITY: usize = 4;

/// Refuses a pair that clearly matches better at disparities from 0 down to `-range` than up to it.
#[inline(always)]
pub(super) fn check_order(
    left: ImageView<u8>,
    right: ImageView<u8>,
    range: usize,
) -> Result<(), Error> {
    let range = range.min(left.width() / 4);
    let Some(room) = left.width().checked_sub(2 * range + PATCH + 2) else { return Ok(()) };
    let (mut in_order, mut swapped) = (0, 0);
    // Slopes rather than brightness, so that exposure matters little.
    let slopes = |row: &[u8]| -> Vec<u8> {
        let slope = |(&from, &to): (&u8, &u8)| {
            ((i16::from(to) - i16::from(from)).clamp(-15, 15) + 15) as u8
        };
        row.iter().zip(&row[2..]).map(slope).collect()
    };
    let rows = GRID.min(left.height());
    for y in (0..rows).map(|row| (2 * row + 1) * left.height() / (2 * rows)) {
        let (left, right) = (slopes(left.row(y)), slopes(right.row(y)));
        for x in (range..=range + room).step_by((room / GRID).max(PATCH / 2)) {
            let forward = least_difference(&left[x..x + PATCH], &right[x - range..x + PATCH]);
            let backward = least_difference(&left[x..x + PATCH], &right[x..x + range + PATCH]);
            in_order += usize::from(3 * forward < 2 * backward);
            swapped += usize::from(3 * backward < 2 * forward);
        }
    }
    if swapped >= MIN_VOTES.max(MAJORITY * in_order) {
        Err(Error::Swapped { swapped, in_order })
    } else {
        Ok(())
    }
}

/// One is added for each pixel, so that among nearly blank patches none is clearly the best.
#[inline(always)]
fn least_difference(patch: &[u8], row: &[u8]) -> u32 {
    let mut least = u32::MAX;
    for other in row.array_windows::<PATCH>() {
        least = least.min((0..PATCH).map(|x| u32::from(patch[x].abs_diff(other[x]))).sum());
    }
    least + PATCH as u32
}
