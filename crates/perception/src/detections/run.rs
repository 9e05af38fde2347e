//! Any tracker over a file's frames.

use std::time::Instant;

use kalman_assoc::{Associator, Cost, MotionModel, MultiTracker, Refiner, TrackError};
use perception_core::{Detection, Track};
use perception_io::detections_csv::Row;
use perception_io::{Error, Result};

use super::frames::{Frame, Frames};
use super::{DetectionFile, TrackJob, Tracked};
use crate::StageTimes;

impl TrackJob {
    /// Runs a tracker of your own over `file`. `shape_of` picks what is tracked from a row.
    /// `describe` is given each track and the row that fed it, and gives the shape's columns of an
    /// output row, or `None` to leave it out. `progress` is told how many rows are done.
    pub fn run_with<M: MotionModel, C: Cost<M>, A: Associator>(
        &self,
        file: &DetectionFile,
        mut tracker: MultiTracker<M, C, A>,
        shape_of: impl Fn(&Row) -> Option<M::Shape>,
        mut describe: impl FnMut(&Track<M::Shape>, Option<&Row>) -> Option<Row>,
        progress: &mut dyn FnMut(usize),
    ) -> Result<Tracked> {
        let frames = Frames::new(file, self.rate_of(file)?)?;
        let mut refiner = Refiner::new(self.settings.offline.clone())?;
        let has_times = file.rows.iter().any(|row| row.time.is_some());
        let mut rows = Vec::new();
        let mut write = |frame: &Frame, tracks: Vec<Track<M::Shape>>| {
            rows.extend(tracks.iter().filter_map(|track| {
                Some(Row {
                    frame: frame.number,
                    time: has_times.then_some(frame.time),
                    id: Some(track.id.0),
                    class: track.class.clone(),
                    score: Some(track.score.into()),
                    ..describe(track, track.detection.map(|index| &frame.rows[index]))?
                })
            }));
        };

        let (mut times, mut visited, mut detections, mut done) =
            (StageTimes::default(), Vec::new(), Vec::new(), 0);
        for (index, listed) in frames.listed.iter().enumerate() {
            for frame in std::iter::once(*listed).chain(frames.empty_after(index)) {
                if frame.rows.is_empty() && tracker.histories().is_empty() {
                    break;
                }
                read_detections(file, &frame, &shape_of, &mut detections)?;
                let start = Instant::now();
                let tracks = tracker
                    .update(frame.time, &detections)
                    .map_err(|error| located(file, &frame, error))?;
                let elapsed = start.elapsed();
                ["track", "total"].into_iter().for_each(|stage| times.record(stage, elapsed));
                if self.offline {
                    refiner.record(&tracker);
                    visited.push(frame);
                } else {
                    write(&frame, tracks);
                }
            }
            done += listed.rows.len();
            progress(done);
        }
        if self.offline {
            let refined = times.time("refine", || refiner.finish(&tracker));
            visited.iter().zip(refined).for_each(|(frame, tracks)| write(frame, tracks));
        }
        Ok(Tracked { rows, frames: frames.listed.len(), times })
    }
}

fn read_detections<Shape>(
    file: &DetectionFile,
    frame: &Frame,
    shape_of: impl Fn(&Row) -> Option<Shape>,
    detections: &mut Vec<Detection<Shape>>,
) -> Result<()> {
    detections.clear();
    for row in frame.rows {
        let shape = shape_of(row).ok_or_else(|| {
            Error::at_line(
                &file.path,
                row.line,
                "this row lacks the kind of box that is being tracked",
            )
        })?;
        let score = row.score.unwrap_or(1.0) as f32;
        detections.push(Detection::new(shape).with_score(score).with_class(row.class.clone()));
    }
    Ok(())
}

fn located(file: &DetectionFile, frame: &Frame, error: TrackError) -> Error {
    match error {
        TrackError::Detection { index, fault } => {
            Error::at_line(&file.path, frame.rows[index].line, format!("the detection has {fault}"))
        }
        other => Error::invalid(&file.path, format!("frame {}: {other}", frame.number)),
    }
}
