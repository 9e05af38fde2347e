//! One object's stay in one zone.

use perception_core::{Box3, Departure, EventKind, Timestamp, TrackId, Zone};
use serde::{Deserialize, Serialize};

use crate::belief::{Belief, admits};
use crate::geometry::Polygon;
use crate::ledger::Ledger;

/// Kept whatever the object's class, so that its dwell is right when the class comes late.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Visit {
    pub zone: usize,
    first_inside: Timestamp,
    last_inside: Timestamp,
    /// Whether `Enter` was raised, and `Leave` not yet.
    pub entered: bool,
}

/// Whether `shape` is in `zone`, or within `margin` of it.
fn holds(zone: &Zone, shape: &Box3, margin: f64) -> bool {
    let in_height =
        |[low, high]: [f64; 2]| shape.top() >= low - margin && shape.bottom() <= high + margin;
    let (polygon, place) = (Polygon(&zone.polygon), shape.center.xy().into());
    zone.height.is_none_or(in_height)
        && if margin > 0.0 { polygon.is_within(margin, place) } else { polygon.contains(place) }
}

impl Visit {
    /// Starts a visit, if `shape` is in the zone.
    pub fn begin(zones: &[Zone], zone: usize, shape: &Box3, time: Timestamp) -> Option<Self> {
        holds(&zones[zone], shape, 0.0).then_some(Self {
            zone,
            first_inside: time,
            last_inside: time,
            entered: false,
        })
    }

    pub fn dwell(&self) -> f64 {
        self.last_inside.seconds_since(self.first_inside)
    }

    /// Takes a sighting, and says whether the visit goes on.
    pub fn follow(
        &mut self,
        zone: &Zone,
        shape: &Box3,
        (id, belief): (TrackId, &Belief),
        ledger: &mut Ledger,
    ) -> bool {
        let inside = holds(zone, shape, 0.0);
        if inside {
            self.last_inside = ledger.now;
        } else if !holds(zone, shape, zone.hysteresis) {
            self.end(zone, Departure::Exited, (id, belief), ledger);
            return false;
        }
        if !admits(&zone.classes, &belief.settled) {
            self.end(zone, Departure::Reclassified, (id, belief), ledger);
        } else if inside
            && !self.entered
            && self.dwell() >= zone.min_dwell
            && (zone.classes.is_empty() || !belief.is_doubted())
        {
            self.entered = true;
            ledger.occupants[self.zone] += 1;
            let class = belief.best_guess().clone();
            ledger.raise(EventKind::Enter { zone: zone.name.clone(), id, class });
        }
        true
    }

    /// Raises `Leave`, if `Enter` was raised.
    pub fn end(
        &mut self,
        zone: &Zone,
        cause: Departure,
        (id, belief): (TrackId, &Belief),
        ledger: &mut Ledger,
    ) {
        if std::mem::take(&mut self.entered) {
            ledger.occupants[self.zone] -= 1;
            let (zone, class) = (zone.name.clone(), belief.best_guess().clone());
            ledger.raise(EventKind::Leave { zone, id, class, dwell: self.dwell(), cause });
        }
    }
}
