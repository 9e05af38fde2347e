use std::path::Path;

use perception_core::Class;
use perception_io::mot::{Row, read, read_sequence_info};
use perception_io::{Error, Result};
use perception_metrics::mot::{Edition, LAST_CLASS, Object, PEDESTRIAN, sequence};

use super::evaluation::{ClassResult, Evaluation, Rows};
use super::pairing::Layout;

const LAYOUT: Layout = Layout {
    extension: "txt",
    in_sequence: &["gt/gt.txt", "gt.txt"],
    subfolders: &["train", "gt"],
};

/// Scores pedestrians under MOTChallenge's rules, in the sequences found in `results`.
/// Each path is a file or a folder.
///
/// Unless `edition` says otherwise, truth without classes follows MOT15's rules, truth with classes
/// MOT17's, and such truth in a sequence named `MOT20-...` MOT20's.
pub fn mot(
    truth: impl AsRef<Path>,
    results: impl AsRef<Path>,
    edition: Option<Edition>,
) -> Result<Evaluation> {
    let files = LAYOUT.pair(truth.as_ref(), results.as_ref())?;
    Evaluation::of(
        &files,
        |path| read(path),
        |rows, notes| {
            let edition = edition.unwrap_or_else(|| edition_of(rows));
            notes.push(format!("{edition} rules"));
            check_frames(rows)?;
            if edition != Edition::Mot15 {
                check_classes(&rows.files.truth, &rows.truth, edition)?;
            }
            let truth = objects(&rows.files.truth, &rows.truth)?;
            let results = objects(&rows.files.results, &rows.results)?;
            let sequence = sequence(&truth, &results, edition)
                .map_err(|error| rows.locate(error, |row| (row.line, row.frame, row.id)))?;
            Ok(vec![ClassResult::new(Class::Pedestrian.name(), sequence.score())])
        },
    )
}

fn edition_of(rows: &Rows<Row>) -> Edition {
    let mut names = rows.files.truth.iter().rev().take(3).chain(rows.files.results.file_name());
    if rows.truth.iter().all(|row| row.class.is_none()) {
        Edition::Mot15
    } else if names.any(|name| name.as_encoded_bytes().starts_with(b"MOT20-")) {
        Edition::Mot20
    } else {
        Edition::Mot17
    }
}

fn objects(path: &Path, rows: &[Row]) -> Result<Vec<Object>> {
    let object = |row: &Row| {
        let no_id =
            || Error::at_line(path, row.line, "the id is negative: is this a file of detections?");
        Ok(Object {
            considered: row.score != 0.0,
            class: row.class.map_or(PEDESTRIAN, |class| class as u32),
            ..Object::new(row.frame, row.id.ok_or_else(no_id)?, row.image_box)
        })
    };
    rows.iter().map(object).collect()
}

fn check_classes(path: &Path, truth: &[Row], edition: Edition) -> Result<()> {
    const WAY_OUT: &str = "MOT15's rules (`--rules mot15`) score every row";
    let is_known = |class: u64| (1..=LAST_CLASS.into()).contains(&class);
    if let Some(row) = truth.iter().find(|row| !row.class.is_some_and(is_known)) {
        let class = row.class.map_or("missing".into(), |class| class.to_string());
        let cause = format!("the class is {class}, but {edition} has 1 to {LAST_CLASS}; {WAY_OUT}");
        return Err(Error::at_line(path, row.line, cause));
    }
    if !truth.iter().any(|row| row.class == Some(PEDESTRIAN.into())) {
        return Err(Error::invalid(path, format!("no row is a pedestrian (class 1); {WAY_OUT}")));
    }
    Ok(())
}

/// Results that count frames from 0, or belong to another sequence, would score quietly and wrongly.
fn check_frames(rows: &Rows<Row>) -> Result<()> {
    let first = u64::from(!rows.truth.iter().any(|row| row.frame == 0));
    let info = rows.files.truth.ancestors().nth(2).map(|sequence| sequence.join("seqinfo.ini"));
    let info = info.filter(|path| path.is_file()).map(read_sequence_info).transpose()?;
    let last = info.and_then(|info| info.length).unwrap_or(u64::MAX);
    let Some(row) = rows.results.iter().find(|row| !(first..=last).contains(&row.frame)) else {
        return Ok(());
    };
    let cause = match row.frame {
        0 => "frame 0, but the truth counts frames from 1".to_owned(),
        frame => format!("frame {frame}, but the sequence ends at frame {last}"),
    };
    Err(Error::at_line(&rows.files.results, row.line, cause))
}
