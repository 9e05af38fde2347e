//! The default learned tracker: a motion model for `kalman-assoc`'s life cycle.

mod bank;
pub(crate) mod clues;
pub(crate) mod model;
pub(crate) mod network;
mod newcomer;
pub(crate) mod state;

use std::path::PathBuf;

use kalman_assoc::{AssociationSettings, BoxMotion, LifeSettings, MultiTracker, SettingError};
use perception_core::{Detection, Prediction, Snapshot, StageError, Timestamp, Track, Tracker};
use perception_nn::WeightsError;
use serde::{Deserialize, Serialize};

pub use self::model::LearnedModel;
pub use self::network::MotionNetwork;
pub use self::state::LearnedState;

const SNAPSHOT: &str = "learned tracker 1";

/// Why a learned tracker could not be made.
#[derive(Debug, thiserror::Error)]
pub enum BuildError {
    /// A setting is out of range.
    #[error(transparent)]
    Setting(#[from] SettingError),
    /// The weights cannot be read, or are of another network.
    #[error(transparent)]
    Weights(#[from] WeightsError),
}

/// The settings of a [`LearnedTracker`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LearnedSettings {
    /// A file from `perception train tracker`, in place of the embedded weights.
    pub weights: Option<PathBuf>,
    /// When tracks are confirmed, reported and ended.
    pub life: LifeSettings,
    /// What counts for and against a match.
    pub association: AssociationSettings,
    /// The Kalman filter that the network corrects. It was trained on the default one.
    pub motion: BoxMotion,
}

impl LearnedSettings {
    /// Checks the settings, reads the weights if a file is named, and makes the tracker.
    pub fn tracker(&self) -> Result<LearnedTracker, BuildError> {
        let network = self.weights.as_ref().map(MotionNetwork::load).transpose()?;
        let model = LearnedModel::new(network.unwrap_or_default(), self.motion.clone())?;
        let tracks = MultiTracker::with_model(model, self.association.clone(), self.life.clone())?;
        Ok(LearnedTracker { tracks })
    }
}

/// Tracks points and upright 3D boxes with a [`LearnedModel`]. A pair's cost is the likelihood of
/// the detection under the learned forecast, and the assignment solver picks the pairs.
#[derive(Clone)]
pub struct LearnedTracker {
    /// The life cycle, which also takes poses and saves its state through serde.
    pub tracks: MultiTracker<LearnedModel>,
}

impl Default for LearnedTracker {
    fn default() -> Self {
        LearnedSettings::default().tracker().expect("the defaults are valid")
    }
}

impl Tracker for LearnedTracker {
    fn update(
        &mut self,
        time: Timestamp,
        detections: &[Detection],
    ) -> Result<Vec<Track>, StageError> {
        Ok(self.tracks.update(time, detections)?)
    }

    fn predict(&self, time: Timestamp) -> Vec<Prediction> {
        self.tracks.predict(time)
    }

    fn reset(&mut self) {
        self.tracks.reset();
    }

    fn snapshot(&self) -> Result<Snapshot, StageError> {
        Ok(Snapshot::new(SNAPSHOT, self.tracks.save())?)
    }

    fn resume(&mut self, snapshot: &Snapshot) -> Result<(), StageError> {
        Ok(self.tracks.restore(snapshot.open(SNAPSHOT)?)?)
    }
}
