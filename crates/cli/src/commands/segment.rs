//! `perception segment`: a class for each point of a scene.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Context as _, Result};
use perception::io::OpenOptions;
use perception::pointnet::Segmenter;
use perception::{Class, StageTimes};
use serde_json::json;

use crate::context::Context;
use crate::input::Input;
use crate::labels::Labels;
use crate::report::Report;

#[derive(clap::Args)]
pub struct Args {
    /// A cloud file, or a folder of scenes
    input: PathBuf,
    /// Where to write <frame name>.txt: one class name a point
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// A segmenter from `perception train segmenter` [default: the built-in one]
    #[arg(long, value_name = "FILE")]
    weights: Option<PathBuf>,
    #[command(flatten)]
    reading: Input,
}

pub fn run(args: Args, context: &Context) -> Result<Report> {
    context.no_settings()?;
    let mut segmenter = args.weights.map_or_else(|| Ok(Segmenter::embedded()), Segmenter::load)?;
    let options = OpenOptions { collection: true, require_metres: true, ..args.reading.options() };
    let mut recording = options.open(&args.input)?;
    let out = context.output_folder(&args.out)?;
    let progress = context.progress(recording.frame_count(), "scenes");
    let mut files = Labels::new(out, &args.input);
    let (mut points, mut times) = (BTreeMap::<Class, usize>::new(), StageTimes::default());
    for frame in progress.wrap_iter(&mut recording) {
        let frame = frame?;
        let segmentation = times
            .time("total", || segmenter.segment_cloud(&frame.cloud))
            .context(frame.name.clone())?;
        files.write(&frame.name, segmentation.classes())?;
        segmentation.classes().for_each(|class| *points.entry(class.clone()).or_default() += 1);
    }
    let frames = files.frames();
    let mut lines = vec![format!("{frames} scenes; labels in {}", out.display())];
    lines.extend(points.iter().map(|(class, count)| format!("{class:<10}  {count:>10} points")));
    Ok(Report::new(lines.join("\n"), json!({ "frames": frames, "points": points }))
        .with_skipped(recording.skipped())
        .with_times(&times))
}
