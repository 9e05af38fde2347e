use std::ops::AddAssign;

use crate::ratio::share;

/// What was found, missed and made up. Each ratio is 0 where there was nothing to count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    /// Results that match the truth.
    pub true_positives: u64,
    /// Results that match nothing.
    pub false_positives: u64,
    /// True objects that nothing matches.
    pub false_negatives: u64,
}

impl Counts {
    pub(crate) fn new(matches: u64, truth: u64, results: u64) -> Self {
        Self {
            true_positives: matches,
            false_positives: results - matches,
            false_negatives: truth - matches,
        }
    }

    /// How many true objects there were.
    pub fn truth(&self) -> u64 {
        self.true_positives + self.false_negatives
    }

    /// How many results there were.
    pub fn results(&self) -> u64 {
        self.true_positives + self.false_positives
    }

    /// The share of the results that are right.
    pub fn precision(&self) -> f64 {
        share(self.true_positives, self.results())
    }

    /// The share of the truth that was found.
    pub fn recall(&self) -> f64 {
        share(self.true_positives, self.truth())
    }

    /// The harmonic mean of precision and recall.
    pub fn f1(&self) -> f64 {
        share(2 * self.true_positives, self.truth() + self.results())
    }

    /// Intersection over union of the truth and the results (the Jaccard index).
    pub fn iou(&self) -> f64 {
        share(self.true_positives, self.truth() + self.false_positives)
    }
}

impl AddAssign for Counts {
    fn add_assign(&mut self, other: Self) {
        self.true_positives += other.true_positives;
        self.false_positives += other.false_positives;
        self.false_negatives += other.false_negatives;
    }
}
