//! A track's class, steadied.

use perception_core::{Class, Timestamp};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Belief {
    /// The last class that the track kept for long enough; `Unknown` before there is one.
    pub settled: Class,
    latest: Class,
    since: Timestamp,
}

impl Belief {
    pub fn observe(&mut self, class: &Class, time: Timestamp, steady: f64) {
        if *class != self.latest {
            (self.latest, self.since) = (class.clone(), time);
        }
        if self.is_doubted() && *class != Class::Unknown && time >= self.since.after(steady) {
            self.settled = class.clone();
        }
    }

    /// Whether the track now says something else than what is believed.
    pub fn is_doubted(&self) -> bool {
        self.latest != self.settled
    }

    pub fn best_guess(&self) -> &Class {
        if self.settled == Class::Unknown { &self.latest } else { &self.settled }
    }
}

/// An empty filter admits everything.
pub(crate) fn admits(filter: &[Class], class: &Class) -> bool {
    filter.is_empty() || filter.contains(class)
}
