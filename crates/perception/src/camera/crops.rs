//! Which detections are worth an embedding.

use perception_core::{Detection, Prediction, TrackId};
use stereo_track::Figure;

/// A predicted box that overlaps a detection this much could claim it.
const RIVAL_IOU: f64 = 0.15;
/// The share of a box that nearer ones may cover for its crop to help a match, and for it to be learned.
const MOST_COVERED: (f64, f64) = (0.35, 0.15);

/// What a detection's part of the image is good for.
pub(super) struct Crop {
    /// Whether to embed it: the geometry leaves its match in doubt, or its track's looks are stale.
    pub is_wanted: bool,
    /// Whether it shows its object alone.
    pub is_clean: bool,
}

/// The crop of each detection.
pub(super) fn judge_crops(
    detections: &[Detection<Figure>],
    predicted: &[Prediction<Figure>],
    is_stale: impl Fn(TrackId) -> bool,
) -> Vec<Crop> {
    let crop = |seen: &Detection<Figure>| {
        let area = &seen.shape.image_box;
        let nearer = detections.iter().filter(|other| other.shape.hides(&seen.shape));
        let covered: f64 =
            nearer.map(|other| other.shape.image_box.intersection(area).area()).sum();
        let is_clean = covered <= MOST_COVERED.1 * area.area();
        let mut rivals =
            predicted.iter().filter(|track| track.shape.image_box.iou(area) > RIVAL_IOU);
        let is_wanted = match (rivals.next(), rivals.next()) {
            (Some(only), None) if only.hidden_for == 0.0 => {
                is_clean && only.id.is_none_or(&is_stale)
            }
            _ => covered <= MOST_COVERED.0 * area.area(),
        };
        Crop { is_wanted, is_clean }
    };
    detections.iter().map(crop).collect()
}
