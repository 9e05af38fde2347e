//! `perception lidar`: a recording, a live sensor or the simulated street in; tracks and events out.

mod run;

use std::path::PathBuf;

use anyhow::{Context as _, Result};
use perception::lidar::StreetScore;
use perception::metrics::Summary;
use perception::site::read_state;
use perception::{LidarConfig, LidarPipeline, sim};
use serde_json::json;

use self::run::Run;
use crate::context::Context;
use crate::input::Input;
use crate::outputs::title_of;
use crate::report::Report;

/// Three minutes of the simulated street.
const STREET_FRAMES: usize = 1800;

#[derive(clap::Args)]
pub struct Args {
    /// A folder of frames, a ROS bag, a packet capture, or udp://ADDRESS:PORT [default: a simulated street]
    input: Option<PathBuf>,
    /// Where to write tracks.csv, events.jsonl, replay.html and overview.png
    #[arg(long, value_name = "DIR", default_value = "out")]
    out: PathBuf,
    /// Go on from this file if it exists, and save the background, tracks and counts to it
    #[arg(long, value_name = "FILE", requires = "input")]
    state: Option<PathBuf>,
    /// Print each frame's tracks as a line of JSON; the summary then goes to standard error
    #[arg(long, conflicts_with = "json")]
    stream: bool,
    /// Label with this classifier or segmenter instead of the built-in one
    #[arg(long, value_name = "FILE")]
    weights: Option<PathBuf>,
    /// Write each track's points to this new folder, sorted by class, for `train classifier --data`
    #[arg(long, value_name = "DIR")]
    export_objects: Option<PathBuf>,
    #[command(flatten)]
    reading: Input,
}

pub fn run(args: Args, context: &Context) -> Result<Report> {
    let mut config: LidarConfig = context.settings()?;
    config.classify.weights = args.weights.clone().or(config.classify.weights);
    let mount = config.mount.unwrap_or_default().pose()?;
    let mut builder = LidarPipeline::builder().config(config);
    if let Some(path) = args.state.as_ref().filter(|path| path.exists()) {
        builder = builder.resume(read_state(path)?);
    }
    let pipeline = builder.build()?;
    let report = match &args.input {
        Some(input) => {
            let mut recording = args.reading.open(input)?;
            let stopper = recording.stopper();
            ctrlc::set_handler(move || stopper.stop())?;
            let mut run = Run::new(pipeline, &title_of(input), &args, context)?;
            if let Some(address) = recording.local_address() {
                eprintln!("listening at udp://{address}");
            }
            let progress = context.progress(recording.frame_count(), "frames");
            let outcome = run.follow(&mut recording, args.reading.rate, &progress);
            run.finish(outcome)?.with_skipped(recording.skipped())
        }
        None => {
            let street = sim::LidarSim::new(sim::LidarConfig {
                rate: args.reading.rate,
                ..Default::default()
            })?;
            let mut run = Run::new(pipeline, "Simulated street", &args, context)?;
            let mut score = StreetScore::new(mount);
            let progress = context.progress(Some(STREET_FRAMES), "frames");
            let outcome = progress.wrap_iter(street.take(STREET_FRAMES)).try_for_each(|frame| {
                let output = run.take(&frame.frame)?;
                score.push(&frame, output.tracks()).context("scoring failed")
            });
            let scores = score.scores().summary();
            let table = format!("Scores on the simulated street:\n{}\n{scores}", Summary::HEADER);
            run.finish(outcome)?.with("scores", json!(scores), table)
        }
    };
    Ok(report.beside_stream(args.stream))
}
