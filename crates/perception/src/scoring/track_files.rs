use std::collections::BTreeSet;
use std::path::Path;

use perception_core::{Box3, Class, TrackState};
use perception_io::tracks_csv::{Row, read};
use perception_io::{Error, Result};
use perception_metrics::{FrameRows, GroundDistance, MetricError, Sequence, Truth, by_frame};

use super::evaluation::{ClassResult, Evaluation, Rows};
use super::pairing::Layout;
use super::positions::position_errors;

const LAYOUT: Layout = Layout { extension: "csv", in_sequence: &["truth.csv"], subfolders: &[] };

/// Each class costs a pass over the rows, and no label set for tracking comes near this.
const MAX_CLASSES: usize = 1000;

/// The name under which [`tracks`] scores all objects together, whatever their class.
pub const ALL_CLASSES: &str = "all";

/// Scores `tracks.csv` files on the ground plane: first [all classes](ALL_CLASSES) together, then
/// each class that either side names. Each path is a file or a folder.
///
/// Truth that is `coasting` or has a score of 0 is ignored: a track on it is neither right nor wrong.
pub fn tracks(
    truth: impl AsRef<Path>,
    results: impl AsRef<Path>,
    distance: GroundDistance,
) -> Result<Evaluation> {
    let files = LAYOUT.pair(truth.as_ref(), results.as_ref())?;
    Evaluation::of(
        &files,
        |path| read(path),
        |rows, notes| {
            notes.push(format!("matched within {} m on the ground", distance.metres(0.5)));
            let all_rows = rows.truth.iter().chain(&rows.results);
            let mut classes: BTreeSet<_> = all_rows.map(|row| &row.track.class).collect();
            classes.retain(|class| **class != Class::Unknown && class.name() != ALL_CLASSES);
            if classes.len() > MAX_CLASSES {
                let cause = format!(
                    "it and its truth name {} classes, over the limit of {MAX_CLASSES}",
                    classes.len()
                );
                return Err(Error::invalid(&rows.files.results, cause));
            }
            let classes = [None].into_iter().chain(classes.into_iter().map(Some));
            (classes.map(|class| score_class(rows, class, distance)).collect::<Result<_, _>>())
                .map_err(|error| {
                    rows.locate(error, |row| (row.line, row.frame, Some(row.track.id.0)))
                })
        },
    )
}

fn score_class(
    rows: &Rows<Row>,
    class: Option<&Class>,
    distance: GroundDistance,
) -> Result<ClassResult, MetricError> {
    let [truth, results] = [&rows.truth, &rows.results].map(|rows| {
        let of_class = rows.iter().filter(move |row| class.is_none_or(|it| row.track.class == *it));
        of_class.map(|row| (row.frame, row))
    });
    let mut sequence = Sequence::new(distance);
    for FrameRows { frame, truth, results } in by_frame(truth.clone(), results.clone()) {
        let truth: Vec<_> = (truth.iter())
            .map(|Row { track, .. }| {
                let is_hidden = track.state == TrackState::Coasting || track.score == 0.0;
                Truth::new(track.id.0, track.shape).ignored_if(is_hidden)
            })
            .collect();
        let tracks: Vec<_> = results.iter().map(|row| (row.track.id.0, row.track.shape)).collect();
        sequence.push(frame, &truth, &tracks)?;
    }
    let positions = position_errors(&sequence.matches(), truth.map(keyed), results.map(keyed))?;
    let result = ClassResult::new(class.map_or(ALL_CLASSES, Class::name), sequence.score());
    Ok(ClassResult { positions: (positions.count() > 0).then_some(positions), ..result })
}

fn keyed((frame, row): (u64, &Row)) -> ((u64, u64), Box3) {
    ((frame, row.track.id.0), row.track.shape)
}
