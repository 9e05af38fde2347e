//! Identity scores (Ristani et al., 2016): each true object gets one track for its whole life.

use super::matching::Matcher;
use super::table::Table;
use crate::Counts;
use crate::similarity::Pair;

pub(super) fn score(table: &Table, threshold: f64) -> Counts {
    let mut shared_frames: Vec<Pair> = (table.links.iter())
        .map(|link| Pair { truth: link.truth, result: link.track, weight: 0.0 })
        .collect();
    for (pair, &link) in table.pairs.iter().zip(&table.pair_links) {
        // Here alone TrackEval allows no epsilon.
        if pair.weight >= threshold {
            shared_frames[link].weight += 1.0;
        }
    }
    let weight = |index: usize| Some(shared_frames[index].weight);
    let (objects, tracks) = (table.truth.ids.len(), table.tracks.ids.len());
    let mut matcher = Matcher::default();
    let chosen = matcher.heaviest(objects, tracks, &shared_frames, weight);
    table.counts(chosen.iter().map(|&index| shared_frames[index].weight as u64).sum())
}
