//! The pairs to track: files, or the simulator's.

use std::path::PathBuf;

use anyhow::{Context as _, Result, ensure};
use perception::camera::RenderedTruth;
use perception::io::camera::{list_pairs, read_poses, read_rgb};
use perception::sim::{StereoConfig, StereoSim};
use perception::{Pose, RgbImage, StereoCalibration, Timestamp, check_range};

use crate::commands::disparity::read_calibration;
use crate::outputs::title_of;

/// The pairs rendered unless told otherwise.
const RENDERED_FRAMES: usize = 100;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// The left images: a folder, or one file [default: a rendered street crossing]
    #[arg(requires_all = ["right", "calib"])]
    left: Option<PathBuf>,
    /// The right images
    right: Option<PathBuf>,
    /// The calibration; give it twice for ROS's left and right file
    #[arg(long, value_name = "FILE", requires = "left")]
    calib: Vec<PathBuf>,
    /// The left camera's poses, as in KITTI odometry; tracks are then in the world's axes
    #[arg(long, value_name = "FILE", requires = "left")]
    poses: Option<PathBuf>,
    /// Pairs a second
    #[arg(long, value_name = "HZ", default_value = "10", allow_negative_numbers = true)]
    rate: f64,
    /// Stop after this many pairs [default: all, or 100 rendered ones]
    #[arg(long, value_name = "N")]
    frames: Option<std::num::NonZeroUsize>,
    /// Decides the rendered sequence
    #[arg(long, value_name = "N", default_value = "0", conflicts_with = "left")]
    seed: u64,
    /// The rendered camera's speed in metres a second
    #[arg(long, value_name = "SPEED", default_value = "0", conflicts_with = "left")]
    speed: f64,
}

pub struct Frame {
    pub index: usize,
    /// For messages.
    pub name: String,
    pub time: Timestamp,
    pub left: RgbImage,
    pub right: RgbImage,
    pub pose: Pose,
    pub truth: Option<RenderedTruth>,
}

pub struct Footage {
    pub title: String,
    pub calibration: StereoCalibration,
    pub len: usize,
    frames: Box<dyn Iterator<Item = Result<Frame>> + Send>,
}

impl Footage {
    pub fn open(args: &Args) -> Result<Self> {
        let rate = args.rate;
        check_range("rate", rate, 0.1..=1000.0)?;
        let (Some(left), Some(right)) = (&args.left, &args.right) else {
            return Self::render(args);
        };
        let calibration = read_calibration(&args.calib)?.context("images need --calib")?;
        let mut pairs = list_pairs(left, right)?;
        let mut poses = vec![Pose::identity(); pairs.len()];
        if let Some(file) = &args.poses {
            poses = read_poses(file)?;
            let (found, needed) = (poses.len(), pairs.len());
            ensure!(
                found == needed,
                "{}: holds {found} pose(s), but there are {needed} pair(s)",
                file.display()
            );
        }
        pairs.truncate(args.frames.map_or(usize::MAX, Into::into));
        let len = pairs.len();
        let frames =
            pairs.into_iter().zip(poses).enumerate().map(move |(index, ([left, right], pose))| {
                let images = rayon::join(|| read_rgb(&left), || read_rgb(&right));
                let name = format!("{} and {}", left.display(), right.display());
                let time = Timestamp::from_seconds(index as f64 / rate);
                Ok(Frame {
                    index,
                    name,
                    time,
                    left: images.0?,
                    right: images.1?,
                    pose,
                    truth: None,
                })
            });
        Ok(Self { title: title_of(left), calibration, len, frames: Box::new(frames) })
    }

    fn render(args: &Args) -> Result<Self> {
        let scenario = StereoConfig::crossings_at(args.seed, args.speed);
        let camera = StereoSim::new(StereoConfig { rate: args.rate, ..scenario })?;
        let (calibration, len) =
            (camera.calibration(), args.frames.map_or(RENDERED_FRAMES, Into::into));
        let frames = camera.take(len).enumerate().map(|(index, frame)| {
            let (name, truth) =
                (format!("rendered pair {index}"), Some(RenderedTruth::new(&frame, false)));
            let (time, pose) = (frame.time, Pose::identity());
            Ok(Frame { index, name, time, left: frame.left, right: frame.right, pose, truth })
        });
        Ok(Self {
            title: "A simulated crossing".into(),
            calibration,
            len,
            frames: Box::new(frames),
        })
    }

    pub fn next(&mut self) -> Option<Result<Frame>> {
        self.frames.next()
    }
}
