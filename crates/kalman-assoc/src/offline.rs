//! Refinement of a whole recording, with hindsight.

use perception_core::{SettingError, Timestamp, Track, TrackId, check_range};
use serde::{Deserialize, Serialize};

use crate::life::SLACK;
use crate::tracker::describe;
use crate::{Associator, Cost, History, MotionModel, MultiTracker};

/// Which tracks are kept with hindsight, and which of their gaps are filled. Times are in seconds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RefineSettings {
    /// The evidence that a track must gather over its whole life.
    pub min_evidence: f64,
    /// The mean strength that its detections must have, where 0 is neutral and 1 is certain.
    pub min_strength: f64,
    /// The longest time unseen that is filled in.
    pub max_gap: f64,
}

impl Default for RefineSettings {
    fn default() -> Self {
        Self { min_evidence: 0.3, min_strength: 0.1, max_gap: 0.6 }
    }
}

struct Step<State> {
    state: State,
    detection: Option<usize>,
}

struct Life<State> {
    first_frame: usize,
    steps: Vec<Step<State>>,
    evidence: f64,
    /// What `evidence` would be had every detection been certain.
    weight: f64,
    /// As of its last detection.
    history: History,
}

/// Records what a tracker does, then judges each track whole, reports it from its first detection to
/// its last, fills its gaps and smooths it. Memory grows with the recording.
///
/// ```
/// use kalman_assoc::{Box3, BoxTracker, Detection, RefineSettings, Refiner, Timestamp};
///
/// let (mut tracker, mut refiner) = (BoxTracker::default(), Refiner::new(RefineSettings::default())?);
/// for frame in 0..20 {
///     let seen = Detection::new(Box3::point([0.1 * frame as f64, 0.0, 0.0]));
///     let detections = if frame == 10 { vec![] } else { vec![seen] };
///     tracker.update(Timestamp::from_seconds(0.1 * frame as f64), &detections)?;
///     refiner.record(&tracker);
/// }
/// assert!(refiner.finish(&tracker).iter().all(|tracks| tracks.len() == 1));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Refiner<M: MotionModel> {
    settings: RefineSettings,
    times: Vec<Timestamp>,
    /// In order of birth.
    lives: Vec<Life<M::State>>,
}

impl<M: MotionModel> Refiner<M> {
    /// Checks the settings.
    pub fn new(settings: RefineSettings) -> Result<Self, SettingError> {
        check_range("min_evidence", settings.min_evidence, 0.0..=1e6)?;
        check_range("min_strength", settings.min_strength, -1.0..=1.0)?;
        check_range("max_gap", settings.max_gap, 0.0..=1e6)?;
        Ok(Self { settings, times: Vec::new(), lives: Vec::new() })
    }

    /// Notes the tracker's latest frame. Call it once after each update, always with the same tracker.
    pub fn record<C, A>(&mut self, tracker: &MultiTracker<M, C, A>) {
        let (tracks, frame) = (&tracker.tracks, self.times.len());
        self.times.push(tracks.time.unwrap_or_default());
        for ((state, history), &detection) in
            tracks.states.iter().zip(&tracks.histories).zip(&tracker.matches)
        {
            let place = self.lives.partition_point(|life| life.history.serial < history.serial);
            if place == self.lives.len() {
                let history = history.clone();
                self.lives.push(Life {
                    first_frame: frame,
                    steps: Vec::new(),
                    evidence: 0.0,
                    weight: 0.0,
                    history,
                });
            }
            let life = &mut self.lives[place];
            life.steps.push(Step { state: state.clone(), detection });
            if detection.is_some() && Some(history.last_seen) == tracks.time {
                life.evidence += history.strength * history.sight;
                life.weight += history.sight;
                life.history.clone_from(history);
            }
        }
    }

    /// The refined tracks of each recorded frame. Ids count from 1 in order of birth.
    pub fn finish<C: Cost<M>, A: Associator>(
        self,
        tracker: &MultiTracker<M, C, A>,
    ) -> Vec<Vec<Track<M::Shape>>> {
        let mut frames = vec![Vec::new(); self.times.len()];
        let real = self.lives.into_iter().filter(|life| {
            let RefineSettings { min_evidence, min_strength, .. } = self.settings;
            life.evidence + SLACK >= min_evidence.max(min_strength * life.weight)
                && life.history.travelled >= tracker.life.min_travel
        });
        for (Life { first_frame, mut steps, history, .. }, id) in real.zip((1..).map(TrackId)) {
            let times = &self.times[first_frame..];
            steps.truncate(
                steps.iter().rposition(|step| step.detection.is_some()).map_or(0, |last| last + 1),
            );
            steps.truncate(times.len());
            for later in (1..steps.len()).rev() {
                let (before, after) = steps.split_at_mut(later);
                let seconds = times[later].seconds_since(times[later - 1]);
                tracker.model.smooth(&mut before[later - 1].state, &after[0].state, seconds);
            }
            let mut unreported = 0;
            for seen in (0..steps.len()).filter(|&step| steps[step].detection.is_some()) {
                let gap = times[seen].seconds_since(times[unreported]);
                for step in if gap <= self.settings.max_gap { unreported } else { seen }..=seen {
                    let estimate = tracker.model.estimate(&steps[step].state);
                    frames[first_frame + step].push(describe(
                        id,
                        estimate,
                        &history,
                        steps[step].detection,
                    ));
                }
                unreported = seen + 1;
            }
        }
        frames
    }
}
