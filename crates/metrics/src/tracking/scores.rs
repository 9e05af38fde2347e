use std::fmt;
use std::iter::Sum;
use std::ops::AddAssign;

use serde::Serialize;

use super::{Clear, Hota, HotaLevel};
use crate::Counts;

/// All the tracking scores of one sequence, or of several added together, as benchmarks combine them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TrackingScores {
    /// HOTA and its parts at each threshold.
    pub hota: Hota,
    /// MOTA, MOTP, the switches and the other CLEAR counts.
    pub clear: Clear,
    /// The identity counts, whose F1, precision and recall are IDF1, IDP and IDR.
    pub identity: Counts,
}

impl TrackingScores {
    /// The figures that benchmarks print.
    pub fn summary(&self) -> Summary {
        let Self { hota, clear, identity } = self;
        Summary {
            hota: hota.mean(HotaLevel::hota),
            det_a: hota.mean(|level| level.counts.iou()),
            det_re: hota.mean(|level| level.counts.recall()),
            det_pr: hota.mean(|level| level.counts.precision()),
            ass_a: hota.mean(HotaLevel::ass_a),
            ass_re: hota.mean(HotaLevel::ass_re),
            ass_pr: hota.mean(HotaLevel::ass_pr),
            loc_a: hota.mean(HotaLevel::loc_a),
            mota: clear.mota(),
            motp: clear.motp(),
            precision: clear.counts.precision(),
            recall: clear.counts.recall(),
            true_positives: clear.counts.true_positives,
            false_positives: clear.counts.false_positives,
            false_negatives: clear.counts.false_negatives,
            switches: clear.switches.len() as u64,
            fragments: clear.fragments,
            mostly_tracked: clear.mostly_tracked,
            partly_tracked: clear.partly_tracked,
            mostly_lost: clear.mostly_lost,
            idf1: identity.f1(),
            idp: identity.precision(),
            idr: identity.recall(),
        }
    }
}

impl AddAssign<&Self> for TrackingScores {
    fn add_assign(&mut self, other: &Self) {
        self.hota += &other.hota;
        self.clear += &other.clear;
        self.identity += other.identity;
    }
}

impl<'a> Sum<&'a Self> for TrackingScores {
    fn sum<I: Iterator<Item = &'a Self>>(sequences: I) -> Self {
        let mut total = Self::default();
        sequences.for_each(|scores| total += scores);
        total
    }
}

/// The usual figures, as fractions and counts. It displays as a row under [`Summary::HEADER`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Summary {
    /// Higher order tracking accuracy.
    pub hota: f64,
    /// HOTA's detection accuracy.
    pub det_a: f64,
    /// HOTA's detection recall.
    pub det_re: f64,
    /// HOTA's detection precision.
    pub det_pr: f64,
    /// HOTA's association accuracy.
    pub ass_a: f64,
    /// HOTA's association recall.
    pub ass_re: f64,
    /// HOTA's association precision.
    pub ass_pr: f64,
    /// HOTA's localisation accuracy.
    pub loc_a: f64,
    /// See [`Clear::mota`].
    pub mota: f64,
    /// See [`Clear::motp`].
    pub motp: f64,
    /// The share of the results that CLEAR matched.
    pub precision: f64,
    /// The share of the truth that CLEAR matched.
    pub recall: f64,
    /// CLEAR's matches.
    pub true_positives: u64,
    /// CLEAR's unmatched results.
    pub false_positives: u64,
    /// CLEAR's unmatched truth.
    pub false_negatives: u64,
    /// The number of [`Clear::switches`].
    pub switches: u64,
    /// See [`Clear::fragments`].
    pub fragments: u64,
    /// See [`Clear::mostly_tracked`].
    pub mostly_tracked: u64,
    /// See [`Clear::partly_tracked`].
    pub partly_tracked: u64,
    /// See [`Clear::mostly_lost`].
    pub mostly_lost: u64,
    /// Identity F1.
    pub idf1: f64,
    /// Identity precision.
    pub idp: f64,
    /// Identity recall.
    pub idr: f64,
}

impl Summary {
    /// The column names of the displayed row, whose scores are percentages.
    pub const HEADER: &str = "   HOTA   DetA   AssA   LocA   MOTA   MOTP   IDF1     FP     FN   IDSW   Frag     MT     ML";
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { hota, det_a, ass_a, loc_a, mota, motp, idf1, .. } = self;
        for score in [hota, det_a, ass_a, loc_a, mota, motp, idf1] {
            write!(f, " {:6.2}", 100.0 * score)?;
        }
        let faults = [self.false_positives, self.false_negatives, self.switches, self.fragments];
        (faults.iter().chain([&self.mostly_tracked, &self.mostly_lost]))
            .try_for_each(|count| write!(f, " {count:6}"))
    }
}
