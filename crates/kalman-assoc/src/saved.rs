use perception_core::Timestamp;
use serde::{Deserialize, Serialize};

use crate::life::SeenScores;
use crate::{History, TrackError};

const VERSION: u32 = 1;

/// All that a tracker has learned, for serde. Settings are not part of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavedTracks<State> {
    version: u32,
    /// The time of the states.
    pub(crate) time: Option<Timestamp>,
    /// The time of the last frame with detections, or with none found.
    pub(crate) detected: Option<Timestamp>,
    pub(crate) ids_given: u64,
    pub(crate) births: u64,
    pub(crate) scores: SeenScores,
    pub(crate) appearance_len: Option<usize>,
    pub(crate) states: Vec<State>,
    pub(crate) histories: Vec<History>,
}

impl<State> Default for SavedTracks<State> {
    fn default() -> Self {
        Self {
            version: VERSION,
            time: None,
            detected: None,
            ids_given: 0,
            births: 0,
            scores: SeenScores::default(),
            appearance_len: None,
            states: Vec::new(),
            histories: Vec::new(),
        }
    }
}

impl<State> SavedTracks<State> {
    pub(crate) fn check(&self) -> Result<(), TrackError> {
        if self.version != VERSION {
            return Err(TrackError::Version { found: self.version, expected: VERSION });
        }
        let ensure =
            |holds: bool, fault| if holds { Ok(()) } else { Err(TrackError::Damaged(fault)) };
        let histories = &self.histories;
        ensure(self.states.len() == histories.len(), "states and histories differ in number")?;
        ensure(
            self.ids_given <= self.births && self.births < 1 << 63,
            "the counts are impossible",
        )?;
        let serials = histories.iter().map(|history| history.serial).chain([self.births]);
        ensure(serials.is_sorted_by(|a, b| a < b), "the tracks are out of order")?;
        let seen = |history: &History| Some(history.last_seen) <= self.detected;
        ensure(
            self.detected <= self.time && histories.iter().all(seen),
            "a time lies in the future",
        )?;
        let mut ids: Vec<_> = histories.iter().filter_map(|history| Some(history.id?.0)).collect();
        ids.sort_unstable();
        ids.push(self.ids_given + 1);
        ensure(ids.is_sorted_by(|a, b| a < b), "an id is repeated or was never given")
    }
}
