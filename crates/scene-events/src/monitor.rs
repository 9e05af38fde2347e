//! Tracks in, events out.

use perception_core::{
    Box3, Class, Event, EventKind, Health, LineCount, Timestamp, Track, TrackId,
};

use crate::ledger::Ledger;
use crate::site::Site;
use crate::subject::Subject;
use crate::{Error, Settings};

/// Watches the zones and lines of one site.
#[derive(Clone, Debug)]
pub struct Monitor {
    pub(crate) site: Site,
    pub(crate) ledger: Ledger,
    /// In the order of their ids.
    pub(crate) subjects: Vec<Subject>,
    /// The time and health of the last frame.
    pub(crate) last: Option<(Timestamp, Health)>,
    /// What the last `Occupancy` event of each zone said.
    pub(crate) announced: Vec<Option<usize>>,
}

/// An object that has entered a zone and not left.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Occupant<'a> {
    /// The zone's name.
    pub zone: &'a str,
    /// Who it is.
    pub id: TrackId,
    /// What it is.
    pub class: &'a Class,
    /// Seconds from its first sighting inside to its latest.
    pub dwell: f64,
}

impl Monitor {
    /// Checks the settings. Occupancy is unknown until the first frame.
    pub fn new(settings: Settings) -> Result<Self, Error> {
        let zones = settings.zones.len();
        Ok(Self {
            site: Site::new(settings)?,
            ledger: Ledger { occupants: vec![0; zones], ..Ledger::default() },
            subjects: Vec::new(),
            last: None,
            announced: vec![None; zones],
        })
    }

    /// What is watched.
    pub fn settings(&self) -> &Settings {
        &self.site.settings
    }

    /// Takes one frame's tracks, empty or not, and returns the events that they raise.
    ///
    /// Unless `health` is `Ready` the tracks are ignored: nothing enters, leaves or crosses, and
    /// occupancy is unknown. Those who had entered are then given `lost_after` to show up again.
    pub fn update(
        &mut self,
        time: Timestamp,
        health: Health,
        tracks: &[Track],
    ) -> Result<&[Event], Error> {
        if let Some((last, _)) = self.last.filter(|(last, _)| time < *last) {
            return Err(Error::TimeWentBack { time, last });
        }
        let was_ready = self.is_ready();
        self.last = Some((time, health));
        self.ledger.now = time;
        self.ledger.events.clear();
        if !(was_ready && self.is_ready()) {
            for subject in &mut self.subjects {
                subject.interrupt(&self.site);
                subject.reported = time;
            }
        }
        if self.is_ready() {
            self.observe(tracks);
            self.settle();
        }
        Ok(self.announce())
    }

    fn observe(&mut self, tracks: &[Track]) {
        let mut next = 0;
        for (index, track) in tracks.iter().enumerate() {
            // Trackers tend to report in the order of the ids.
            if self.subjects.get(next).is_none_or(|subject| subject.id != track.id) {
                if find(&self.subjects, track.id).is_none() {
                    self.admit(&tracks[index..]);
                }
                next = find(&self.subjects, track.id).expect("it has been admitted");
            }
            self.subjects[next].observe(track, &self.site, &mut self.ledger);
            next += 1;
        }
    }

    /// Takes in all the newcomers among `tracks` at once: one by one, each could move all the others.
    fn admit(&mut self, tracks: &[Track]) {
        let known = self.subjects.len();
        for track in tracks {
            if find(&self.subjects[..known], track.id).is_none() {
                self.subjects.push(Subject::new(track.id, self.ledger.now));
            }
        }
        self.subjects.sort_unstable_by_key(|subject| subject.id);
        self.subjects.dedup_by_key(|subject| subject.id);
    }

    fn settle(&mut self) {
        let Self { site, ledger, subjects, .. } = self;
        let lost_before = ledger.now.after(-site.settings.lost_after);
        subjects.retain_mut(|subject| {
            let lost = subject.reported < lost_before;
            if lost {
                subject.finish(site, ledger);
            } else {
                subject.count(site.settings.class_wait, site, ledger);
            }
            !lost
        });
    }

    fn announce(&mut self) -> &[Event] {
        let ready = self.is_ready();
        for (index, announced) in self.announced.iter_mut().enumerate() {
            let count = ready.then_some(self.ledger.occupants[index]);
            if std::mem::replace(announced, count) != count {
                let zone = self.site.settings.zones[index].name.clone();
                self.ledger.raise(EventKind::Occupancy { zone, count });
            }
        }
        &self.ledger.events
    }

    fn is_ready(&self) -> bool {
        matches!(self.last, Some((_, Health::Ready)))
    }

    /// Ends every track: visits are closed, and crossings that wait for a class are counted. Call it
    /// at the end of a recording, or when the clock or the tracker is reset. The counts are kept, and
    /// the next frame may have any time. Do not call it before a [`save`](Self::save).
    pub fn finish(&mut self) -> &[Event] {
        self.ledger.events.clear();
        for mut subject in self.subjects.drain(..) {
            subject.finish(&self.site, &mut self.ledger);
        }
        self.last = None;
        self.announce()
    }

    /// Each zone's name and the number of objects in it, which is `None` while the sensor cannot tell.
    pub fn occupancy(&self) -> impl Iterator<Item = (&str, Option<usize>)> {
        let names = self.settings().zones.iter().map(|zone| zone.name.as_str());
        names.zip(self.announced.iter().copied())
    }

    /// Who is in the zones and for how long, as last known.
    pub fn occupants(&self) -> impl Iterator<Item = Occupant<'_>> {
        self.subjects.iter().flat_map(move |subject| {
            subject.visits.iter().filter(|visit| visit.entered).map(move |visit| Occupant {
                zone: &self.settings().zones[visit.zone].name,
                id: subject.id,
                class: subject.belief.best_guess(),
                dwell: visit.dwell(),
            })
        })
    }

    /// The totals that are not zero, by line, class and direction.
    pub fn counts(&self) -> Vec<LineCount> {
        let totals = self.ledger.counts.iter().map(|((line, class, direction), &count)| {
            let line = self.settings().lines[*line].name.clone();
            LineCount { line, class: class.clone(), direction: *direction, count }
        });
        totals.collect()
    }

    /// Whether `shape` is in an exclusion zone.
    pub fn excludes(&self, shape: &Box3) -> bool {
        self.site.excludes(shape)
    }
}

fn find(subjects: &[Subject], id: TrackId) -> Option<usize> {
    subjects.binary_search_by_key(&id, |subject| subject.id).ok()
}
