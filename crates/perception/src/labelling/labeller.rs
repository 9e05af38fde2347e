use std::collections::BTreeMap;
use std::fmt;

use perception_core::{
    Class, Classifier, Cluster, Prediction, Scan, SettingError, StageError, Timestamp, Track,
    TrackId,
};
use pointnet::nn::WeightsError;
use serde::{Deserialize, Serialize};

use super::opinion::Opinion;
use super::{LabellingConfig, Rule};

/// Whether a track last `reported` then is gone for good. By default, a hidden object can get its
/// id back for 45 s.
pub(super) fn is_gone(reported: Timestamp, now: Timestamp) -> bool {
    now.seconds_since(reported).abs() > 60.0
}

/// The indices of the points that fed `track` in this frame.
pub(super) fn points_of<'a>(track: &Track, clusters: &'a [Cluster]) -> Option<&'a [u32]> {
    Some(&clusters.get(track.detection?)?.points[..]).filter(|points| !points.is_empty())
}

/// Why a [`Labeller`] could not be made, or could not label a frame.
#[derive(Debug, thiserror::Error)]
pub enum LabellingError {
    /// A setting is out of range.
    #[error(transparent)]
    Setting(#[from] SettingError),
    /// The weights file cannot be used.
    #[error(transparent)]
    Weights(#[from] WeightsError),
    /// The classifier broke its contract.
    #[error("the classifier gave {answers} answers for {objects} objects")]
    Answers {
        /// Objects asked about.
        objects: usize,
        /// Answers given.
        answers: usize,
    },
}

/// What a [`Labeller`] knows of its tracks, to carry over a restart.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LabellerState {
    opinions: BTreeMap<TrackId, Opinion>,
}

/// Gives tracks their class, asking a [`Classifier`] only where a label is still open or has grown old.
pub struct Labeller {
    config: LabellingConfig,
    classifier: Box<dyn Classifier>,
    /// What it knows of its tracks.
    pub state: LabellerState,
}

impl Labeller {
    /// A labeller with the network that `config` names.
    pub fn new(config: LabellingConfig) -> Result<Self, LabellingError> {
        let classifier = config.classifier()?;
        Self::with_classifier(config, classifier)
    }

    /// A labeller with any classifier; `config`'s `network` and `weights` are not used.
    pub fn with_classifier(
        config: LabellingConfig,
        classifier: Box<dyn Classifier>,
    ) -> Result<Self, LabellingError> {
        config.check()?;
        Ok(Self { config, classifier, state: LabellerState::default() })
    }

    /// Takes one frame and sets the class of each track that has a label. `clusters` index into
    /// `scan`, and [`Track::detection`] into `clusters`. On failure nothing has changed.
    pub fn label(
        &mut self,
        scan: &Scan,
        clusters: &[Cluster],
        tracks: &mut [Track],
    ) -> Result<(), StageError> {
        let looks: Vec<_> =
            tracks.iter().map(|track| self.look(scan.time, clusters, track)).collect();
        let (config, opinions) = (&self.config, &mut self.state.opinions);
        let objects: Vec<&[u32]> = looks.iter().copied().flatten().collect();
        let answers = if objects.is_empty() {
            Vec::new()
        } else {
            self.classifier.classify(scan, &objects)?
        };
        if answers.len() != objects.len() {
            return Err(
                LabellingError::Answers { objects: objects.len(), answers: answers.len() }.into()
            );
        }

        let mut answers = answers.iter();
        for (track, look) in tracks.iter_mut().zip(looks) {
            let opinion = opinions.entry(track.id).or_default();
            opinion.note(scan.time, track);
            if config.rule == Rule::Evidence {
                opinion.check_stature(&track.shape);
            }
            let answer = look.and_then(|points| Some((points.len(), answers.next()?)));
            match (config.rule, answer) {
                (Rule::Vote, _) => opinion.add_vote(answer.map(|(_, scores)| scores)),
                (Rule::Evidence, Some((points, scores))) => {
                    opinion.add_evidence(config, scan.time, points, scores)
                }
                (Rule::Evidence, None) => {}
            }
            if opinion.label != Class::Unknown {
                track.class = opinion.label.clone();
            }
        }
        opinions.retain(|_, opinion| !is_gone(opinion.reported, scan.time));
        Ok(())
    }

    /// The points of `track`, if it is to be classified at `time`.
    pub(crate) fn look<'a>(
        &self,
        time: Timestamp,
        clusters: &'a [Cluster],
        track: &Track,
    ) -> Option<&'a [u32]> {
        let known = self.state.opinions.get(&track.id);
        points_of(track, clusters).filter(|points| {
            known.is_none_or(|known| known.wants_look(&self.config, time, points.len()))
        })
    }

    /// Gives the objects that a tracker expects their labels, which help a clusterer tell a group of people from a car.
    pub fn recall(&self, predicted: &mut [Prediction]) {
        for object in predicted {
            let opinion = object.id.and_then(|id| self.state.opinions.get(&id));
            if let Some(opinion) = opinion.filter(|opinion| opinion.label != Class::Unknown) {
                object.class = opinion.label.clone();
            }
        }
    }

    /// Forgets every track.
    pub fn reset(&mut self) {
        self.state = LabellerState::default();
    }
}

impl fmt::Debug for Labeller {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Labeller").field("config", &self.config).finish_non_exhaustive()
    }
}
