use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use perception::detections::{DetectionFile, ScoreUnit, TrackJob, TrackerKind};
use perception::io::camera::read_calibration;
use perception::tracking::Baseline;
use serde_json::json;

use crate::context::Context;
use crate::report::Report;

#[derive(clap::Args)]
pub struct Args {
    /// KITTI tracking rows, MOTChallenge rows, or CSV with a header such as frame,x,y,z
    detections: PathBuf,
    /// Where to write the tracks, in the same format
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// The camera calibration, to draw 3D tracks into the image
    #[arg(long, value_name = "FILE")]
    calib: Option<PathBuf>,
    /// Frames a second, for rows without a time [default: seqinfo.ini's, or 10]
    #[arg(long, value_name = "HZ", allow_negative_numbers = true)]
    rate: Option<f64>,
    /// Use hindsight: judge whole tracks, fill their gaps and smooth them
    #[arg(long)]
    offline: bool,
    /// The tracker
    #[arg(long, value_name = "NAME", default_value = "kalman")]
    tracker: TrackerName,
    /// The scale of the scores
    #[arg(long, value_name = "SCALE", default_value = "probability")]
    scores: ScoreScale,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum TrackerName {
    /// Constant velocity
    Kalman,
    /// Constant acceleration, for points and 3D boxes
    Acceleration,
    /// The LiDAR thesis's first baseline
    #[value(alias = "kalman_hu")]
    KalmanHu,
    /// Its second, with a 1 m gate and track probabilities
    #[value(alias = "kalman_hu_adj")]
    KalmanHuAdj,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum ScoreScale {
    /// From 0 to 1
    Probability,
    /// Log-odds: any number
    Logit,
}

pub fn run(args: Args, context: &Context) -> Result<Report> {
    let job = TrackJob {
        tracker: match args.tracker {
            TrackerName::Kalman => TrackerKind::Kalman,
            TrackerName::Acceleration => TrackerKind::Acceleration,
            TrackerName::KalmanHu => TrackerKind::Baseline(Baseline::KalmanHu),
            TrackerName::KalmanHuAdj => TrackerKind::Baseline(Baseline::KalmanHuAdj),
        },
        settings: context.settings()?,
        rate: args.rate,
        offline: args.offline,
        calibration: args.calib.map(read_calibration).transpose()?,
    };
    let unit = match args.scores {
        ScoreScale::Probability => ScoreUnit::Probability,
        ScoreScale::Logit => ScoreUnit::Logit,
    };
    let file = DetectionFile::read(&args.detections, unit)?;
    let is_input =
        args.out.canonicalize().is_ok_and(|out| args.detections.canonicalize().ok() == Some(out));
    ensure!(
        !is_input,
        "{}: the tracks would replace the detections; give another --out",
        args.out.display()
    );
    let bar = context.progress(Some(file.rows.len()), "detections");
    let tracked = job.run(&file, &mut |done| bar.set_position(done as u64))?;
    args.out.parent().map(|folder| context.output_folder(folder)).transpose()?;
    file.write_tracks(&args.out, &tracked.rows)?;

    let (frames, detections, rows) = (tracked.frames, file.rows.len(), tracked.rows.len());
    let tracks = tracked.rows.iter().map(|row| row.id).collect::<HashSet<_>>().len();
    let out = args.out.display().to_string();
    let mut text =
        format!("{tracks} tracks from {detections} detections in {frames} frames: {out}");
    if job.calibration.is_none()
        && file.rows.iter().any(|row| row.box3.is_some() && row.image_box.is_some())
    {
        text += "\nWith --calib, the image boxes would be drawn from the 3D tracks.";
    }
    let json = json!({"frames": frames, "detections": detections, "tracks": tracks, "rows": rows, "out": out});
    Ok(Report::new(text, json).with_times(&tracked.times))
}
