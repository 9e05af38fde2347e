//! The totals, and the events that change them.

use std::collections::BTreeMap;

use perception_core::{Class, Direction, Event, EventKind, Timestamp};

/// Totals by the line's index, the class and the direction. None is zero.
pub(crate) type Counts = BTreeMap<(usize, Class, Direction), u64>;

#[derive(Clone, Debug, Default)]
pub(crate) struct Ledger {
    /// The time of the frame in hand.
    pub now: Timestamp,
    /// Objects in each zone.
    pub occupants: Vec<usize>,
    pub counts: Counts,
    pub events: Vec<Event>,
}

impl Ledger {
    pub fn raise(&mut self, kind: EventKind) {
        self.events.push(Event { time: self.now, kind });
    }

    pub fn add(&mut self, key: (usize, Class, Direction), change: i64) {
        let count = self.counts.remove(&key).unwrap_or(0).saturating_add_signed(change);
        if count > 0 {
            self.counts.insert(key, count);
        }
    }
}
