//! Tracks stored detections, and answers in the format that they came in.
//!
//! ```no_run
//! use perception::detections::{DetectionFile, ScoreUnit, TrackJob};
//!
//! let file = DetectionFile::read("det.txt", ScoreUnit::Probability)?;
//! let tracked = TrackJob { offline: true, ..TrackJob::default() }.run(&file, &mut |_| ())?;
//! file.write_tracks("tracks.txt", &tracked.rows)?;
//! # Ok::<(), perception::io::Error>(())
//! ```

mod camera;
mod file;
mod frames;
mod outline;
mod run;

use std::collections::HashMap;

use deep_tracker::{LearnedModel, MotionNetwork};
use kalman_assoc::{
    AssociationSettings, Baseline, BoxModel, BoxMotion, Expectation, ImageModel, ImageMotion,
    LifeSettings, MultiTracker, RefineSettings,
};
use perception_core::{ImageBox, SettingError, StereoCalibration, Track, check_range};
use perception_io::Result;
use perception_io::detections_csv::Row;
use serde::{Deserialize, Serialize};

pub use self::file::{DetectionFile, ScoreUnit};
pub use self::outline::OutlineSettings;
use self::outline::Outliner;
use crate::StageTimes;
use crate::camera::CameraConfig;

/// Frames a second where nothing says otherwise.
const DEFAULT_RATE: f64 = 10.0;
/// The most frames a second.
const MAX_RATE: f64 = 10_000.0;

/// The settings of [`TrackJob`], as the `track` command's `--config` file holds them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TrackSettings {
    /// When tracks are confirmed, reported and ended.
    pub life: LifeSettings,
    /// What counts for and against a match.
    pub association: AssociationSettings,
    /// The motion of points and 3D boxes.
    pub box_motion: BoxMotion,
    /// The motion of image boxes.
    pub image_motion: ImageMotion,
    /// Refinement with hindsight.
    pub offline: RefineSettings,
    /// The image boxes of 3D tracks.
    pub outline: OutlineSettings,
    /// Used instead of all the others where image boxes come with images, and of all but `offline`
    /// where they come with depths and a calibration.
    pub camera: CameraConfig,
}

/// A built-in tracker.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum TrackerKind {
    /// Constant velocity, with the default cost and life cycle.
    #[default]
    Kalman,
    /// The same with constant acceleration, for points and 3D boxes.
    Acceleration,
    /// The same with a network that corrects the filter, for points and 3D boxes.
    Learned,
    /// One of the LiDAR thesis's baselines.
    Baseline(Baseline),
}

/// How to track a [`DetectionFile`].
#[derive(Clone, Debug, Default)]
pub struct TrackJob {
    /// The tracker.
    pub tracker: TrackerKind,
    /// Its settings.
    pub settings: TrackSettings,
    /// Frames a second, for rows without a time. The default is the file's own rate, or else 10.
    pub rate: Option<f64>,
    /// Whether to refine the tracks with hindsight.
    pub offline: bool,
    /// Its left camera draws 3D tracks into the image. Without it they get their detections' image
    /// boxes as they are, and are written only when seen. It also places image boxes that have depths.
    pub calibration: Option<StereoCalibration>,
    /// The learned tracker's network, in place of the embedded one.
    pub network: Option<MotionNetwork>,
}

/// The tracks of a file.
#[derive(Clone, Debug)]
pub struct Tracked {
    /// One row for each track in each frame, in order of frame.
    pub rows: Vec<Row>,
    /// The number of frames that had detections.
    pub frames: usize,
    /// `track` and `total` for a frame; offline, also `refine` for the whole sequence.
    pub times: StageTimes,
}

impl TrackJob {
    /// Tracks in space if the rows have places, and else in the image. `progress` is told how many rows are done.
    pub fn run(&self, file: &DetectionFile, progress: &mut dyn FnMut(usize)) -> Result<Tracked> {
        self.settings.outline.check()?;
        let image_model = ImageModel::new(self.settings.image_motion.clone())?;
        let box_model = BoxModel::<6>::new(self.settings.box_motion.clone())?;
        if file.rows.iter().all(|row| row.box3.is_some()) {
            let (place, describe) = (|row: &Row| row.box3, self.describe_in_space(file));
            if self.tracker == TrackerKind::Acceleration {
                let model = BoxModel::<9>::new(self.settings.box_motion.clone())?;
                return self.run_model(file, model, place, describe, progress);
            }
            if self.tracker == TrackerKind::Learned {
                let network = self.network.clone().unwrap_or_default();
                let model = LearnedModel::new(network, self.settings.box_motion.clone())?;
                return self.run_model(file, model, place, describe, progress);
            }
            return self.run_model(file, box_model, place, describe, progress);
        }
        if let (TrackerKind::Kalman, Some(calibration)) = (self.tracker, &self.calibration)
            && file.rows.iter().any(|row| row.depth.is_some())
        {
            return self.run_with_depths(file, calibration, progress);
        }
        if matches!(self.tracker, TrackerKind::Acceleration | TrackerKind::Learned) {
            let name = format!("{:?}", self.tracker).to_lowercase();
            let expected = "one that takes image boxes, since not every row has a place in space";
            return Err(SettingError::new("tracker", name, expected).into());
        }
        self.run_model(file, image_model, |row| row.image_box, describe_in_image(), progress)
    }

    fn rate_of(&self, file: &DetectionFile) -> Result<f64, SettingError> {
        let rate = self.rate.or(file.rate).unwrap_or(DEFAULT_RATE);
        check_range("rate", rate, 0.001..=MAX_RATE).map(|()| rate)
    }

    fn run_model<M: Expectation>(
        &self,
        file: &DetectionFile,
        model: M,
        shape_of: impl Fn(&Row) -> Option<M::Shape>,
        describe: impl FnMut(&Track<M::Shape>, Option<&Row>) -> Option<Row>,
        progress: &mut dyn FnMut(usize),
    ) -> Result<Tracked> {
        if let TrackerKind::Baseline(baseline) = self.tracker {
            return self.run_with(file, baseline.tracker(model), shape_of, describe, progress);
        }
        let TrackSettings { association, life, .. } = self.settings.clone();
        let tracker = MultiTracker::with_model(model, association, life)?;
        self.run_with(file, tracker, shape_of, describe, progress)
    }

    /// The `describe` of [`run_with`](Self::run_with) for 3D tracks, with image boxes if `file` has any.
    pub fn describe_in_space(
        &self,
        file: &DetectionFile,
    ) -> impl Fn(&Track, Option<&Row>) -> Option<Row> {
        let has_image = file.rows.iter().any(|row| row.image_box.is_some());
        let outliner = (self.calibration.as_ref())
            .map(|calibration| Outliner::new(calibration, &file.rows, &self.settings.outline));
        move |track, source| {
            let image_box = match &outliner {
                _ if !has_image => None,
                Some(outliner) => Some(outliner.outline(track, source)?),
                None => source?.image_box,
            };
            Some(Row {
                box3: Some(track.shape),
                velocity: Some(track.velocity),
                image_box,
                ..Row::default()
            })
        }
    }
}

/// Gives each track its box, and the depth that it was last seen at.
fn describe_in_image() -> impl FnMut(&Track<ImageBox>, Option<&Row>) -> Option<Row> {
    let mut depths = HashMap::new();
    move |track, source| {
        depths.extend(source.and_then(|row| row.depth).map(|depth| (track.id, depth)));
        Some(Row {
            image_box: Some(track.shape),
            depth: depths.get(&track.id).copied(),
            ..Row::default()
        })
    }
}
