//! A sequence as the metrics see it: who was present in each frame, and who was like whom.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::Counts;
use crate::similarity::Pair;

/// The ids of one side, numbered from 0 as they first appear.
#[derive(Clone, Debug, Default)]
pub(super) struct Roster {
    numbers: FxHashMap<u64, usize>,
    pub ids: Vec<u64>,
    /// In how many frames each was present.
    pub lives: Vec<u64>,
}

impl Roster {
    /// Counts one appearance of `id`, and returns its number.
    pub fn enter(&mut self, id: u64) -> usize {
        let number = *self.numbers.entry(id).or_insert(self.ids.len());
        if number == self.ids.len() {
            self.ids.push(id);
            self.lives.push(0);
        }
        self.lives[number] += 1;
        number
    }
}

/// A true object and a track, by roster number, that were alike in some frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Link {
    pub truth: usize,
    pub track: usize,
}

/// A frame with both truth and tracks. The others leave nothing but their part of the lives, which
/// is why they do not interrupt a match.
#[derive(Clone, Debug)]
pub(super) struct Frame {
    pub number: u64,
    pub truth_count: usize,
    pub track_count: usize,
    /// Its part of [`Table::pairs`] and [`Table::pair_links`].
    pub pairs: Range<usize>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Table {
    pub truth: Roster,
    pub tracks: Roster,
    pub frames: Vec<Frame>,
    /// Indices within a frame, weighted by similarity.
    pub pairs: Vec<Pair>,
    /// For each pair, its index in `links`.
    pub pair_links: Vec<usize>,
    pub links: Vec<Link>,
    link_indices: FxHashMap<Link, usize>,
}

impl Table {
    /// Adds a frame. Objects that take no part are `None`, and their pairs are dropped.
    pub fn push(
        &mut self,
        number: u64,
        truth: impl Iterator<Item = Option<u64>>,
        tracks: impl Iterator<Item = Option<u64>>,
        pairs: &[Pair],
    ) {
        let truth: Vec<_> = truth.map(|id| Some(self.truth.enter(id?))).collect();
        let tracks: Vec<_> = tracks.map(|id| Some(self.tracks.enter(id?))).collect();
        if truth.iter().all(Option::is_none) || tracks.iter().all(Option::is_none) {
            return;
        }
        let start = self.pairs.len();
        for pair in pairs {
            let (Some(truth), Some(track)) = (truth[pair.truth], tracks[pair.result]) else {
                continue;
            };
            let link = Link { truth, track };
            let index = *self.link_indices.entry(link).or_insert(self.links.len());
            if index == self.links.len() {
                self.links.push(link);
            }
            self.pairs.push(*pair);
            self.pair_links.push(index);
        }
        let (truth_count, track_count) = (truth.len(), tracks.len());
        self.frames.push(Frame {
            number,
            truth_count,
            track_count,
            pairs: start..self.pairs.len(),
        });
    }

    /// A frame's pairs, and the index of each one's link.
    pub fn pairs_of(&self, frame: &Frame) -> (&[Pair], &[usize]) {
        (&self.pairs[frame.pairs.clone()], &self.pair_links[frame.pairs.clone()])
    }

    /// The lives of a link's true object and of its track.
    pub fn lives(&self, link: &Link) -> (f64, f64) {
        (self.truth.lives[link.truth] as f64, self.tracks.lives[link.track] as f64)
    }

    /// The counts, given the number of matches.
    pub fn counts(&self, matches: u64) -> Counts {
        Counts::new(matches, self.truth.lives.iter().sum(), self.tracks.lives.iter().sum())
    }
}
