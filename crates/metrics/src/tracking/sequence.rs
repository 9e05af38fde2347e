use perception_core::{SettingError, check_range};

use super::clear::{self, Match};
use super::matching::Matcher;
use super::table::Table;
use super::{TrackingScores, hota, identity};
use crate::similarity::{reaches, similar_pairs};
use crate::{MetricError, Role, Side, Similarity, Tracked, Truth};

/// Gathers one sequence's truth and tracks, frame by frame, and scores them.
///
/// It keeps only ids and the similarities above zero: about 30 bytes for each such pair.
#[derive(Clone, Debug)]
pub struct Sequence<S> {
    similarity: S,
    threshold: f64,
    last_frame: Option<u64>,
    table: Table,
    matcher: Matcher,
}

impl<S> Sequence<S> {
    /// An empty sequence, in which a match needs a `similarity` of 0.5.
    pub fn new(similarity: S) -> Self {
        let (table, matcher) = Default::default();
        Self { similarity, threshold: 0.5, last_frame: None, table, matcher }
    }

    /// An empty sequence with another threshold for CLEAR, IDF1 and ignored truth. HOTA has its own.
    pub fn with_threshold(similarity: S, threshold: f64) -> Result<Self, SettingError> {
        check_range("threshold", threshold, 0.001..=1.0)?;
        Ok(Self { threshold, ..Self::new(similarity) })
    }

    /// Adds a frame. Frame numbers must rise; frames with nothing in them may be left out.
    pub fn push<Shape>(
        &mut self,
        frame: u64,
        truth: &[Truth<Shape>],
        tracks: &[impl Tracked<Shape>],
    ) -> Result<(), MetricError>
    where
        S: Similarity<Shape>,
    {
        self.push_excusing(frame, truth, tracks, |_| false)
    }

    /// Like [`push`](Self::push), but a track that matches no true object is left out, instead of
    /// being a false positive, if `is_excused` accepts its index: say, in a region that nobody labelled.
    pub fn push_excusing<Shape>(
        &mut self,
        frame: u64,
        truth: &[Truth<Shape>],
        tracks: &[impl Tracked<Shape>],
        is_excused: impl Fn(usize) -> bool,
    ) -> Result<(), MetricError>
    where
        S: Similarity<Shape>,
    {
        if let Some(previous) = self.last_frame.filter(|&previous| previous >= frame) {
            return Err(MetricError::FrameOrder { frame, previous });
        }
        let scored_ids = truth.iter().map(|one| (one.role == Role::Scored).then_some(one.id));
        check_unique(Side::Truth, frame, scored_ids.clone().flatten())?;
        check_unique(Side::Results, frame, tracks.iter().map(Tracked::id))?;
        let true_shapes = truth.iter().map(|one| &one.shape);
        let pairs =
            similar_pairs(&self.similarity, true_shapes, tracks.iter().map(Tracked::shape))?;

        let mut kept: Vec<bool> = (0..tracks.len()).map(|index| !is_excused(index)).collect();
        if kept.contains(&false) || truth.iter().any(|one| one.role == Role::Ignored) {
            let threshold = self.threshold;
            let weight =
                |index: usize| Some(pairs[index].weight).filter(|&s| reaches(s, threshold));
            for &index in self.matcher.heaviest(truth.len(), tracks.len(), &pairs, weight) {
                kept[pairs[index].result] = truth[pairs[index].truth].role != Role::Ignored;
            }
        }
        let kept_ids = tracks.iter().zip(kept).map(|(track, kept)| kept.then(|| track.id()));
        self.table.push(frame, scored_ids, kept_ids, &pairs);
        self.last_frame = Some(frame);
        Ok(())
    }

    /// HOTA, CLEAR and identity scores of the frames so far.
    pub fn score(&self) -> TrackingScores {
        TrackingScores {
            hota: hota::score(&self.table),
            clear: clear::score(&self.table, self.threshold, |_| ()),
            identity: identity::score(&self.table, self.threshold),
        }
    }

    /// Which track stood for which true object in each frame, by the CLEAR rules.
    pub fn matches(&self) -> Vec<Match> {
        let mut matches = Vec::new();
        clear::score(&self.table, self.threshold, |found| matches.push(found));
        matches
    }
}

fn check_unique(side: Side, frame: u64, ids: impl Iterator<Item = u64>) -> Result<(), MetricError> {
    let mut ids: Vec<u64> = ids.collect();
    ids.sort_unstable();
    let repeated = ids.windows(2).find(|pair| pair[0] == pair[1]);
    repeated.map_or(Ok(()), |pair| Err(MetricError::RepeatedId { side, frame, id: pair[0] }))
}
