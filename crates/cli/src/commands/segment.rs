//! `perception segment`: a class for each point of a scene.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};
use perception::io::{OpenOptions, cloud_files, write_file};
use perception::pointnet::Segmenter;
use perception::{Class, StageTimes};
use serde_json::json;

use crate::context::Context;
use crate::input::Input;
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

/// Where in `out` a frame's labels go, unless a cloud in text form is read from there.
pub fn labels_path(input: &Path, out: &Path, frame: &str) -> Result<PathBuf> {
    let path = out.join(format!("{frame}.txt"));
    if let Ok(existing) = path.canonicalize() {
        let input = input.canonicalize()?;
        let is_input = input == existing
            || existing.parent() == Some(&input) && cloud_files(&input)?.contains(&existing);
        ensure!(
            !is_input,
            "{} is among the input and would be overwritten; give another --out",
            path.display()
        );
    }
    Ok(path)
}

pub fn run(args: Args, context: &Context) -> Result<Report> {
    let mut segmenter = args.weights.map_or_else(|| Ok(Segmenter::embedded()), Segmenter::load)?;
    let options = OpenOptions { collection: true, require_metres: true, ..args.reading.options() };
    let recording = options.open(&args.input)?;
    let out = context.output_folder(&args.out)?;
    let progress = context.progress(recording.frame_count(), "scenes");
    let (mut frames, mut points, mut times) =
        (0, BTreeMap::<Class, usize>::new(), StageTimes::default());
    let mut names = BTreeSet::new();
    for frame in progress.wrap_iter(recording) {
        let frame = frame?;
        let segmentation = times
            .time("total", || segmenter.segment_cloud(&frame.cloud))
            .context(frame.name.clone())?;
        ensure!(
            names.insert(frame.name.clone()),
            "two inputs are named {}, and so would their labels be",
            frame.name
        );
        let path = labels_path(&args.input, out, &frame.name)?;
        write_file(&path, |file| {
            segmentation.classes().try_for_each(|class| {
                *points.entry(class.clone()).or_default() += 1;
                writeln!(file, "{class}")
            })
        })?;
        frames += 1;
    }
    let mut lines = vec![format!("{frames} scenes; labels in {}", out.display())];
    lines.extend(points.iter().map(|(class, count)| format!("{class:<10}  {count:>10} points")));
    Ok(Report::new(lines.join("\n"), json!({ "frames": frames, "points": points }))
        .with_times(&times))
}
