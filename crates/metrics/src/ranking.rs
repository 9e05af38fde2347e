//! Scores of re-identification, by the Market-1501 protocol (Zheng et al., 2015).

use crate::MetricError;
use crate::error::{check_finite, check_lengths};
use crate::ratio::{mean, ratio, share};

/// Who is in a picture, and which camera took it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Portrait {
    /// The person or object.
    pub identity: u64,
    /// With cameras, a query's own identity seen by its own camera is left out of the gallery as too easy.
    pub camera: Option<u32>,
}

impl From<u64> for Portrait {
    fn from(identity: u64) -> Self {
        Self { identity, camera: None }
    }
}

/// Gathers how well queries find their identity in a gallery.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RankingScores {
    /// For each query, the rank of its first right answer, from 1.
    first_ranks: Vec<usize>,
    precision_sum: f64,
    unanswerable: u64,
}

impl RankingScores {
    /// Adds a query, with its distance to each item of the gallery. At equal distances the wrong
    /// answers come first, so an embedding that says nothing cannot score by the gallery's order.
    pub fn push(
        &mut self,
        query: Portrait,
        gallery: &[Portrait],
        distances: &[f32],
    ) -> Result<(), MetricError> {
        check_lengths(gallery.len(), distances.len())?;
        check_finite("a distance", distances.iter().map(|&distance| distance.into()))?;
        let items = || gallery.iter().zip(distances.iter().copied());
        let is_right = |item: &Portrait| {
            item.identity == query.identity
                && (query.camera.is_none() || item.camera != query.camera)
        };
        let mut right: Vec<f32> =
            items().filter(|item| is_right(item.0)).map(|item| item.1).collect();
        if right.is_empty() {
            self.unanswerable += 1;
            return Ok(());
        }
        right.sort_unstable_by(f32::total_cmp);

        // The wrong answers are counted between the few right ones, which spares sorting the gallery.
        let mut wrong_before = vec![0; right.len() + 1];
        for (_, distance) in items().filter(|(item, _)| item.identity != query.identity) {
            wrong_before[right.partition_point(|&right| right < distance)] += 1;
        }
        let mut rank = 0;
        self.precision_sum +=
            mean((1..).zip(&wrong_before[..right.len()]).map(|(found, wrong)| {
                rank += wrong + 1;
                f64::from(found) / rank as f64
            }));
        self.first_ranks.push(wrong_before[0] + 1);
        Ok(())
    }

    /// The share of the queries with a right answer among their `k` nearest.
    pub fn rank(&self, k: usize) -> f64 {
        let found = self.first_ranks.iter().filter(|&&rank| rank <= k).count();
        share(found as u64, self.first_ranks.len() as u64)
    }

    /// The mean over the queries of the precision at each right answer: mAP.
    pub fn mean_average_precision(&self) -> f64 {
        ratio(self.precision_sum, self.first_ranks.len() as f64)
    }

    /// How many queries were left out because the gallery held no right answer.
    pub fn unanswerable(&self) -> u64 {
        self.unanswerable
    }
}
