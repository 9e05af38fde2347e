use perception_assign::Pair;
use perception_core::{
    Detection, Prediction, SettingError, StageError, Timestamp, Track, TrackId, TrackState, Tracker,
};

use crate::{
    Associator, Cost, Estimate, History, LifeSettings, Likelihood, Measurement, MotionModel,
    Optimal, SavedTracks, TrackError, measurement,
};

/// The track life cycle: predict, associate, update, start, confirm, coast and end.
#[derive(Clone)]
pub struct MultiTracker<M: MotionModel, C = Likelihood, A = Optimal> {
    pub(crate) model: M,
    pub(crate) cost: C,
    pub(crate) associator: A,
    pub(crate) life: LifeSettings,
    pub(crate) tracks: SavedTracks<M::State>,
    /// Each track's detection in the latest frame.
    pub(crate) matches: Vec<Option<usize>>,
    /// The states are predicted in here, so that a failed association changes nothing.
    pub(crate) predicted: Vec<M::State>,
    pub(crate) pairs: Vec<Pair>,
    pub(crate) is_taken: Vec<bool>,
}

impl<M: MotionModel, C: Cost<M>, A: Associator> MultiTracker<M, C, A> {
    /// A tracker made of these parts.
    pub fn from_parts(
        model: M,
        cost: C,
        associator: A,
        life: LifeSettings,
    ) -> Result<Self, SettingError> {
        life.check()?;
        Ok(Self {
            model,
            cost,
            associator,
            life,
            tracks: SavedTracks::default(),
            matches: Vec::new(),
            predicted: Vec::new(),
            pairs: Vec::new(),
            is_taken: Vec::new(),
        })
    }

    /// Takes one frame's detections and returns the confirmed tracks, oldest first.
    pub fn update(
        &mut self,
        time: Timestamp,
        detections: &[Detection<M::Shape>],
    ) -> Result<Vec<Track<M::Shape>>, TrackError> {
        self.update_at_ranges(time, detections, |index| detections[index].shape.range())
    }

    /// [`update`](Self::update), told how far from the sensor the detection of each index is.
    pub(crate) fn update_at_ranges(
        &mut self,
        time: Timestamp,
        detections: &[Detection<M::Shape>],
        range: impl Fn(usize) -> f64,
    ) -> Result<Vec<Track<M::Shape>>, TrackError> {
        let appearance_len = self.check(time, detections.iter().enumerate())?;
        self.associate(time, detections).map_err(TrackError::Association)?;
        self.tracks.appearance_len = appearance_len;
        let matched = self.matches.iter().map(|index| Some(&detections[(*index)?]));
        self.model.update(&mut self.tracks.states, matched);
        self.start_tracks(time, detections);
        let known = self.tracks.ids_given;
        self.weigh_evidence(time, detections, range);
        self.end_tracks(time);
        Ok(self.report(known))
    }

    /// Takes a frame on which the detector did not run, but in which known tracks were found again,
    /// as by optical flow. There is one entry for each track, in the order of
    /// [`predict`](Self::predict). No track starts, ends, or gains or loses evidence.
    pub fn follow(
        &mut self,
        time: Timestamp,
        observations: &[Option<Detection<M::Shape>>],
    ) -> Result<Vec<Track<M::Shape>>, TrackError> {
        let (given, tracks) = (observations.len(), self.tracks.states.len());
        if given != tracks {
            return Err(TrackError::Observations { given, tracks });
        }
        let found = || (0..).zip(observations).map(|(index, seen)| Some((index, seen.as_ref()?)));
        self.check(time, found().flatten())?;
        let seconds = self.step_to(time);
        self.model.predict(&mut self.tracks.states, seconds);
        self.model.update(&mut self.tracks.states, observations.iter().map(Option::as_ref));
        self.tracks.time = Some(time);
        self.matches.clear();
        self.matches.extend(found().map(|found| Some(found?.0)));
        Ok(self.report(self.tracks.ids_given))
    }

    /// Where every track, tentative ones too, is expected at `time`; oldest first.
    pub fn predict(&self, time: Timestamp) -> Vec<Prediction<M::Shape>> {
        let mut states = self.tracks.states.clone();
        self.model.predict(&mut states, self.step_to(time));
        (states.iter().zip(&self.tracks.histories))
            .map(|(state, history)| {
                let Estimate { shape, velocity, position_covariance, .. } =
                    self.model.estimate(state);
                Prediction {
                    id: history.id,
                    shape,
                    velocity,
                    position_covariance,
                    class: history.class().clone(),
                    travelled: history.travelled,
                    age: time.seconds_since(history.born).max(0.0),
                    hidden_for: self.hidden_for(history),
                }
            })
            .collect()
    }

    /// Every track's history, in the order of [`predict`](Self::predict).
    pub fn histories(&self) -> &[History] {
        &self.tracks.histories
    }

    /// Drops every track and forgets the time. Ids go on from where they were.
    pub fn reset(&mut self) {
        let SavedTracks { ids_given, births, .. } = std::mem::take(&mut self.tracks);
        (self.tracks.ids_given, self.tracks.births) = (ids_given, births);
    }

    /// What to serialise in order to carry on after a restart.
    pub fn save(&self) -> &SavedTracks<M::State> {
        &self.tracks
    }

    /// Carries on from `saved`. With the same parts and settings, the output is as if it had never stopped.
    pub fn restore(&mut self, saved: SavedTracks<M::State>) -> Result<(), TrackError> {
        saved.check()?;
        self.tracks = saved;
        Ok(())
    }

    pub(crate) fn step_to(&self, time: Timestamp) -> f64 {
        self.tracks.time.map_or(0.0, |previous| time.seconds_since(previous).max(0.0))
    }

    fn hidden_for(&self, history: &History) -> f64 {
        self.tracks.detected.map_or(0.0, |time| time.seconds_since(history.last_seen))
    }

    /// Checks a frame, and returns the length that embeddings have from then on.
    fn check<'a>(
        &self,
        time: Timestamp,
        detections: impl Iterator<Item = (usize, &'a Detection<M::Shape>)>,
    ) -> Result<Option<usize>, TrackError>
    where
        M::Shape: 'a,
    {
        if let Some(previous) = self.tracks.time.filter(|previous| time <= *previous) {
            return Err(TrackError::TimeOrder { time, previous });
        }
        let mut appearance_len = self.tracks.appearance_len;
        for (index, detection) in detections {
            measurement::check(detection, &mut appearance_len)
                .map_err(|fault| TrackError::Detection { index, fault })?;
        }
        Ok(appearance_len)
    }

    /// Ids above `known` were given in this frame.
    fn report(&self, known: u64) -> Vec<Track<M::Shape>> {
        let SavedTracks { states, histories, .. } = &self.tracks;
        let mut reported = Vec::with_capacity(states.len());
        for ((state, history), &detection) in states.iter().zip(histories).zip(&self.matches) {
            if let Some(id) = history.id
                && self.life.reports(history, self.hidden_for(history))
            {
                let track = describe(id, self.model.estimate(state), history, detection);
                reported
                    .push(Track { came_from: (id.0 > known).then_some(history.origin), ..track });
            }
        }
        reported
    }
}

#[inline]
pub(crate) fn describe<Shape>(
    id: TrackId,
    estimate: Estimate<Shape>,
    history: &History,
    detection: Option<usize>,
) -> Track<Shape> {
    Track {
        id,
        state: if detection.is_some() { TrackState::Seen } else { TrackState::Coasting },
        shape: estimate.shape,
        velocity: estimate.velocity,
        position_covariance: estimate.position_covariance,
        velocity_covariance: estimate.velocity_covariance,
        class: history.class().clone(),
        score: history.score,
        detection,
        came_from: None,
    }
}

impl<M: MotionModel, C: Cost<M>, A: Associator> Tracker<M::Shape> for MultiTracker<M, C, A> {
    fn update(
        &mut self,
        time: Timestamp,
        detections: &[Detection<M::Shape>],
    ) -> Result<Vec<Track<M::Shape>>, StageError> {
        Ok(self.update(time, detections)?)
    }

    fn predict(&self, time: Timestamp) -> Vec<Prediction<M::Shape>> {
        self.predict(time)
    }

    fn reset(&mut self) {
        self.reset();
    }
}
