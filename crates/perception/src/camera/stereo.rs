use std::time::Instant;

use perception_core::{
    Depth, DisparityMap, Event, Health, ImageSize, ImageView, Pose, RgbImage, Shot, Sighting,
    StereoCalibration, StereoMatcher, Timestamp, TrackState,
};
use scene_events::Monitor;
use stereo_geom::{Error, GroundEstimator, Rectifier, Side, StereoRig};
use stereo_track::{Figure, Placer};

use super::following::Following;
use super::output::View;
use super::{CameraError, Source, StereoBuilder, StereoOutput};
use crate::StageTimes;
use crate::site::Watch;

/// A pair with depth in less than this share of its pixels shows nothing: a lens is covered, or it is dark.
const LEAST_DENSITY: f64 = 0.02;

/// One frame of a stereo camera. The images are raw if the calibration describes lenses.
#[derive(Clone, Copy, Debug)]
pub struct StereoPair<'a> {
    /// When it was taken.
    pub time: Timestamp,
    /// The left image.
    pub left: ImageView<'a, [u8; 3]>,
    /// The right image.
    pub right: ImageView<'a, [u8; 3]>,
    /// From the rig's axes (x forward, y left, z up) to the world's, in which tracks are given.
    pub pose: Pose,
}

impl<'a> StereoPair<'a> {
    /// A pair whose tracks are given relative to the camera.
    pub fn new(time: Timestamp, left: &'a RgbImage, right: &'a RgbImage) -> Self {
        Self { time, left: left.view(), right: right.view(), pose: Pose::identity() }
    }

    /// The same pair, taken at `pose`.
    pub fn with_pose(self, pose: Pose) -> Self {
        Self { pose, ..self }
    }
}

/// Turns a stereo camera's pairs into labelled 3D tracks.
pub struct StereoPipeline {
    pub(super) calibration: StereoCalibration,
    pub(super) rig: StereoRig,
    /// With the size of the images that it was made for; `None` inside if they need no rectifying.
    pub(super) rectifier: Option<(ImageSize, Option<Rectifier>)>,
    pub(super) matcher: Box<dyn StereoMatcher>,
    pub(super) ground: GroundEstimator,
    pub(super) placer: Placer,
    pub(super) following: Following,
    pub(super) mount: Pose,
    pub(super) watch: Watch,
    pub(super) disparity: DisparityMap,
    /// Offline, each frame's.
    pub(super) views: Option<Vec<View>>,
}

impl StereoPipeline {
    /// Starts with the default stages and settings, which need no model file.
    pub fn builder(calibration: StereoCalibration) -> StereoBuilder {
        StereoBuilder::new(calibration)
    }

    /// Takes the next pair.
    pub fn process(&mut self, pair: &StereoPair) -> Result<StereoOutput, CameraError> {
        self.process_from(pair, Source::Detector)
    }

    /// [`process`](Self::process), with the objects taken from `source`. Its boxes and masks are
    /// those of the rectified left image.
    pub fn process_from(
        &mut self,
        pair: &StereoPair,
        source: Source,
    ) -> Result<StereoOutput, CameraError> {
        let start = Instant::now();
        let rectified = self.rectify(pair)?;
        let [left, right] = rectified
            .as_ref()
            .map_or([pair.left, pair.right], |own| own.each_ref().map(RgbImage::view));
        self.following.check(pair.time, left.size())?;
        let (times, gray) = (&mut self.following.times, left.to_gray());
        times
            .time("match", || {
                self.matcher.match_pair(gray.view(), right.to_gray().view(), &mut self.disparity)
            })
            .map_err(CameraError::in_stage("match"))?;
        let disparity = self.disparity.view();
        let ground =
            times.time("ground", || self.ground.update(disparity)).map(|ground| ground.plane);
        let shot = Shot {
            image: left,
            depth: Some(Depth { disparity, calibration: &self.calibration, ground }),
        };
        let pose = self.mount * pair.pose;
        let mut place = |sighting: &mut Sighting, is_carried| {
            let figure = self.placer.place(sighting, disparity, ground.as_ref(), is_carried)?;
            Some(Figure { place: figure.place.map(|place| place.transformed(&pose)), ..figure })
        };
        let mut tracks = self.following.step(pair.time, &shot, gray, source, &mut place)?;
        tracks.retain(|track| {
            let body = track.shape.place.map(|place| place.body.transformed(&pose.inverse()));
            track.state == TrackState::Seen
                || body.is_some_and(|body| !self.placer.is_seen_through(&body, disparity))
        });

        let health =
            if disparity.density() < LEAST_DENSITY { Health::Blocked } else { Health::Ready };
        let view = View { time: pair.time, pose, health, ground };
        self.views.iter_mut().for_each(|views| views.push(view));
        let output = view.describe(&self.rig, &tracks, &mut self.watch)?;
        self.following.times.record("total", start.elapsed());
        Ok(StereoOutput { rectified: rectified.map(|[left, _]| left), ..output })
    }

    /// Every frame's tracks, smoothed, with their ids repaired and their gaps filled; events and counts
    /// are worked out again from them. Empty unless the settings say `offline`, and after the first call.
    pub fn finish(&mut self) -> Result<Vec<StereoOutput>, CameraError> {
        let Some(views) = self.views.take() else { return Ok(Vec::new()) };
        self.watch = Watch::new(self.monitor().settings().clone())?;
        let frames = views.into_iter().zip(self.following.finish()?);
        let describe = |(view, tracks): (View, Vec<_>)| {
            let was_reset = self.watch.latest().is_some_and(|latest| view.time <= latest);
            let ended = if was_reset { self.watch.finish() } else { Vec::new() };
            let mut output = view.describe(&self.rig, &tracks, &mut self.watch)?;
            output.events.splice(..0, ended);
            Ok(output)
        };
        frames.map(describe).collect()
    }

    /// Drops the tracks and the ground and forgets the time, as after a clock reset or at the end.
    /// Gives the events that end the open visits.
    pub fn reset(&mut self) -> Vec<Event> {
        self.following.reset();
        self.ground.reset();
        self.watch.finish()
    }

    /// The site's zones, lines and counts.
    pub fn monitor(&self) -> &Monitor {
        &self.watch.monitor
    }

    /// The rectified cameras.
    pub fn rig(&self) -> &StereoRig {
        &self.rig
    }

    /// The latest pair's disparities.
    pub fn disparity(&self) -> ImageView<'_, f32> {
        self.disparity.view()
    }

    /// How long `match`, `ground`, `detect`, `embed`, `flow`, `track` and `identify` have taken on
    /// the frames where they ran, and the `total` of a frame.
    pub fn times(&self) -> &StageTimes {
        &self.following.times
    }

    /// Checks the images against each other and the calibration, and rectifies them if they are raw.
    fn rectify(&mut self, pair: &StereoPair) -> Result<Option<[RgbImage; 2]>, Error> {
        let (left, right) = (pair.left.size(), pair.right.size());
        if left != right {
            return Err(Error::SizesDiffer { left, right });
        }
        if self.rectifier.as_ref().is_none_or(|(size, _)| *size != left) {
            let rectifier = Rectifier::new(&self.calibration, left)?;
            self.rig.check_size(rectifier.as_ref().map_or(left, Rectifier::output_size))?;
            self.rectifier = Some((left, rectifier));
        }
        let Some((_, Some(rectifier))) = &self.rectifier else { return Ok(None) };
        let mut images = [RgbImage::default(), RgbImage::default()];
        rectifier.rectify_rgb(Side::Left, pair.left, &mut images[0])?;
        rectifier.rectify_rgb(Side::Right, pair.right, &mut images[1])?;
        Ok(Some(images))
    }
}
