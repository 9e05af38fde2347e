//! `perception detect`: the objects in every image, as KITTI tracking rows.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Context as _, Result, anyhow};
use perception::io::{camera, kitti};
use perception::models::{self, DetectorSettings};
use perception::{RgbImage, Shot, StageTimes};
use serde_json::json;

use crate::context::Context;
use crate::report::Report;

#[derive(clap::Args)]
pub struct Args {
    /// An image, or a folder of them; frames count from 0 in natural order
    images: PathBuf,
    /// A YOLOX or Mask R-CNN as an ONNX file, or a DETR as a folder or hub name
    #[arg(long, value_name = "MODEL")]
    detector: PathBuf,
    /// Where to write the detections, in KITTI tracking format
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// The lowest score to write [default: YOLOX 0.3, Mask R-CNN 0.7, DETR 0.9]
    #[arg(long, value_name = "P")]
    min_score: Option<f32>,
    /// Tiles across an image's short side: more find smaller objects, 0 is the whole image [default: YOLOX 1, others 0]
    #[arg(long, value_name = "N")]
    tiles: Option<usize>,
}

pub fn run(args: Args, context: &Context) -> Result<Report> {
    let mut settings: DetectorSettings = context.settings()?;
    settings.min_score = args.min_score.or(settings.min_score);
    settings.tiles = args.tiles.or(settings.tiles);
    let images = camera::list_images(&args.images)?;
    context.output_file(&args.out, images.iter().chain([&args.detector]))?;
    let mut detector = models::detector_with(&args.detector, &settings)?;

    let (mut rows, mut times) = (Vec::new(), StageTimes::default());
    for_each_image(&images, context, |frame, image| {
        let found = times.time("total", || detector.detect(&Shot::new(image.view())));
        rows.extend(found.map_err(|error| anyhow!(error))?.into_iter().map(|sighting| {
            kitti::Row {
                frame: frame as u64,
                class: sighting.detection.class,
                image_box: sighting.detection.shape,
                score: Some(sighting.detection.score.into()),
                ..kitti::Row::default()
            }
        }));
        Ok(())
    })?;
    kitti::write(&args.out, &rows)?;

    let mut classes = BTreeMap::<_, usize>::new();
    rows.iter().for_each(|row| *classes.entry(row.class.name()).or_default() += 1);
    let text = format!(
        "{} object(s) in {} image(s); written to {}",
        rows.len(),
        images.len(),
        args.out.display()
    );
    let json = json!({ "frames": images.len(), "detections": rows.len(), "classes": classes });
    Ok(Report::new(text, json).with_times(&times))
}

/// Calls `work` with each image and its index, under a progress bar. An error names the image.
pub fn for_each_image(
    paths: &[PathBuf],
    context: &Context,
    mut work: impl FnMut(usize, RgbImage) -> Result<()>,
) -> Result<()> {
    let progress = context.progress(Some(paths.len()), "images");
    progress.wrap_iter(paths.iter().enumerate()).try_for_each(|(index, path)| {
        work(index, camera::read_rgb(path)?).with_context(|| path.display().to_string())
    })
}
