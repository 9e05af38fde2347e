//! `perception cluster`: exact DBSCAN labels for every frame.

use std::path::PathBuf;

use anyhow::{Context as _, Result};
use perception::StageTimes;
use perception::cluster::{Dbscan, DbscanConfig};
use perception::io::OpenOptions;
use serde_json::json;

use crate::context::Context;
use crate::input::Input;
use crate::labels::Labels;
use crate::report::Report;

#[derive(clap::Args)]
pub struct Args {
    /// A cloud file, a folder of frames, a ROS bag or a packet capture
    input: PathBuf,
    /// Points this many metres apart or closer are neighbours [default: 0.5]
    #[arg(long, value_name = "M", allow_negative_numbers = true)]
    eps: Option<f64>,
    /// Neighbours, itself among them, that make a point a core point [default: 5]
    #[arg(long, value_name = "N")]
    min_points: Option<usize>,
    /// Where to write <frame name>.txt: one label a point, -1 for noise
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    reading: Input,
}

pub fn run(args: Args, context: &Context) -> Result<Report> {
    let settings: DbscanConfig = context.settings()?;
    let mut dbscan = Dbscan::new(DbscanConfig {
        eps: args.eps.unwrap_or(settings.eps),
        min_points: args.min_points.unwrap_or(settings.min_points),
    })?;
    let mut recording =
        OpenOptions { collection: true, ..args.reading.options() }.open(&args.input)?;
    let out = context.output_folder(&args.out)?;
    let progress = context.progress(recording.frame_count(), "frames");
    let mut files = Labels::new(out, &args.input);
    let (mut clusters, mut noise, mut times) = (0, 0, StageTimes::default());
    for frame in progress.wrap_iter(&mut recording) {
        let frame = frame?;
        let labels =
            times.time("total", || dbscan.label(&frame.cloud)).context(frame.name.clone())?;
        files.write(&frame.name, labels.cluster.iter().map(|label| label.map_or(-1, i64::from)))?;
        clusters += labels.count;
        noise += labels.cluster.iter().filter(|label| label.is_none()).count();
    }
    let frames = files.frames();
    let text = format!(
        "{clusters} clusters and {noise} noise points in {frames} frames; labels in {}",
        out.display()
    );
    Ok(Report::new(text, json!({ "frames": frames, "clusters": clusters, "noise_points": noise }))
        .with_skipped(recording.skipped())
        .with_times(&times))
}
