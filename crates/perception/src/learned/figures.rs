//! The learned motion model behind a camera's tracker.

use std::collections::BTreeMap;
use std::path::PathBuf;

use deep_tracker::{BuildError, LearnedModel, LearnedState, MotionNetwork};
use kalman_assoc::{BoxMotion, Expectation, MotionModel, RefineSettings};
use perception_core::{Detection, Prediction, StageError, Timestamp, Track, TrackId, Tracker};
use serde::{Deserialize, Serialize};
use stereo_track::{Figure, FigureSettings, KeyFrameTracker, Lifecycle, Place};

/// The chi-square past which a place contradicts the learned estimate.
const GATE: f64 = 16.0;

/// The settings of [`LearnedFigures`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LearnedFigureSettings {
    /// A file from `perception train tracker`, in place of the embedded weights.
    pub weights: Option<PathBuf>,
    /// The tracker that matches the figures.
    pub figures: FigureSettings,
}

impl LearnedFigureSettings {
    /// Checks the settings and makes the tracker. `offline` is as for [`Lifecycle::new`].
    pub fn tracker(&self, offline: Option<RefineSettings>) -> Result<LearnedFigures, BuildError> {
        let network = self.weights.as_ref().map(MotionNetwork::load).transpose()?;
        let motion = BoxMotion { shared_velocity: false, ..BoxMotion::default() };
        Ok(LearnedFigures {
            figures: Box::new(Lifecycle::new(self.figures.tracker()?, offline)?),
            model: LearnedModel::new(network.unwrap_or_default(), motion)?,
            states: BTreeMap::new(),
            time: None,
        })
    }
}

/// The default tracker of figures, with each track's place, velocity and forecast from the learned
/// model. Matching is left to that tracker, which also has image boxes, masks and looks to go by.
pub struct LearnedFigures {
    figures: Box<dyn KeyFrameTracker>,
    model: LearnedModel,
    /// Of the tracks that were last reported with a place.
    states: BTreeMap<TrackId, LearnedState>,
    time: Option<Timestamp>,
}

fn as_detection(place: &Place) -> Detection {
    Detection::new(place.body).with_covariance(place.covariance)
}

impl LearnedFigures {
    fn step_to(&self, time: Timestamp) -> f64 {
        self.time.map_or(0.0, |previous| time.seconds_since(previous).max(0.0))
    }

    fn agrees(&self, state: &LearnedState, detection: &Detection) -> bool {
        self.model.fit(state, detection).is_some_and(|fit| fit.chi_square <= GATE)
    }

    fn replace(&self, place: &mut Place, state: &LearnedState) {
        let estimate = self.model.estimate(state);
        (place.body.center, place.covariance) =
            (estimate.shape.center, estimate.position_covariance);
        (place.velocity, place.velocity_covariance) =
            (estimate.velocity, estimate.velocity_covariance);
    }

    /// Feeds the model what fed `tracks`; `seen` gives the place of the detection with an index.
    fn refine(
        &mut self,
        time: Timestamp,
        mut tracks: Vec<Track<Figure>>,
        seen: impl Fn(usize) -> Option<Place>,
    ) -> Vec<Track<Figure>> {
        let (seconds, mut earlier) = (self.step_to(time), std::mem::take(&mut self.states));
        let (mut followed, mut states, mut detections) = (Vec::new(), Vec::new(), Vec::new());
        for track in &mut tracks {
            let Some(place) = &mut track.shape.place else { continue };
            let filtered = as_detection(place);
            let state = earlier.remove(&track.id).map(|mut state| {
                self.model.predict(std::slice::from_mut(&mut state), seconds);
                state
            });
            // The model starts afresh where the figure's own filter has, after a run of wrong depths.
            let Some(state) = state.filter(|state| self.agrees(state, &filtered)) else {
                let started = self.model.start(&[], std::iter::once(&filtered));
                self.states.extend(started.map(|state| (track.id, state)));
                continue;
            };
            let detection = track.detection.and_then(&seen).map(|place| as_detection(&place));
            detections.push(detection.filter(|detection| self.agrees(&state, detection)));
            followed.push((track.id, place));
            states.push(state);
        }
        self.model.update(&mut states, detections.iter().map(Option::as_ref));
        for ((id, place), state) in followed.into_iter().zip(states) {
            self.replace(place, &state);
            self.states.insert(id, state);
        }
        self.time = Some(time);
        tracks
    }
}

impl Tracker<Figure> for LearnedFigures {
    fn update(
        &mut self,
        time: Timestamp,
        detections: &[Detection<Figure>],
    ) -> Result<Vec<Track<Figure>>, StageError> {
        let tracks = self.figures.update(time, detections)?;
        Ok(self.refine(time, tracks, |index| detections[index].shape.place))
    }

    fn predict(&self, time: Timestamp) -> Vec<Prediction<Figure>> {
        let mut predictions = self.figures.predict(time);
        for Prediction { id, shape, .. } in &mut predictions {
            let state = id.and_then(|id| self.states.get(&id).cloned());
            if let Some((place, mut state)) = shape.place.as_mut().zip(state) {
                self.model.predict(std::slice::from_mut(&mut state), self.step_to(time));
                self.replace(place, &state);
            }
        }
        predictions
    }

    fn reset(&mut self) {
        self.figures.reset();
        (self.states, self.time) = Default::default();
    }
}

impl KeyFrameTracker for LearnedFigures {
    fn follow(
        &mut self,
        time: Timestamp,
        found: &[Option<Detection<Figure>>],
    ) -> Result<Vec<Track<Figure>>, StageError> {
        let tracks = self.figures.follow(time, found)?;
        Ok(self.refine(time, tracks, |index| found[index].as_ref()?.shape.place))
    }

    fn hindsight(&mut self) -> Option<Vec<Vec<Track<Figure>>>> {
        self.figures.hindsight()
    }
}
