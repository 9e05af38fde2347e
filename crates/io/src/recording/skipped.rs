//! The count of what did not become a frame.

use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

/// What a recording held besides its frames, and what it lacked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Skipped {
    /// Entries of the folder that are not frames.
    pub files: usize,
    /// Packets that had not come when their turn did.
    pub lost: u64,
    /// Packets or messages that came twice, or after a later one.
    pub late: u64,
    /// Packets that do not hold the sensor's returns: other traffic, another sensor's, IMU and GPS.
    pub foreign: u64,
    /// Live frames that were given up because the caller was too slow.
    pub dropped: u64,
}

/// The counts that are not zero, such as `3 lost packets, 1 late`.
impl fmt::Display for Skipped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let counts = [
            (self.files as u64, "other files"),
            (self.lost, "lost packets"),
            (self.late, "late"),
            (self.foreign, "foreign packets"),
            (self.dropped, "dropped frames"),
        ];
        let parts = counts.iter().filter(|(count, _)| *count > 0);
        f.pad(&parts.map(|(count, what)| format!("{count} {what}")).collect::<Vec<_>>().join(", "))
    }
}

/// The counts, shared between a recording and the thread that reads it.
#[derive(Clone, Default)]
pub(crate) struct Tally(Arc<Mutex<Skipped>>);

impl Tally {
    pub fn count(&self, change: impl FnOnce(&mut Skipped)) {
        change(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner));
    }

    pub fn skipped(&self) -> Skipped {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
