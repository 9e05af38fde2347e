use std::path::Path;
use std::time::{Duration, Instant};

use perception_io::{Error, Result};
use perception_metrics::{MetricError, Side, TrackingScores, TrajectoryError};
use rayon::prelude::*;

use super::pairing::SequenceFiles;
use crate::StageTimes;

/// The scores of one class, in one sequence or in all of them.
#[derive(Clone, Debug, PartialEq)]
pub struct ClassResult {
    /// The class's name.
    pub class: String,
    /// The benchmark's own scores.
    pub scores: TrackingScores,
    /// The scores by 3D IoU, for KITTI results that have 3D boxes.
    pub scores_3d: Option<TrackingScores>,
    /// The errors of the matched centres, where both sides have positions.
    pub positions: Option<TrajectoryError>,
}

impl ClassResult {
    pub(super) fn new(class: &str, scores: TrackingScores) -> Self {
        Self { class: class.to_owned(), scores, scores_3d: None, positions: None }
    }

    fn add(&mut self, other: &Self) {
        self.scores += &other.scores;
        if let Some(scores) = &other.scores_3d {
            *self.scores_3d.get_or_insert_default() += scores;
        }
        if let Some(positions) = &other.positions {
            *self.positions.get_or_insert_default() += positions;
        }
    }
}

/// The scores of one sequence.
#[derive(Clone, Debug, PartialEq)]
pub struct SequenceResult {
    /// The name of its results file, without the extension.
    pub name: String,
    /// Each class's scores.
    pub classes: Vec<ClassResult>,
    /// The rules applied and what was left out, in words.
    pub notes: Vec<String>,
}

/// The scores of a set of results files.
#[derive(Clone, Debug)]
pub struct Evaluation {
    /// The sequences, in natural order.
    pub sequences: Vec<SequenceResult>,
    /// The time a sequence took to `read`, and then to score (`total`).
    pub times: StageTimes,
}

impl Evaluation {
    /// Each class over all the sequences, combined as the benchmarks do.
    pub fn classes(&self) -> Vec<ClassResult> {
        let mut totals: Vec<ClassResult> = Vec::new();
        for result in self.sequences.iter().flat_map(|sequence| &sequence.classes) {
            match totals.iter_mut().find(|total| total.class == result.class) {
                Some(total) => total.add(result),
                None => totals.push(result.clone()),
            }
        }
        totals
    }

    /// Reads and scores the sequences in parallel. Of several errors, the first sequence's is given.
    pub(super) fn of<Row>(
        files: &[SequenceFiles],
        read: impl Fn(&Path) -> Result<Vec<Row>> + Sync,
        score: impl Fn(&Rows<Row>, &mut Vec<String>) -> Result<Vec<ClassResult>> + Sync,
    ) -> Result<Self> {
        let one = |files: &SequenceFiles| -> Result<(SequenceResult, Duration, Duration)> {
            let start = Instant::now();
            let rows = Rows { files, truth: read(&files.truth)?, results: read(&files.results)? };
            let (reading, mut notes) = (start.elapsed(), Vec::new());
            let classes = score(&rows, &mut notes)?;
            let result = SequenceResult { name: files.name.clone(), classes, notes };
            Ok((result, reading, start.elapsed() - reading))
        };
        let mut evaluation = Self { sequences: Vec::new(), times: StageTimes::default() };
        for outcome in files.par_iter().map(one).collect::<Vec<_>>() {
            let (result, reading, scoring) = outcome?;
            evaluation.sequences.push(result);
            evaluation.times.record("read", reading);
            evaluation.times.record("total", scoring);
        }
        Ok(evaluation)
    }
}

/// One sequence's files, read.
pub(super) struct Rows<'a, Row> {
    pub files: &'a SequenceFiles,
    pub truth: Vec<Row>,
    pub results: Vec<Row>,
}

impl<Row> Rows<'_, Row> {
    /// Ties a metric's error to its file and, for a repeated id, to the line of the repeat.
    /// `place` gives a row's line, frame and id.
    pub fn locate(
        &self,
        error: MetricError,
        place: fn(&Row) -> (usize, u64, Option<u64>),
    ) -> Error {
        let MetricError::RepeatedId { side, frame, id } = error else {
            return Error::invalid(&self.files.results, error);
        };
        let (path, rows) = match side {
            Side::Truth => (&self.files.truth, &self.truth),
            Side::Results => (&self.files.results, &self.results),
        };
        match rows.iter().map(place).rfind(|row| (row.1, row.2) == (frame, Some(id))) {
            Some((line, ..)) => Error::at_line(path, line, error),
            None => Error::invalid(path, error),
        }
    }
}
