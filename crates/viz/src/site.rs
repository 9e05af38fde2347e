//! Zones, lines and the sensor's health, and what the events say of them over time.

use std::collections::{BTreeMap, VecDeque};

use perception_core::nalgebra::Vector2;
use perception_core::{Class, CountingLine, Direction, EventKind, Exclusion, Health, Zone};
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::Replay;
use crate::palette::{ALERT, Colour, EXCLUSION, LINE, UNWATCHED, ZONE};

/// Older events are no longer listed, but the totals still include them.
const MAX_ENTRIES: usize = 10_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Kind {
    Zone,
    Line,
    Exclusion,
    Sensor,
}

/// What is written beside a mark, and in what colour.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Status {
    pub label: String,
    details: Vec<String>,
    pub colour: Colour,
}

impl Status {
    fn new(label: impl Into<String>, colour: Colour) -> Self {
        Self { label: label.into(), details: Vec::new(), colour }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Mark {
    pub kind: Kind,
    pub name: String,
    /// In the source's coordinates.
    pub corners: Vec<[f64; 2]>,
    /// As of the oldest entry.
    pub first: Status,
    pub last: Status,
    pub entered: u64,
    counts: BTreeMap<(Direction, Class), u64>,
}

impl Mark {
    pub fn outline(&self, anchor: Vector2<f64>) -> impl Iterator<Item = Vector2<f64>> + Clone {
        self.corners.iter().map(move |corner| Vector2::from(*corner) - anchor)
    }

    fn totals(&self) -> Status {
        let total = |way| self.counts.iter().filter(|(key, _)| key.0 == way).map(|(_, n)| n).sum();
        let [left, right]: [u64; 2] = [Direction::Left, Direction::Right].map(total);
        let counts = self.counts.iter().filter(|(_, count)| **count > 0);
        Status {
            details: counts.map(|((way, class), n)| format!("{class}, {way}: {n}")).collect(),
            ..Status::new(format!("{}: {left} left, {right} right", self.name), LINE)
        }
    }
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Entry {
    seconds: f64,
    /// `None` for what only changes a label.
    text: Option<String>,
    /// A mark's position, and its status from now on.
    change: Option<(usize, Status)>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Site {
    pub marks: Vec<Mark>,
    positions: FxHashMap<(Kind, String), usize>,
    pub entries: VecDeque<Entry>,
}

impl Replay {
    /// Draws these zones, lines and exclusions, which are in the tracks' coordinates. Call it before
    /// the first frame: occupancy and counts follow from the events pushed after it.
    pub fn set_site(&mut self, zones: &[Zone], lines: &[CountingLine], exclusions: &[Exclusion]) {
        let mut site = Site::default();
        for area in exclusions {
            site.add(Kind::Exclusion, &area.name, area.polygon.clone(), EXCLUSION);
        }
        for zone in zones {
            site.add(Kind::Zone, &zone.name, zone.polygon.clone(), UNWATCHED);
        }
        for line in lines {
            site.add(Kind::Line, &line.name, vec![line.from, line.to], LINE);
        }
        self.site = site;
    }
}

impl Site {
    fn add(&mut self, kind: Kind, name: &str, corners: Vec<[f64; 2]>, colour: Colour) -> usize {
        let (name, first) = (name.to_owned(), Status::new(name, colour));
        self.positions.insert((kind, name.clone()), self.marks.len());
        let (last, counts) = (first.clone(), BTreeMap::new());
        self.marks.push(Mark { kind, name, corners, first, last, entered: 0, counts });
        self.marks.len() - 1
    }

    fn find(&self, kind: Kind, name: &str) -> Option<usize> {
        self.positions.get(&(kind, name.to_owned())).copied()
    }

    pub fn push(&mut self, seconds: f64, event: &EventKind) {
        let change = self.change(event);
        if let Some((mark, status)) = &change {
            self.marks[*mark].last = status.clone();
        }
        let text = (!matches!(event, EventKind::Occupancy { .. })).then(|| event.to_string());
        self.entries.push_back(Entry { seconds, text, change });
        if self.entries.len() > MAX_ENTRIES
            && let Some(Entry { change: Some((mark, status)), .. }) = self.entries.pop_front()
        {
            self.marks[mark].first = status;
        }
    }

    fn change(&mut self, event: &EventKind) -> Option<(usize, Status)> {
        match event {
            EventKind::Enter { zone, .. } => {
                let mark = self.find(Kind::Zone, zone)?;
                self.marks[mark].entered += 1;
                None
            }
            EventKind::Occupancy { zone, count } => {
                let status = match count {
                    None => Status::new(format!("{zone}: not watched"), UNWATCHED),
                    Some(0) => Status::new(format!("{zone}: 0"), ZONE),
                    Some(count) => Status::new(format!("{zone}: {count}"), ALERT),
                };
                Some((self.find(Kind::Zone, zone)?, status))
            }
            EventKind::Cross(crossing) | EventKind::Retract(crossing) => {
                let mark = self.find(Kind::Line, &crossing.line)?;
                let key = (crossing.direction, crossing.class.clone());
                let count = self.marks[mark].counts.entry(key).or_default();
                let change = if matches!(event, EventKind::Cross(_)) { 1 } else { -1 };
                *count = count.saturating_add_signed(change);
                Some((mark, self.marks[mark].totals()))
            }
            EventKind::Health { state } => {
                let known = self.find(Kind::Sensor, "sensor");
                let mark = known
                    .unwrap_or_else(|| self.add(Kind::Sensor, "sensor", Vec::new(), UNWATCHED));
                let colour = if *state == Health::Ready { ZONE } else { ALERT };
                Some((mark, Status::new(format!("sensor: {state}"), colour)))
            }
            _ => None,
        }
    }
}
