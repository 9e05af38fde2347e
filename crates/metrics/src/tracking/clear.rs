//! The CLEAR MOT scores (Bernardin and Stiefelhagen, 2008), as MOTChallenge counts them.

use std::ops::AddAssign;

use serde::Serialize;

use super::matching::Matcher;
use super::table::{Link, Table};
use crate::Counts;
use crate::ratio::{ratio, share};
use crate::similarity::reaches;

/// Added to the weight of a match that goes on from the last frame, so that it beats any better fit.
/// The value is TrackEval's.
const CONTINUITY_BONUS: f64 = 1000.0;

/// A true object and the track that stood for it in one frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Match {
    /// The frame's number.
    pub frame: u64,
    /// The true object's id.
    pub truth: u64,
    /// The track's id.
    pub track: u64,
    /// How alike they were.
    pub similarity: f64,
}

/// A true object was matched with another track than the last time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Switch {
    /// The frame of the new match.
    pub frame: u64,
    /// The true object's id.
    pub truth: u64,
    /// The id of its earlier track.
    pub from: u64,
    /// The id of its new track.
    pub to: u64,
}

/// The CLEAR counts.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Clear {
    /// Matches, misses and false tracks, summed over the frames.
    pub counts: Counts,
    /// The identity switches, in order of time.
    pub switches: Vec<Switch>,
    /// How often an object was matched again after a gap.
    pub fragments: u64,
    /// Objects matched in over 80% of their frames.
    pub mostly_tracked: u64,
    /// Objects matched in 20% to 80% of their frames.
    pub partly_tracked: u64,
    /// Objects matched in under 20% of their frames.
    pub mostly_lost: u64,
    similarity: f64,
}

impl Clear {
    /// One less the misses, false tracks and switches per true object. It can be negative; with no
    /// truth it is 0.
    pub fn mota(&self) -> f64 {
        let faults = self.counts.false_positives + self.switches.len() as u64;
        ratio(self.counts.true_positives as f64 - faults as f64, self.counts.truth() as f64)
    }

    /// The matches' mean similarity: higher is better.
    pub fn motp(&self) -> f64 {
        ratio(self.similarity, self.counts.true_positives as f64)
    }
}

impl AddAssign<&Self> for Clear {
    fn add_assign(&mut self, other: &Self) {
        self.counts += other.counts;
        self.switches.extend(&other.switches);
        self.fragments += other.fragments;
        self.mostly_tracked += other.mostly_tracked;
        self.partly_tracked += other.partly_tracked;
        self.mostly_lost += other.mostly_lost;
        self.similarity += other.similarity;
    }
}

/// A true object's latest match.
#[derive(Clone, Copy)]
struct Latest {
    track: usize,
    /// The index of the frame in which the match would go on unbroken.
    next_step: usize,
}

pub(super) fn score(table: &Table, threshold: f64, mut on_match: impl FnMut(Match)) -> Clear {
    let mut clear = Clear::default();
    let mut latest: Vec<Option<Latest>> = vec![None; table.truth.ids.len()];
    let mut matched_frames = vec![0; table.truth.ids.len()];
    let mut matcher = Matcher::default();
    for (step, frame) in table.frames.iter().enumerate() {
        let (pairs, links) = table.pairs_of(frame);
        let weight = |index: usize| {
            let (Link { truth, track }, similarity) =
                (table.links[links[index]], pairs[index].weight);
            let goes_on = latest[truth].is_some_and(|it| it.track == track && it.next_step == step);
            let bonus = if goes_on { CONTINUITY_BONUS } else { 0.0 };
            reaches(similarity, threshold).then_some(similarity + bonus)
        };
        for &index in matcher.heaviest(frame.truth_count, frame.track_count, pairs, weight) {
            let (link, similarity) = (table.links[links[index]], pairs[index].weight);
            let (truth, track) = (table.truth.ids[link.truth], table.tracks.ids[link.track]);
            let now = Latest { track: link.track, next_step: step + 1 };
            if let Some(before) = latest[link.truth].replace(now) {
                clear.fragments += u64::from(before.next_step != step);
                if before.track != link.track {
                    let from = table.tracks.ids[before.track];
                    clear.switches.push(Switch { frame: frame.number, truth, from, to: track });
                }
            }
            matched_frames[link.truth] += 1;
            clear.similarity += similarity;
            on_match(Match { frame: frame.number, truth, track, similarity });
        }
    }

    clear.counts = table.counts(matched_frames.iter().sum());
    for (&matched, &life) in matched_frames.iter().zip(&table.truth.lives) {
        match share(matched, life) {
            tracked if tracked > 0.8 => clear.mostly_tracked += 1,
            tracked if tracked >= 0.2 => clear.partly_tracked += 1,
            _ => clear.mostly_lost += 1,
        }
    }
    clear
}
