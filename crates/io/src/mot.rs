//! MOTChallenge's detection, truth and result files, and its `seqinfo.ini`.

use std::path::Path;

use perception_core::ImageBox;

use crate::table::{self, Rounded, Table, read_table};
use crate::{Error, Result, read_text, write_file};

/// The frame, the id and the box; the score and up to three more may follow.
pub(crate) const FIELDS: std::ops::RangeInclusive<usize> = 6..=10;

/// One object in one frame.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Row {
    /// The line it was read from, counted from 1. The writer ignores it.
    pub line: usize,
    /// The frame as the file has it. MOTChallenge counts from 1.
    pub frame: u64,
    /// The track's id; `None` where the file has a negative one.
    pub id: Option<u64>,
    /// The box, in the file's own pixel coordinates.
    pub image_box: ImageBox,
    /// The seventh field, 1 if there is none: a score on any scale or, in truth, 0 for "ignore".
    pub score: f64,
    /// The class number in the truth of MOT16 and later (rows of 8 or 9 fields); 1 is a pedestrian.
    pub class: Option<u64>,
    /// The visible share, in the same files.
    pub visibility: Option<f64>,
    /// World coordinates, in rows of 10 fields that do not end in `-1,-1,-1`.
    pub position: Option<[f64; 3]>,
}

/// Reads detections, truth or results, in the file's order.
pub fn read(path: impl AsRef<Path>) -> Result<Vec<Row>> {
    let path = path.as_ref();
    let text = read_table(path)?;
    let mut table = Table::new(path, &text);
    table.skip_titles();
    table.parse_rows(parse)
}

fn parse(row: &table::Row) -> Result<Row> {
    let found = row.len();
    if !FIELDS.contains(&found) {
        return Err(row.error(format!("{found} fields, but a MOTChallenge row has 6 to 10")));
    }
    let (frame, id) = (row.index(0, "the frame")?, row.id(1)?);
    let [left, top, width, height] = row.finite_run(2, ["left", "top", "width", "height"])?;
    let mut parsed = Row {
        line: row.line,
        frame,
        id,
        image_box: ImageBox::from_corner(left, top, width, height),
        score: if found > 6 { row.finite(6, "the score")? } else { 1.0 },
        ..Row::default()
    };
    if found == 10 {
        parsed.position = Some(row.finite_run(7, ["x", "y", "z"])?).filter(|xyz| *xyz != [-1.0; 3]);
    }
    if found == 8 || found == 9 {
        parsed.class = row.whole(7, "the class")?.try_into().ok();
    }
    if found == 9 {
        parsed.visibility = Some(row.finite(8, "the visibility")?).filter(|&share| share >= 0.0);
    }
    Ok(parsed)
}

/// Writes rows of 10 fields, or of 9 where they have a class.
pub fn write<'a>(path: impl AsRef<Path>, rows: impl IntoIterator<Item = &'a Row>) -> Result<()> {
    write_file(path.as_ref(), |file| {
        rows.into_iter().try_for_each(|row| {
            let area = row.image_box;
            write!(file, "{},{}", row.frame, row.id.map_or(-1, i128::from))?;
            for value in [area.left, area.top, area.width(), area.height()] {
                write!(file, ",{}", Rounded(value, 4))?;
            }
            write!(file, ",{}", Rounded(row.score, 8))?;
            let [x, y, z] = row.position.unwrap_or([-1.0; 3]).map(|value| Rounded(value, 4));
            match row.class {
                Some(class) => writeln!(file, ",{class},{}", row.visibility.unwrap_or(-1.0)),
                None => writeln!(file, ",{x},{y},{z}"),
            }
        })
    })
}

/// What a `seqinfo.ini` says.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SequenceInfo {
    /// `name`
    pub name: Option<String>,
    /// `frameRate`, in frames a second.
    pub rate: Option<f64>,
    /// `seqLength`, in frames.
    pub length: Option<u64>,
    /// `imWidth`, in pixels.
    pub width: Option<u64>,
    /// `imHeight`, in pixels.
    pub height: Option<u64>,
}

/// Reads a `seqinfo.ini`.
pub fn read_sequence_info(path: impl AsRef<Path>) -> Result<SequenceInfo> {
    let path = path.as_ref();
    let mut info = SequenceInfo::default();
    for (line, text) in (1..).zip(read_text(path)?.replace("\r\n", "\n").split(['\n', '\r'])) {
        let Some((key, value)) = text.split_once(['=', ':']) else { continue };
        let before_remark = value.split([';', '#']).next().unwrap_or_default();
        let (key, value) = (key.trim(), before_remark.trim().trim_matches('"'));
        let bad = |kind| Error::at_line(path, line, format!("{key} is `{value:.60}`, not {kind}"));
        let whole = || value.parse().map(Some).map_err(|_| bad("a whole number"));
        match key.to_ascii_lowercase().as_str() {
            "name" => info.name = Some(value.to_owned()),
            "framerate" => {
                let rate = value.parse().ok().filter(|rate: &f64| rate.is_finite() && *rate > 0.0);
                info.rate = Some(rate.ok_or_else(|| bad("a positive number"))?);
            }
            "seqlength" => info.length = whole()?,
            "imwidth" => info.width = whole()?,
            "imheight" => info.height = whole()?,
            _ => {}
        }
    }
    Ok(info)
}
