use std::path::Path;

use perception_core::{Box3, Class};
use perception_io::kitti::{Row, read};
use perception_io::{Error, Result};
use perception_metrics::MetricError;
use perception_metrics::kitti::{CLASSES, Object, image_sequence, volume_sequence};

use super::evaluation::{ClassResult, Evaluation, Rows};
use super::pairing::Layout;
use super::positions::position_errors;

const LAYOUT: Layout =
    Layout { extension: "txt", in_sequence: &[], subfolders: &["label_02", "training/label_02"] };

/// Scores cars and pedestrians under KITTI's rules, in the sequences found in `results`.
/// Each path is a file or a folder.
pub fn kitti(truth: impl AsRef<Path>, results: impl AsRef<Path>) -> Result<Evaluation> {
    let files = LAYOUT.pair(truth.as_ref(), results.as_ref())?;
    let mut evaluation = Evaluation::of(&files, |path| read(path), score)?;
    // A sequence in which nothing was found counts against the 3D score, if there is one at all.
    let mut classes: Vec<_> =
        evaluation.sequences.iter_mut().flat_map(|it| &mut it.classes).collect();
    let found_in_3d =
        |it: &ClassResult| it.scores_3d.as_ref().is_some_and(|it| it.identity.results() > 0);
    if !classes.iter().any(|class| found_in_3d(class)) {
        classes.iter_mut().for_each(|class| class.scores_3d = None);
    }
    Ok(evaluation)
}

/// A row as the metrics take it.
pub fn kitti_object(row: &Row) -> Object {
    Object {
        frame: row.frame,
        id: row.id,
        class: row.class.clone(),
        truncation: row.truncated.unwrap_or(0.0) as i32,
        occlusion: row.occluded.unwrap_or(0.0) as i32,
        image_box: row.image_box,
        box3: row.box3,
    }
}

fn score(rows: &Rows<Row>, notes: &mut Vec<String>) -> Result<Vec<ClassResult>> {
    let nameless =
        rows.results.iter().filter(|row| row.id.is_none() && !row.is_dont_care()).count();
    if nameless > 0 {
        if rows.results.iter().all(|row| row.id.is_none()) {
            return Err(Error::invalid(
                &rows.files.results,
                "no row has an id: these are detections, not tracks",
            ));
        }
        notes.push(format!("{nameless} results with a negative id were left out"));
    }
    let [truth, results] =
        [&rows.truth, &rows.results].map(|rows| rows.iter().map(kitti_object).collect::<Vec<_>>());
    (CLASSES.iter().map(|class| score_class(&truth, &results, class)))
        .collect::<Result<_, _>>()
        .map_err(|error| rows.locate(error, |row| (row.line, row.frame, row.id)))
}

fn score_class(
    truth: &[Object],
    results: &[Object],
    class: &Class,
) -> Result<ClassResult, MetricError> {
    let sequence = image_sequence(truth, results, class)?;
    let mut result = ClassResult::new(class.name(), sequence.score());
    let has_boxes = boxes(results, class).any(|(_, shape)| shape.size.product() > 0.0);
    let volumes = volume_sequence(truth, if has_boxes { results } else { &[] }, class)?;
    result.scores_3d = Some(volumes.score());
    let errors = position_errors(&sequence.matches(), boxes(truth, class), boxes(results, class))?;
    result.positions = (errors.count() > 0).then_some(errors);
    Ok(result)
}

fn boxes(rows: &[Object], class: &Class) -> impl Iterator<Item = ((u64, u64), Box3)> {
    let of_class = rows.iter().filter(move |row| row.class == *class);
    of_class.filter_map(|row| Some(((row.frame, row.id?), row.box3?)))
}
