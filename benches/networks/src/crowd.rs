//! Pedestrians in the three images of KITTI tracking sequence 0016.

use std::path::Path;

use anyhow::{Context, Result};
use perception::image_detect::ImageDetector;
use perception::io::{camera, kitti};
use perception::metrics::{Iou, PrecisionRecall, Truth};
use perception::{Class, Detection, ImageBox};

const MIN_IOU: f64 = 0.5;

/// A detector's curves, with and without KITTI's pardon for a wrong box that lies over half in a
/// region that was left unlabelled.
#[derive(Debug, Default)]
pub struct Curves {
    /// Under KITTI's rule.
    pub kitti: PrecisionRecall,
    /// With every wrong box counted.
    pub strict: PrecisionRecall,
}

/// Runs `detector` on the images under `data`.
pub fn score(detector: &mut ImageDetector, data: &Path) -> Result<Curves> {
    let labels = kitti::read(data.join("kitti-tracking/label_02/0016.txt"))?;
    let mut curves = Curves::default();
    for path in camera::list_images(data.join("kitti-tracking/image_02/0016"))? {
        let frame: u64 =
            path.file_stem().and_then(|stem| stem.to_str()).context("no name")?.parse()?;
        let rows = || labels.iter().filter(|row| row.frame == frame);
        let truth: Vec<_> = (rows().filter(|row| row.class == Class::Pedestrian).zip(0..))
            .map(|(row, id)| Truth::new(id, row.image_box))
            .collect();
        let sightings = detector.find(camera::read_rgb(&path)?.view())?;
        let mut found: Vec<_> = sightings.into_iter().map(|one| one.detection).collect();
        found.retain(|one| one.class == Class::Pedestrian);
        curves.strict.push(&truth, &found, &Iou, MIN_IOU)?;

        let is_pardoned = |Detection { shape, .. }: &Detection<ImageBox>| {
            let covers =
                |row: &kitti::Row| row.image_box.intersection(shape).area() > shape.area() / 2.0;
            rows().any(|row| row.is_dont_care() && covers(row))
                && truth.iter().all(|person| person.shape.iou(shape) < MIN_IOU)
        };
        found.retain(|one| !is_pardoned(one));
        curves.kitti.push(&truth, &found, &Iou, MIN_IOU)?;
    }
    Ok(curves)
}
