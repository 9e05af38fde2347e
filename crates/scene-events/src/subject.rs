//! All that is remembered of one track.

use perception_core::nalgebra::Vector3;
use perception_core::{Box3, Class, Departure, Timestamp, Track, TrackId, TrackState};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::belief::Belief;
use crate::geometry::{Place, Segment};
use crate::ledger::Ledger;
use crate::passage::Passage;
use crate::settings::MAX_COORDINATE;
use crate::site::Site;
use crate::visit::Visit;

/// The crossings of one track that a change of class can still correct. It bounds the memory of
/// someone who paces over a line all day.
const OPEN_CROSSINGS: usize = 16;
/// Seconds after which a crossing keeps its class. A change later than that more likely means that the
/// id has passed to another object.
const CORRECTABLE: f64 = 10.0;

/// An unbroken run of sightings.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Path {
    start: Place,
    end: Place,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Subject {
    pub id: TrackId,
    /// When the tracker last reported it, seen or not.
    pub reported: Timestamp,
    pub belief: Belief,
    /// In the order of their zones. They are read in every frame, so the usual few are kept inline.
    pub visits: SmallVec<[Visit; 2]>,
    pub passages: Vec<Passage>,
    path: Option<Path>,
}

impl Subject {
    pub fn new(id: TrackId, reported: Timestamp) -> Self {
        let (visits, passages) = Default::default();
        Self { id, reported, belief: Belief::default(), visits, passages, path: None }
    }

    /// A predicted place enters, leaves and crosses nothing: a hidden object may have stopped.
    pub fn observe(&mut self, track: &Track, site: &Site, ledger: &mut Ledger) {
        self.reported = ledger.now;
        let is_placed =
            |place: &Vector3<f64>| place.iter().all(|value| value.abs() <= MAX_COORDINATE);
        if track.state != TrackState::Seen || !is_placed(&track.shape.center) {
            return;
        }
        self.belief.observe(&track.class, ledger.now, site.settings.class_steady);
        if site.excludes(&track.shape) {
            self.leave_zones(Departure::Exited, site, ledger);
            self.end_path(site);
        } else {
            self.visit_zones(track, site, ledger);
            if let Some(center) =
                track.came_from.filter(|place| self.path.is_none() && is_placed(place))
                && !site.excludes(&Box3 { center, ..track.shape })
            {
                self.step_to(center.xy().into(), site, ledger.now);
            }
            self.step_to(track.shape.center.xy().into(), site, ledger.now);
        }
    }

    fn visit_zones(&mut self, track: &Track, site: &Site, ledger: &mut Ledger) {
        let (zones, place) = (&site.settings.zones, track.shape.center.xy().into());
        site.zones.near(Segment(place, place), |zone| {
            if let Err(slot) = self.visits.binary_search_by_key(&zone, |visit| visit.zone)
                && let Some(visit) = Visit::begin(zones, zone, &track.shape, ledger.now)
            {
                self.visits.insert(slot, visit);
            }
        });
        let who = (self.id, &self.belief);
        self.visits.retain_mut(|visit| visit.follow(&zones[visit.zone], &track.shape, who, ledger));
    }

    fn step_to(&mut self, place: Place, site: &Site, time: Timestamp) {
        let lines = &site.settings.lines;
        let path = self.path.get_or_insert(Path { start: place, end: place });
        let step = Segment(std::mem::replace(&mut path.end, place), place);
        site.lines.near(step, |line| {
            if self.passages.iter().all(|passage| passage.complete || passage.line != line) {
                self.passages.extend(Passage::begin(lines, line, step, time));
            }
        });
        self.passages.retain_mut(|passage| passage.follow(&lines[passage.line], place));
    }

    fn end_path(&mut self, site: &Site) {
        let Some(Path { start, .. }) = self.path.take() else { return };
        self.passages.retain_mut(|passage| {
            passage.cut_short(&site.settings.lines[passage.line], start);
            passage.complete
        });
    }

    fn leave_zones(&mut self, cause: Departure, site: &Site, ledger: &mut Ledger) {
        for mut visit in self.visits.drain(..) {
            visit.end(&site.settings.zones[visit.zone], cause, (self.id, &self.belief), ledger);
        }
    }

    /// Counts the crossings whose class is believed, or has been awaited for `wait` seconds.
    pub fn count(&mut self, wait: f64, site: &Site, ledger: &mut Ledger) {
        if self.passages.is_empty() {
            return;
        }
        let mut surplus = self.passages.len().saturating_sub(OPEN_CROSSINGS);
        let class = &self.belief.settled;
        self.passages.retain_mut(|passage| {
            let due = *class != Class::Unknown || ledger.now.seconds_since(passage.time) >= wait;
            if due {
                passage.count(&site.settings.lines[passage.line], self.id, class, ledger);
            }
            let is_old =
                *class != Class::Unknown && ledger.now.seconds_since(passage.time) >= CORRECTABLE;
            let closed = due && passage.complete && (is_old || surplus > 0);
            surplus = surplus.saturating_sub(closed.into());
            !closed
        });
    }

    /// Forgets what an outage makes unsafe: the last place, and dwell that raised no alarm yet.
    pub fn interrupt(&mut self, site: &Site) {
        self.end_path(site);
        self.visits.retain(|visit| visit.entered);
    }

    /// Closes the visits and crossings of a track that has ended.
    pub fn finish(&mut self, site: &Site, ledger: &mut Ledger) {
        self.leave_zones(Departure::Lost, site, ledger);
        self.end_path(site);
        // No better evidence will come.
        self.belief.settled = self.belief.best_guess().clone();
        self.count(0.0, site, ledger);
    }
}
