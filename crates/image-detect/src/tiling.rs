use perception_core::{ImageBox, ImageSize, SettingError};

/// The least share of a tile that its neighbour also sees: more than a person who fills it is wide.
const OVERLAP: f64 = 0.2;
/// A frame this much longer than a tile is shrunk to fit, rather than given a second tile.
const SLACK: f64 = 1.1;
/// Enlarging more than this shows a network no more.
const MAX_ZOOM: f64 = 2.0;
const MAX_TILES: usize = 1024;

/// Overlapping tiles, shaped like a network's `input`, that cover a frame; `across` of them span
/// the side that needs fewest.
pub(crate) fn tiles(
    frame: ImageSize,
    input: ImageSize,
    across: usize,
) -> Result<Vec<ImageBox>, SettingError> {
    if frame.area() == 0 {
        return Ok(Vec::new());
    }
    if across == 0 || input.area() == 0 {
        return Ok(vec![frame.bounds()]);
    }
    let [width, height, input_width, input_height] =
        [frame.width, frame.height, input.width, input.height].map(|side| side as f64);
    let span = 1.0 + (across - 1) as f64 * (1.0 - OVERLAP);
    let scale = ((width / input_width).min(height / input_height) / span).max(MAX_ZOOM.recip());
    let (columns, rows) = (cuts(width, input_width * scale), cuts(height, input_height * scale));
    if columns.len() * rows.len() > MAX_TILES {
        let expected = format!("lower, for a {frame} image would need over {MAX_TILES} tiles");
        return Err(SettingError::new("tiles", across, expected));
    }
    let row = |(top, bottom)| {
        columns.clone().map(move |(left, right)| ImageBox { left, top, right, bottom })
    };
    Ok(rows.flat_map(row).collect())
}

/// Evenly spread spans of about `side`, on whole pixels, that cover `length`.
fn cuts(length: f64, side: f64) -> impl ExactSizeIterator<Item = (f64, f64)> + Clone {
    let side = if length <= side * SLACK { length } else { side.ceil() };
    let steps = ((length - side) / (side * (1.0 - OVERLAP))).ceil();
    (0..steps as usize + 1).map(move |step| {
        let start = (step as f64 * (length - side) / steps.max(1.0)).round();
        (start, start + side)
    })
}
