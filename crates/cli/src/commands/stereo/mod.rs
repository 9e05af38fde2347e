//! `perception stereo`: tracks from a stereo sequence.

mod footage;
mod results;

use std::path::PathBuf;

use anyhow::{Context as _, Result, ensure};
use perception::camera::{CameraConfig, Source, StereoPair, StereoPipeline, StoredSightings};
use perception::models;
use serde_json::json;

use self::footage::Footage;
use self::results::{KITTI, Results};
use super::track::ScoreScale;
use crate::context::Context;
use crate::outputs::TRACKS;
use crate::report::Report;
use crate::sources::Sources;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: footage::Args,
    /// An image detector instead of the built-in one: an ONNX file, a folder or a hub name
    #[arg(long, value_name = "MODEL", conflicts_with = "detections")]
    detector: Option<PathBuf>,
    /// Stored detections instead: KITTI tracking rows, MOTChallenge rows, CSV or MOTS masks
    #[arg(long, value_name = "FILE", requires = "left")]
    detections: Option<PathBuf>,
    /// The scale of their scores
    #[arg(long, value_name = "SCALE", default_value = "probability", requires = "detections")]
    scores: ScoreScale,
    /// A re-identification network instead of colour stripes
    #[arg(long, value_name = "MODEL")]
    embedder: Option<PathBuf>,
    /// Detect on one frame in this many, and follow by optical flow between them [default: 1]
    #[arg(long, value_name = "N")]
    key_frames: Option<usize>,
    /// Use hindsight: smooth the tracks, repair their ids and fill their gaps
    #[arg(long)]
    offline: bool,
    /// Use the stereo thesis's methods and settings
    #[arg(long)]
    thesis: bool,
    /// Where to write tracks.csv, kitti.txt, events.jsonl, replay.html and overview.png
    #[arg(long, value_name = "DIR", default_value = "out")]
    out: PathBuf,
}

pub fn run(args: Args, context: &Context) -> Result<Report> {
    let config = settings(&args, context)?;
    let mut footage = Footage::open(&args.input)?;
    let sources = Sources::new(&args.detections);
    [TRACKS, KITTI].iter().try_for_each(|name| sources.check_output(&args.out.join(name)))?;
    let stored =
        args.detections.map(|file| StoredSightings::read(file, args.scores.into())).transpose()?;
    let mut builder = StereoPipeline::builder(footage.calibration.clone()).config(config.clone());
    if let Some(model) = &args.detector {
        builder = builder.boxed_detector(models::detector(model)?);
    }
    if let Some(model) = &args.embedder {
        builder = builder.boxed_embedder(models::embedder(model)?);
    }
    let mut pipeline = builder.build()?;
    let mut results = Results::create(
        context.output_folder(&args.out)?,
        &footage.title,
        &pipeline,
        config.offline,
    )?;

    let mut follow = || {
        let (progress, mut next) = (context.progress(Some(footage.len), "pairs"), footage.next());
        while let Some(frame) = next.transpose()? {
            let source = stored.as_ref().map_or(Ok(Source::Detector), |stored| {
                let size = footage.calibration.size.unwrap_or(frame.left.size());
                stored.source(frame.index, size, config.key_frames)
            })?;
            let pair = StereoPair::new(frame.time, &frame.left, &frame.right).with_pose(frame.pose);
            let output;
            (output, next) =
                rayon::join(|| pipeline.process_from(&pair, source), || footage.next());
            let output = output.with_context(|| frame.name.clone())?;
            results.push(frame, &pipeline, &output)?;
            progress.inc(1);
        }
        anyhow::Ok(())
    };
    let outcome = follow();
    let report = results.finish(&mut pipeline, outcome)?;
    Ok(match stored.map(|stored| stored.frames_after(footage.len)) {
        Some(unused @ 1..) => {
            let note = format!("The detections go on for {unused} frame(s) after the last pair");
            report.with("unused_detection_frames", json!(unused), note)
        }
        _ => report,
    })
}

fn settings(args: &Args, context: &Context) -> Result<CameraConfig> {
    let mut config: CameraConfig = context.settings()?;
    if args.thesis {
        ensure!(
            config == CameraConfig::default(),
            "--thesis would override the settings in --config; give one of them"
        );
        config = CameraConfig::thesis();
    }
    config.key_frames = args.key_frames.unwrap_or(config.key_frames);
    config.offline |= args.offline;
    Ok(config)
}
