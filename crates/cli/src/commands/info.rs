//! `perception info`: what an input holds.

use std::path::PathBuf;

use anyhow::Result;
use perception::io::check_metres;
use perception::nalgebra::Vector3;
use perception::{Origin, PointCloud, StageTimes, is_finite};
use serde_json::json;

use crate::context::Context;
use crate::input::Input;
use crate::report::Report;

/// A live sensor never ends, so this many of its frames stand for it.
const LIVE_FRAMES: usize = 10;

#[derive(clap::Args)]
pub struct Args {
    /// A cloud file, a folder of frames, a ROS bag, a packet capture, or udp://ADDRESS:PORT
    input: PathBuf,
    /// Count the points of every frame, not only the first
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    reading: Input,
}

#[derive(Default)]
struct Totals {
    points: usize,
    finite_points: usize,
    sum: Vector3<f64>,
}

impl Totals {
    fn add(&mut self, cloud: &PointCloud) {
        let finite = cloud.points.iter().filter(|point| is_finite(**point));
        let (count, sum) = finite.fold((0, Vector3::<f64>::zeros()), |(count, sum), point| {
            (count + 1, sum + Vector3::from(*point).cast())
        });
        self.points += cloud.points.len();
        self.finite_points += count;
        self.sum += sum + cloud.origin.position() * count as f64;
    }

    fn mean(&self) -> Option<Vector3<f64>> {
        (self.finite_points > 0).then(|| self.sum / self.finite_points as f64)
    }
}

pub fn run(args: Args, context: &Context) -> Result<Report> {
    context.no_settings()?;
    let mut options = args.reading.options();
    if !args.all {
        options.read_ahead = 0;
    }
    let mut recording = options.open(&args.input)?;
    let known_count = recording.frame_count();
    let wanted = match known_count {
        _ if recording.is_live() => LIVE_FRAMES,
        Some(_) if !args.all => 1,
        _ => usize::MAX,
    };
    let progress = context.progress(known_count, "frames");
    let (mut totals, mut times) = (Totals::default(), StageTimes::default());
    let (mut frames_read, mut first) = (0, None);
    for frame in progress.wrap_iter(recording.by_ref().take(wanted)) {
        let cloud = frame?.cloud;
        if args.all || first.is_none() {
            times.time("total", || totals.add(&cloud));
        }
        first.get_or_insert(cloud);
        frames_read += 1;
    }

    let first = first.unwrap_or_default();
    let frames = known_count.unwrap_or(frames_read);
    let Totals { points, finite_points, .. } = totals;
    let mean = totals.mean().map(|mean| mean / options.coordinates.unit.metres());
    let coordinates = if matches!(first.origin, Origin::Map(_)) { "map" } else { "sensor" };
    let warning = check_metres(&first).err().map(|cause| cause.to_string());

    let timing = match recording.has_times() {
        true => "with their own times".to_owned(),
        false => format!("without times; taken as {} Hz", options.rate),
    };
    let scope = if args.all { "all frames" } else { "the first frame" };
    let mut lines = vec![
        format!("frames       {frames} ({timing})"),
        format!("points       {points} in {scope}, {finite_points} finite"),
        format!("coordinates  {coordinates}"),
    ];
    lines.extend(mean.map(|m| format!("mean         {:.3}, {:.3}, {:.3}", m.x, m.y, m.z)));
    lines.extend(warning.iter().map(|warning| format!("warning      {warning}")));
    let json = json!({
        "frames": frames,
        "points": points,
        "finite_points": finite_points,
        "mean": mean.map(<[f64; 3]>::from),
        "coordinates": coordinates,
        "has_times": recording.has_times(),
        "warning": warning,
    });
    Ok(Report::new(lines.join("\n"), json).with_skipped(recording.skipped()).with_times(&times))
}
