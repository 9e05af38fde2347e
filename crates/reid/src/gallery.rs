//! Re-identification as the frames come.

use std::collections::HashSet;

use perception_core::{SettingError, Timestamp, TrackId, check_range};
use serde::{Deserialize, Serialize};

use crate::glimpse::{Waypoint, common_length};
use crate::looks::{LikenessScale, Looks};
use crate::{EmbeddingLength, Glimpse, MatchConfig};

/// Seconds for which a new track may still turn out to be someone known. Its first crops are often
/// of half a person.
const PROBATION: f64 = 2.0;
/// Seconds for which a person may be on their old track and a new one at once.
const OVERLAP: f64 = 0.5;
/// The crops that a person's looks are the mean of; older ones fade.
const REMEMBERED_CROPS: f32 = 20.0;
/// The crops that a track needs before its looks go stale only with time.
const FIRST_CROPS: f32 = 3.0;
/// A crop with lower log-odds than this of showing its track's person is held back.
const STRANGE: f64 = -2.0;
/// So many such crops in a row mean that the track has passed to somebody else.
const STRANGE_CROPS: f32 = 3.0;
/// The neighbours in a frame that each crop is compared with, to learn how alike strangers are.
const STRANGERS: usize = 4;

/// The settings of a [`Gallery`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct GalleryConfig {
    /// The most absent people remembered; those away longest go first. 0 turns re-identification off.
    pub capacity: usize,
    /// Seconds after which a person's looks are stale.
    pub refresh: f64,
    /// When a new track is taken for someone absent.
    pub matching: MatchConfig,
}

impl Default for GalleryConfig {
    fn default() -> Self {
        Self { capacity: 256, refresh: 0.5, matching: MatchConfig::default() }
    }
}

#[derive(Clone, Debug)]
struct Person {
    id: TrackId,
    /// `None` once their track has passed to somebody else.
    track: Option<TrackId>,
    looks: Looks,
    first: Waypoint,
    last: Waypoint,
    /// When they were last seen, or their track was last known to live.
    held: Timestamp,
    /// Where they last looked like themselves.
    confirmed: Waypoint,
    /// The crops since then, and where the first was taken.
    stranger: Option<(Looks, Waypoint)>,
}

/// Turns a tracker's ids into people's: a new track that looks like someone absent, and starts where
/// they could have walked to, gets their id.
#[derive(Clone, Debug)]
pub struct Gallery {
    config: GalleryConfig,
    people: Vec<Person>,
    scale: LikenessScale,
    embedding_length: Option<usize>,
    ids_given: u64,
}

impl Gallery {
    /// An empty gallery, if the settings are in range.
    pub fn new(config: GalleryConfig) -> Result<Self, SettingError> {
        check_range("capacity", config.capacity, 0..=100_000)?;
        check_range("refresh", config.refresh, 0.0..=3600.0)?;
        config.matching.check()?;
        let (people, scale) = Default::default();
        Ok(Self { config, people, scale, embedding_length: None, ids_given: 0 })
    }

    /// Takes the tracks that were seen in one frame, and gives the id of the person behind each.
    /// Frames come in order of time. Ids count from 1, and different tracks of a frame never share
    /// one. A track's id can change in its first two seconds, and when it has come to look like
    /// somebody else.
    pub fn identify(
        &mut self,
        time: Timestamp,
        glimpses: &[Glimpse],
    ) -> Result<Vec<TrackId>, EmbeddingLength> {
        self.embedding_length = common_length(self.embedding_length, glimpses)?;
        let mut present: Vec<usize> = glimpses.iter().map(|seen| self.admit(time, seen)).collect();
        let mut replaced = Vec::new();
        for (place, glimpse) in glimpses.iter().enumerate() {
            let Some(crop) = glimpse.direction() else { continue };
            let others = present[place..].iter().chain(&present[..place]).skip(1);
            for &other in others.take(STRANGERS) {
                self.scale.different.add(self.people[other].looks.likeness(&crop));
            }
            let index = self.learn(present[place], &crop);
            present[place] = index;
            if let Some(known) = self.recognise(index, &replaced) {
                let Person { id, looks, first, .. } = self.people[known].clone();
                let person = &mut self.people[index];
                (person.id, person.first) = (id, first);
                person.looks.add(&looks.mean, looks.count);
                replaced.push(known);
            }
        }
        let ids = present.iter().map(|&index| self.people[index].id).collect();
        self.forget(time, replaced);
        Ok(ids)
    }

    /// Says which `tracks` the tracker still has at `time`, so that their people keep their ids
    /// however long they are hidden.
    pub fn hold(&mut self, time: Timestamp, tracks: impl IntoIterator<Item = TrackId>) {
        let tracks: HashSet<_> = tracks.into_iter().map(Some).collect();
        let alive = self.people.iter_mut().filter(|person| tracks.contains(&person.track));
        alive.for_each(|person| person.held = time);
    }

    /// The id of the person on a `track` that is hidden; `None` once they have been recognised on another.
    pub fn person_on(&self, track: TrackId) -> Option<TrackId> {
        Some(self.people.iter().find(|person| person.track == Some(track))?.id)
    }

    /// Whether a crop of `track` would be worth embedding at `time`.
    pub fn is_stale(&self, track: TrackId, time: Timestamp) -> bool {
        self.people.iter().find(|person| person.track == Some(track)).is_none_or(|person| {
            person.looks.count < FIRST_CROPS
                || person.stranger.is_some()
                || time.seconds_since(person.confirmed.time) >= self.config.refresh
        })
    }

    /// The number of people remembered, present or not.
    pub fn remembered(&self) -> usize {
        self.people.len()
    }

    /// Forgets everyone. Ids go on from where they were.
    pub fn reset(&mut self) {
        self.people.clear();
        self.embedding_length = None;
    }

    /// The index of the person on this track, who is added if the track is new.
    fn admit(&mut self, time: Timestamp, glimpse: &Glimpse) -> usize {
        let (track, last) = (Some(glimpse.track), glimpse.at(time));
        if let Some(index) = self.people.iter().position(|person| person.track == track) {
            (self.people[index].last, self.people[index].held) = (last, time);
            return index;
        }
        self.add(track, Looks::default(), last.clone(), last)
    }

    fn add(
        &mut self,
        track: Option<TrackId>,
        looks: Looks,
        first: Waypoint,
        last: Waypoint,
    ) -> usize {
        self.ids_given += 1;
        let (id, held, confirmed) = (TrackId(self.ids_given), last.time, last.clone());
        self.people.push(Person { id, track, looks, first, last, held, confirmed, stranger: None });
        self.people.len() - 1
    }

    /// Takes in a crop of the person at `index`, and gives the index of whoever has their track now.
    fn learn(&mut self, index: usize, crop: &[f32]) -> usize {
        let person = &mut self.people[index];
        let likeness = person.looks.likeness(crop);
        let is_known = self.config.capacity > 0 && person.looks.count >= FIRST_CROPS;
        let is_strange = is_known && self.scale.evidence(likeness) < STRANGE;
        self.scale.same.add(likeness);
        if !is_strange {
            person.looks.count = person.looks.count.min(REMEMBERED_CROPS);
            person.looks.add(crop, 1.0);
            (person.confirmed, person.stranger) = (person.last.clone(), None);
            return index;
        }
        let stranger =
            person.stranger.get_or_insert_with(|| (Looks::default(), person.last.clone()));
        stranger.0.add(crop, 1.0);
        let Some((looks, first)) =
            person.stranger.take_if(|(looks, _)| looks.count >= STRANGE_CROPS)
        else {
            return index;
        };
        let (track, last) =
            (person.track.take(), std::mem::replace(&mut person.last, person.confirmed.clone()));
        self.add(track, looks, first, last)
    }

    /// The absent person whom a newcomer is, if one stands out.
    fn recognise(&self, newcomer: usize, taken: &[usize]) -> Option<usize> {
        let (new, matching) = (&self.people[newcomer], &self.config.matching);
        if self.config.capacity == 0 || new.last.time.seconds_since(new.first.time) > PROBATION {
            return None;
        }
        let (mut best, mut runner_up) = ((f64::NEG_INFINITY, None), f64::NEG_INFINITY);
        for (index, known) in self.people.iter().enumerate() {
            // Somebody who was in two pieces for a moment may go on as the new one.
            let has_overlapped =
                (0.0..=OVERLAP).contains(&known.last.time.seconds_since(new.first.time));
            let path = matching
                .path_evidence(&known.last, if has_overlapped { &new.last } else { &new.first });
            let Some(path) = path.filter(|_| !taken.contains(&index)) else { continue };
            let evidence = path + self.scale.evidence(known.looks.likeness(&new.looks.mean));
            runner_up = runner_up.max(evidence.min(best.0));
            if evidence > best.0 {
                best = (evidence, Some(index));
            }
        }
        best.1.filter(|_| best.0 >= matching.min_evidence.max(runner_up + matching.margin))
    }

    fn forget(&mut self, time: Timestamp, mut replaced: Vec<usize>) {
        replaced.sort_unstable();
        for index in replaced.into_iter().rev() {
            self.people.swap_remove(index);
        }
        self.people.sort_by_key(|person| std::cmp::Reverse(person.held));
        let away = |person: &Person| time.seconds_since(person.held);
        // A track that is only just hidden is likely to go on, and must then keep its id.
        let present = self.people.partition_point(|person| away(person) <= PROBATION);
        let longest = self.config.matching.max_absence + PROBATION;
        let recent = self.people.partition_point(|person| away(person) <= longest);
        self.people.truncate(recent.min(present + self.config.capacity));
    }
}
