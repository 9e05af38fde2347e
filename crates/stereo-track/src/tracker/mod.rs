//! Parts that make `kalman-assoc`'s life cycle follow [`Figure`]s.

mod cues;
mod ground;
mod model;

use kalman_assoc::assign::Goal;
use kalman_assoc::{
    AssociationSettings, Associator, Cost, Existence, ImageMotion, LifeSettings, MotionModel,
    MultiTracker, Optimal, RefineSettings, Refiner, Scores,
};
use perception_core::{Detection, Prediction, SettingError, StageError, Timestamp, Track, Tracker};
use serde::{Deserialize, Serialize};

pub use self::cues::{Cascade, Cues};
pub use self::ground::GroundMotion;
pub use self::model::{FigureModel, FigureState};
use crate::Figure;

/// A tracker that can also take the frames between key frames.
pub trait KeyFrameTracker: Tracker<Figure> {
    /// Takes a frame without a detector. `found` has an entry for each of
    /// [`predict`](Tracker::predict)'s tracks, in its order. Unless overridden, those that were found
    /// are passed off as detections.
    fn follow(
        &mut self,
        time: Timestamp,
        found: &[Option<Detection<Figure>>],
    ) -> Result<Vec<Track<Figure>>, StageError> {
        self.update(time, &Vec::from_iter(found.iter().flatten().cloned()))
    }

    /// The tracks of every frame so far as hindsight has them, if it has kept what that needs.
    fn hindsight(&mut self) -> Option<Vec<Vec<Track<Figure>>>> {
        None
    }
}

/// Makes a [`KeyFrameTracker`] of any `kalman-assoc` tracker of figures.
pub struct Lifecycle<M: MotionModel, C, A> {
    tracker: MultiTracker<M, C, A>,
    refiner: Option<Refiner<M>>,
}

impl<M: MotionModel<Shape = Figure>, C: Cost<M>, A: Associator> Lifecycle<M, C, A> {
    /// With `offline` settings it keeps every frame for [`KeyFrameTracker::hindsight`].
    pub fn new(
        tracker: MultiTracker<M, C, A>,
        offline: Option<RefineSettings>,
    ) -> Result<Self, SettingError> {
        Ok(Self { tracker, refiner: offline.map(Refiner::new).transpose()? })
    }

    fn recorded(&mut self, tracks: Vec<Track<Figure>>) -> Vec<Track<Figure>> {
        self.refiner.iter_mut().for_each(|refiner| refiner.record(&self.tracker));
        tracks
    }
}

impl<M: MotionModel<Shape = Figure>, C: Cost<M>, A: Associator> Tracker<Figure>
    for Lifecycle<M, C, A>
{
    fn update(
        &mut self,
        time: Timestamp,
        detections: &[Detection<Figure>],
    ) -> Result<Vec<Track<Figure>>, StageError> {
        let tracks = self.tracker.update(time, detections)?;
        Ok(self.recorded(tracks))
    }

    fn predict(&self, time: Timestamp) -> Vec<Prediction<Figure>> {
        self.tracker.predict(time)
    }

    fn reset(&mut self) {
        self.tracker.reset();
    }
}

impl<M: MotionModel<Shape = Figure>, C: Cost<M>, A: Associator> KeyFrameTracker
    for Lifecycle<M, C, A>
{
    fn follow(
        &mut self,
        time: Timestamp,
        found: &[Option<Detection<Figure>>],
    ) -> Result<Vec<Track<Figure>>, StageError> {
        let tracks = self.tracker.follow(time, found)?;
        Ok(self.recorded(tracks))
    }

    fn hindsight(&mut self) -> Option<Vec<Vec<Track<Figure>>>> {
        Some(self.refiner.take()?.finish(&self.tracker))
    }
}

/// The settings of the default tracker of figures. Times are in seconds, and costs on the scale of a chi-square.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct FigureSettings {
    /// The score that speaks neither for nor against a track. It is low because image detectors
    /// give a half-hidden person a low score for seconds on end.
    pub neutral_score: f32,
    /// The score from which a detection counts in full.
    pub certain_score: f32,
    /// The evidence that confirms a track; its first detection counts for at most 0.1.
    pub confirm_after: f64,
    /// How long a track lives unseen.
    pub lifetime: f64,
    /// How long an unseen track is still reported, as coasting.
    pub report_coasting: f64,
    /// The cost of each unit of cosine distance between embeddings.
    pub appearance_cost: f64,
    /// What masks that coincide take off a match's cost.
    pub overlap_cost: f64,
    /// The motion of image boxes.
    pub image_motion: ImageMotion,
    /// The motion over the ground.
    pub ground_motion: GroundMotion,
}

impl Default for FigureSettings {
    fn default() -> Self {
        Self {
            neutral_score: 0.3,
            certain_score: 0.8,
            confirm_after: 0.03,
            lifetime: 3.0,
            report_coasting: 0.15,
            appearance_cost: 60.0,
            overlap_cost: 4.0,
            image_motion: ImageMotion::default(),
            ground_motion: GroundMotion::default(),
        }
    }
}

impl FigureSettings {
    /// The tracker with these settings, if they are in range.
    pub fn tracker(&self) -> Result<MultiTracker<FigureModel, Cues>, SettingError> {
        let Self { confirm_after, lifetime, report_coasting, appearance_cost, .. } = *self;
        let scores = Scores::Fixed { neutral: self.neutral_score, certain: self.certain_score };
        let life =
            LifeSettings { scores, confirm_after, lifetime, report_coasting, ..Default::default() };
        let association = AssociationSettings { appearance_cost, ..Default::default() };
        let associator = Optimal::new(Goal::Below(association.max_cost));
        let model = FigureModel::new(self.image_motion.clone(), self.ground_motion)?;
        MultiTracker::from_parts(
            model,
            Cues::new(association, self.overlap_cost)?,
            associator,
            life,
        )
    }
}

impl Cascade {
    /// The thesis's tracker: this cost, no smoothing, a track for every new detection, and an end to
    /// it at the first key frame that lacks one.
    pub fn tracker(self) -> Result<MultiTracker<FigureModel, Self>, SettingError> {
        self.check()?;
        // Noises that leave the filters at whatever was last measured.
        let image = ImageMotion { position_noise: 1e-3, size_noise: 1e-3, ..Default::default() };
        let ground = GroundMotion { process_noise: 20.0, max_doubt: 1e6, ..Default::default() };
        let existence = Existence::Probability { decay: 0.0 };
        let life = LifeSettings { existence, ..LifeSettings::default() };
        let associator = Optimal::new(Goal::Below(0.0));
        MultiTracker::from_parts(FigureModel::new(image, ground)?, self, associator, life)
    }
}
