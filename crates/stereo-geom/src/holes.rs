use perception_core::DisparityMap;

/// Fills each run of unknown pixels from the farther of the two known pixels beside it in its row:
/// most holes are background that a nearer object hides from the right camera.
/// A row with no known pixel stays as it is.
pub fn fill_holes(disparity: &mut DisparityMap) {
    for row in disparity.rows_mut() {
        let mut before = f32::NAN;
        for run in row.split_inclusive_mut(|value| value.is_finite()) {
            let last = run[run.len() - 1];
            let (after, holes) =
                if last.is_finite() { (last, run.len() - 1) } else { (f32::NAN, run.len()) };
            run[..holes].fill(before.min(after));
            before = after;
        }
    }
}
