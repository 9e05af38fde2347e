//! Higher order tracking accuracy (Luiten et al., IJCV 2021).

use std::ops::AddAssign;

use super::matching::Matcher;
use super::table::Table;
use crate::Counts;
use crate::ratio::{mean, ratio};
use crate::similarity::reaches;

const LEVELS: usize = 19;

/// HOTA's parts at one similarity threshold. The detection parts are in [`counts`](Self::counts):
/// DetA is its IoU, DetRe its recall and DetPr its precision.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct HotaLevel {
    /// The matches that reach the threshold, and the rest.
    pub counts: Counts,
    // Sums over the matches, so that sequences add up.
    association: f64,
    association_recall: f64,
    association_precision: f64,
    similarity: f64,
}

impl HotaLevel {
    /// The geometric mean of DetA and AssA.
    pub fn hota(&self) -> f64 {
        (self.counts.iou() * self.ass_a()).sqrt()
    }

    /// Association accuracy: how well a match's true path and its track overlap, on average.
    pub fn ass_a(&self) -> f64 {
        self.per_match(self.association)
    }

    /// Association recall. It falls when an object is split over several tracks.
    pub fn ass_re(&self) -> f64 {
        self.per_match(self.association_recall)
    }

    /// Association precision. It falls when a track covers several objects.
    pub fn ass_pr(&self) -> f64 {
        self.per_match(self.association_precision)
    }

    /// Localisation accuracy: the matches' mean similarity, and 1 with no match, as in TrackEval.
    pub fn loc_a(&self) -> f64 {
        if self.counts.true_positives == 0 { 1.0 } else { self.per_match(self.similarity) }
    }

    fn per_match(&self, sum: f64) -> f64 {
        ratio(sum, self.counts.true_positives as f64)
    }
}

/// HOTA at each of its thresholds.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Hota {
    /// One for each of [`thresholds`](Self::thresholds).
    pub levels: [HotaLevel; LEVELS],
}

impl Hota {
    /// 0.05, 0.10, ..., 0.95.
    pub fn thresholds() -> [f64; LEVELS] {
        std::array::from_fn(|level| 0.05 + level as f64 * 0.05)
    }

    /// The mean of a part over the thresholds, which is the figure that benchmarks print:
    /// `hota.mean(HotaLevel::ass_a)`.
    pub fn mean(&self, part: impl Fn(&HotaLevel) -> f64) -> f64 {
        mean(self.levels.iter().map(part))
    }
}

impl AddAssign<&Self> for Hota {
    fn add_assign(&mut self, other: &Self) {
        for (level, other) in self.levels.iter_mut().zip(&other.levels) {
            level.counts += other.counts;
            level.association += other.association;
            level.association_recall += other.association_recall;
            level.association_precision += other.association_precision;
            level.similarity += other.similarity;
        }
    }
}

pub(super) fn score(table: &Table) -> Hota {
    let (alignment, thresholds) = (alignment(table), Hota::thresholds());
    let mut hota = Hota::default();
    let mut matcher = Matcher::default();
    // Each match as its link and the number of thresholds that it reaches.
    let mut matches: Vec<(usize, usize)> = Vec::new();
    for frame in &table.frames {
        let (pairs, links) = table.pairs_of(frame);
        let weight = |index: usize| Some(alignment[links[index]] * pairs[index].weight);
        for &index in matcher.heaviest(frame.truth_count, frame.track_count, pairs, weight) {
            let similarity = pairs[index].weight;
            let reached = thresholds.partition_point(|&threshold| reaches(similarity, threshold));
            hota.levels[..reached].iter_mut().for_each(|level| level.similarity += similarity);
            matches.push((links[index], reached));
        }
    }

    matches.sort_unstable();
    let mut totals = [0; LEVELS];
    for of_link in matches.chunk_by(|a, b| a.0 == b.0) {
        let (truth_life, track_life) = table.lives(&table.links[of_link[0].0]);
        for (index, level) in hota.levels.iter_mut().enumerate() {
            let count = of_link.len() - of_link.partition_point(|&(_, reached)| reached <= index);
            totals[index] += count as u64;
            let count = count as f64;
            level.association += count * count / (truth_life + track_life - count);
            level.association_recall += count * count / truth_life;
            level.association_precision += count * count / track_life;
        }
    }
    for (level, total) in hota.levels.iter_mut().zip(totals) {
        level.counts = table.counts(total);
    }
    hota
}

/// For each link, how well its two paths could overlap before any matching is done. In each frame
/// a pair counts by its share of all the similarity that its two members have.
fn alignment(table: &Table) -> Vec<f64> {
    let mut overlap = vec![0.0; table.links.len()];
    let mut sums = Vec::new();
    for frame in &table.frames {
        sums.clear();
        sums.resize(frame.truth_count + frame.track_count, 0.0);
        let (of_truth, of_track) = sums.split_at_mut(frame.truth_count);
        let (pairs, links) = table.pairs_of(frame);
        for pair in pairs {
            of_truth[pair.truth] += pair.weight;
            of_track[pair.result] += pair.weight;
        }
        for (pair, &link) in pairs.iter().zip(links) {
            let all = of_truth[pair.truth] + of_track[pair.result] - pair.weight;
            if all > f64::EPSILON {
                overlap[link] += pair.weight / all;
            }
        }
    }
    for (overlap, link) in overlap.iter_mut().zip(&table.links) {
        let (truth_life, track_life) = table.lives(link);
        *overlap /= truth_life + track_life - *overlap;
    }
    overlap
}
