//! Saving a monitor, and carrying on from there.

use std::collections::HashMap;

use perception_core::{Health, LineCount, Timestamp};
use serde::{Deserialize, Serialize};

use crate::ledger::Ledger;
use crate::subject::Subject;
use crate::{Error, Monitor};

const VERSION: u32 = 1;

/// All that a [`Monitor`] has learned, to be stored with serde.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct State {
    version: u32,
    last: Option<(Timestamp, Health)>,
    /// Each zone's name and announced occupancy; visits refer to them by position.
    zones: Vec<(String, Option<usize>)>,
    /// Passages refer to these by position.
    lines: Vec<String>,
    counts: Vec<LineCount>,
    subjects: Vec<Subject>,
}

fn positions<'a>(names: impl Iterator<Item = &'a String>) -> HashMap<&'a String, usize> {
    names.zip(0..).collect()
}

impl Monitor {
    /// The visits, crossings and counts so far.
    pub fn save(&self) -> State {
        State {
            version: VERSION,
            last: self.last,
            zones: self.occupancy().map(|(name, count)| (name.to_owned(), count)).collect(),
            lines: self.settings().lines.iter().map(|line| line.name.clone()).collect(),
            counts: self.counts(),
            subjects: self.subjects.clone(),
        }
    }

    /// Carries on from `state`, exactly as if there had been no stop. Zones and lines are matched by
    /// name, so they may have been added, moved or reordered; what was removed is forgotten.
    pub fn restore(&mut self, state: State) -> Result<(), Error> {
        let State { version, last, zones, lines, counts, mut subjects } = state;
        if version != VERSION {
            return Err(Error::StateVersion { found: version, expected: VERSION });
        }
        let is_sound = |subject: &Subject| {
            subject.visits.iter().all(|visit| visit.zone < zones.len())
                && subject.passages.iter().all(|passage| passage.line < lines.len())
        };
        if !(subjects.is_sorted_by(|a, b| a.id < b.id) && subjects.iter().all(is_sound)) {
            return Err(Error::DamagedState);
        }

        let settings = &self.site.settings;
        let zone_at = positions(settings.zones.iter().map(|zone| &zone.name));
        let line_at = positions(settings.lines.iter().map(|line| &line.name));
        let now = last.map_or(Timestamp::ZERO, |(time, _)| time);
        let mut ledger = Ledger { now, occupants: vec![0; zone_at.len()], ..Ledger::default() };
        for Subject { visits, passages, .. } in &mut subjects {
            visits.retain_mut(|v| zone_at.get(&zones[v.zone].0).map(|&at| v.zone = at).is_some());
            visits.sort_by_key(|visit| visit.zone);
            passages.retain_mut(|p| line_at.get(&lines[p.line]).map(|&at| p.line = at).is_some());
            visits.iter().for_each(|v| ledger.occupants[v.zone] += usize::from(v.entered));
        }
        ledger.counts.extend(counts.into_iter().filter_map(|total| {
            Some(((*line_at.get(&total.line)?, total.class, total.direction), total.count))
        }));
        let announced: HashMap<_, _> = zones.into_iter().collect();
        self.announced = settings
            .zones
            .iter()
            .map(|zone| announced.get(&zone.name).copied().flatten())
            .collect();
        (self.ledger, self.subjects, self.last) = (ledger, subjects, last);
        Ok(())
    }
}
