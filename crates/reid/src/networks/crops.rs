use perception_core::{ImageBox, ImageView, Sighting};
use perception_nn::image::{Batch, ModelError};

use crate::looks::normalise;

/// Embeds `objects` in batches of at most `limit` crops. `run` gives `length` numbers for each crop
/// of a batch. An embedding has unit length, or is zeros where there is no pixel or no direction.
pub(super) fn embed_crops(
    batch: &mut Batch,
    image: ImageView<[u8; 3]>,
    objects: &[&Sighting],
    (limit, length): (usize, usize),
    mut run: impl FnMut(&mut Batch) -> Result<Vec<f32>, ModelError>,
) -> Result<Vec<Vec<f32>>, ModelError> {
    let has_pixels = |area: &ImageBox| {
        let (columns, rows) = image.size().window(area);
        area.is_finite() && !columns.is_empty() && !rows.is_empty()
    };
    let mut embeddings = vec![vec![0.0; length]; objects.len()];
    let areas = objects.iter().map(|object| &object.detection.shape);
    let mut wanted: Vec<_> =
        areas.zip(&mut embeddings).filter(|(area, _)| has_pixels(area)).collect();
    for group in wanted.chunks_mut(limit) {
        batch.restart(batch.size());
        group.iter().for_each(|(area, _)| batch.push(image, area, batch.size()));
        for ((_, embedding), values) in group.iter_mut().zip(run(batch)?.chunks_exact_mut(length)) {
            if normalise(values) {
                embedding.copy_from_slice(values);
            }
        }
    }
    Ok(embeddings)
}
