//! The tracker for a fixed LiDAR's clusters.

mod model;
mod reunion;
mod shadows;
mod state;

use perception_core::{
    Detection, Prediction, SettingError, Snapshot, StageError, Timestamp, Track, Tracker,
    check_range,
};
use serde::{Deserialize, Serialize};

use self::model::OutlineModel;
use self::reunion::Reunion;
use crate::{AssociationSettings, LifeSettings, MultiTracker, Scores};

const SNAPSHOT: &str = "outline tracker 1";

/// Tracks the clusters of a fixed sensor that stands at the origin.
///
/// It takes each box for the part of its object that can be seen, confirms only what has moved, and
/// knows an object again that has kept its course while hidden.
#[derive(Clone)]
pub struct OutlineTracker {
    tracks: MultiTracker<OutlineModel>,
    reunion: Reunion,
    memory: f64,
}

/// The settings of an [`OutlineTracker`]. Times are in seconds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct OutlineSettings {
    /// How long an object must have been seen clearly before it is confirmed.
    pub confirm_after: f64,
    /// How far it must also have moved, in metres.
    pub min_travel: f64,
    /// How long a hidden object can be away and still get its id back.
    pub memory: f64,
    /// How long an unseen track is still reported, as coasting.
    pub report_coasting: f64,
    /// The standard deviation of the change in a second of a person's velocity, in m/s. Vehicles and whatever is fast get more.
    pub process_noise: f64,
    /// The standard deviation of a new track's velocity in m/s. Objects up to 3.5 times as fast are picked up.
    pub birth_speed: f64,
}

impl Default for OutlineSettings {
    fn default() -> Self {
        Self {
            confirm_after: 0.3,
            min_travel: 0.6,
            memory: 45.0,
            report_coasting: 0.3,
            process_noise: 0.7,
            birth_speed: 8.0,
        }
    }
}

impl OutlineTracker {
    /// Checks the settings.
    pub fn new(settings: OutlineSettings) -> Result<Self, SettingError> {
        check_range("memory", settings.memory, 0.0..=86_400.0)?;
        check_range("process_noise", settings.process_noise, 1e-3..=1e3)?;
        check_range("birth_speed", settings.birth_speed, 1e-3..=1e3)?;
        let life = LifeSettings {
            confirm_after: settings.confirm_after,
            min_travel: settings.min_travel,
            lifetime: settings.memory,
            tentative_lifetime: 0.2,
            report_coasting: settings.report_coasting,
            miss_cost: 0.3,
            scores: Scores::Fixed { neutral: 0.4, certain: 0.75 },
            far_range: 0.0,
            ..LifeSettings::default()
        };
        let association = AssociationSettings {
            gate: 16.0,
            max_cost: 30.0,
            tentative_cost: 4.0,
            ..AssociationSettings::default()
        };
        let model = OutlineModel {
            process_noise: settings.process_noise,
            birth_speed: settings.birth_speed,
        };
        Ok(Self {
            tracks: MultiTracker::with_model(model, association, life)?,
            reunion: Reunion::default(),
            memory: settings.memory,
        })
    }
}

impl Tracker for OutlineTracker {
    fn update(
        &mut self,
        time: Timestamp,
        detections: &[Detection],
    ) -> Result<Vec<Track>, StageError> {
        let mut tracks = self.tracks.update(time, detections)?;
        self.reunion.rename(time, &mut tracks, self.memory);
        Ok(tracks)
    }

    fn predict(&self, time: Timestamp) -> Vec<Prediction> {
        let mut predicted = self.tracks.predict(time);

        for object in &mut predicted {
            object.id = object.id.and_then(|id| self.reunion.reported(id));
        }
        predicted
    }

    fn reset(&mut self) {
        self.tracks.reset();
        self.reunion.reset();
    }

    fn snapshot(&self) -> Result<Snapshot, StageError> {
        Ok(Snapshot::new(SNAPSHOT, &(self.tracks.save(), &self.reunion))?)
    }

    fn resume(&mut self, snapshot: &Snapshot) -> Result<(), StageError> {
        let (tracks, reunion) = snapshot.open(SNAPSHOT)?;
        self.tracks.restore(tracks)?;
        self.reunion = reunion;
        Ok(())
    }
}
