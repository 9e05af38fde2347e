//! Which detections are worth an embedding.

use perception_core::{Detection, Prediction, TrackId};
use stereo_track::Figure;

/// A predicted box that overlaps a detection this much could claim it.
const RIVAL_IOU: f64 = 0.15;
/// The share of a box that nearer ones may cover for its crop to help a match, and for it to be learned.
const MOST_COVERED: (f64, f64) = (0.35, 0.15);

/// A detection to embed.
pub(super) struct Crop {
    pub detection: usize,
    /// Whether it shows its object alone.
    pub is_clean: bool,
}

/// The detections whose match the geometry leaves in doubt, and those of tracks whose looks are stale.
pub(super) fn worth_embedding(
    detections: &[Detection<Figure>],
    predicted: &[Prediction<Figure>],
    is_stale: impl Fn(TrackId) -> bool,
) -> Vec<Crop> {
    let crop = |(detection, seen): (usize, &Detection<Figure>)| {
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
        is_wanted.then_some(Crop { detection, is_clean })
    };
    detections.iter().enumerate().filter_map(crop).collect()
}
