//! `perception track`: tracks from stored detections.

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use perception::camera::ImagePipeline;
use perception::deep_tracker::MotionNetwork;
use perception::detections::{DetectionFile, ScoreUnit, TrackJob, TrackerKind};
use perception::io::camera::read_calibration;
use perception::models;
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
    /// The camera calibration, to draw 3D tracks into the image, or to place boxes that have depths
    #[arg(long, value_name = "FILE")]
    calib: Option<PathBuf>,
    /// Frames a second, for rows without a time [default: seqinfo.ini's, or 10]
    #[arg(long, value_name = "HZ", allow_negative_numbers = true)]
    rate: Option<f64>,
    /// The folder of the images, whose looks and optical flow then help to follow image boxes
    #[arg(long, value_name = "DIR", conflicts_with_all = ["calib", "tracker"])]
    images: Option<PathBuf>,
    /// A re-identification network for them, instead of colour stripes
    #[arg(long, value_name = "MODEL", requires = "images")]
    embedder: Option<PathBuf>,
    /// Use hindsight: judge whole tracks, fill their gaps and smooth them
    #[arg(long)]
    offline: bool,
    /// The tracker
    #[arg(long, value_name = "NAME", default_value = "kalman")]
    tracker: TrackerName,
    /// Weights from `train tracker`, for --tracker learned
    #[arg(long, value_name = "FILE")]
    weights: Option<PathBuf>,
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
    /// A network corrects the filter, for points and 3D boxes
    Learned,
    /// The LiDAR thesis's first baseline
    #[value(alias = "kalman_hu")]
    KalmanHu,
    /// Its second, with a 1 m gate and track probabilities
    #[value(alias = "kalman_hu_adj")]
    KalmanHuAdj,
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum ScoreScale {
    /// From 0 to 1
    Probability,
    /// Log-odds: any number
    Logit,
}

impl From<ScoreScale> for ScoreUnit {
    fn from(scale: ScoreScale) -> Self {
        match scale {
            ScoreScale::Probability => Self::Probability,
            ScoreScale::Logit => Self::Logit,
        }
    }
}

pub fn run(args: Args, context: &Context) -> Result<Report> {
    let takes_weights = matches!(args.tracker, TrackerName::Learned);
    ensure!(takes_weights || args.weights.is_none(), "--weights needs --tracker learned");
    let job = TrackJob {
        tracker: match args.tracker {
            TrackerName::Kalman => TrackerKind::Kalman,
            TrackerName::Acceleration => TrackerKind::Acceleration,
            TrackerName::Learned => TrackerKind::Learned,
            TrackerName::KalmanHu => TrackerKind::Baseline(Baseline::KalmanHu),
            TrackerName::KalmanHuAdj => TrackerKind::Baseline(Baseline::KalmanHuAdj),
        },
        settings: context.settings()?,
        rate: args.rate,
        offline: args.offline,
        calibration: args.calib.as_ref().map(read_calibration).transpose()?,
        network: args.weights.as_ref().map(MotionNetwork::load).transpose()?,
    };
    let file = DetectionFile::read(&args.detections, args.scores.into())?;
    let inputs = [&args.calib, &args.weights, &args.embedder].into_iter().flatten();
    context.output_file(&args.out, inputs.chain([&args.detections]))?;
    let tracked = if let Some(images) = &args.images {
        let mut pipeline = ImagePipeline::builder();
        if let Some(model) = &args.embedder {
            pipeline = pipeline.boxed_embedder(models::embedder(model)?);
        }
        let bar = context.progress(Some(0), "images");
        job.run_with_images(&file, images, pipeline, &mut |done, total| {
            bar.set_length(total as u64);
            bar.set_position(done as u64);
        })?
    } else {
        let bar = context.progress(Some(file.rows.len()), "detections");
        job.run(&file, &mut |done| bar.set_position(done as u64))?
    };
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
    if job.calibration.is_none() && file.rows.iter().any(|row| row.depth.is_some()) {
        text += "\nWith --calib, the depths would be used, and the tracks placed in space.";
    }
    let json = json!({"frames": frames, "detections": detections, "tracks": tracks, "rows": rows, "out": out});
    Ok(Report::new(text, json).with_times(&tracked.times))
}
