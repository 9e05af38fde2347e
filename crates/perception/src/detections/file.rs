//! The three file formats, as one kind of row.

use std::path::{Path, PathBuf};

use perception_io::detections_csv::{self, Row};
use perception_io::{DetectionFormat, Error, Result, kitti, mot};

/// The scale that a file's scores are on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ScoreUnit {
    /// From 0 to 1.
    #[default]
    Probability,
    /// Log-odds: any number.
    Logit,
}

/// The detections of one sequence.
#[derive(Clone, Debug, PartialEq)]
pub struct DetectionFile {
    /// The name used in messages.
    pub path: PathBuf,
    /// The format; `None` for a file with nothing in it.
    pub format: Option<DetectionFormat>,
    /// The frames a second, where the sequence says so.
    pub rate: Option<f64>,
    /// The detections in order of frame, with probabilities for scores. Their ids are not used.
    pub rows: Vec<Row>,
}

impl DetectionFile {
    /// Reads KITTI tracking rows, MOTChallenge rows, or CSV with a header, with frames in any order.
    /// MOTChallenge's `det/det.txt` gets its rate from the `seqinfo.ini` above it.
    pub fn read(path: impl AsRef<Path>, unit: ScoreUnit) -> Result<Self> {
        let path = path.as_ref();
        let format = DetectionFormat::of(path)?;
        let mut rows: Vec<Row> = match format {
            None => Vec::new(),
            Some(DetectionFormat::Csv) => detections_csv::read(path)?,
            Some(DetectionFormat::Mot) => mot::read(path)?.into_iter().map(from_mot).collect(),
            Some(DetectionFormat::Kitti) => kitti::read(path)?
                .into_iter()
                .filter(|row| !row.is_dont_care())
                .map(from_kitti)
                .collect(),
        };
        for row in &mut rows {
            let probability = row.score.map(|score| unit.probability(score)).transpose();
            row.score = probability.map_err(|cause| Error::at_line(path, row.line, cause))?;
        }
        rows.sort_by_key(|row| row.frame);
        let info = path.with_file_name("../seqinfo.ini");
        let has_info = format == Some(DetectionFormat::Mot) && info.is_file();
        let rate = if has_info { mot::read_sequence_info(info)?.rate } else { None };
        Ok(Self { path: path.into(), format, rate, rows })
    }

    /// Writes `tracks` to `path` in this file's format.
    pub fn write_tracks(&self, path: impl AsRef<Path>, tracks: &[Row]) -> Result<()> {
        match self.format {
            Some(DetectionFormat::Csv) => detections_csv::write(path, tracks),
            Some(DetectionFormat::Mot) => {
                mot::write(path, &Vec::from_iter(tracks.iter().map(to_mot)))
            }
            Some(DetectionFormat::Kitti) | None => {
                kitti::write(path, &Vec::from_iter(tracks.iter().map(to_kitti)))
            }
        }
    }
}

impl ScoreUnit {
    fn probability(self, score: f64) -> Result<f64, String> {
        match self {
            Self::Logit => Ok(1.0 / (1.0 + (-score).exp())),
            Self::Probability if (0.0..=1.0).contains(&score) => Ok(score),
            Self::Probability => Err(format!(
                "the score {score} is not a probability from 0 to 1; for raw scores, pass `--scores logit`"
            )),
        }
    }
}

fn from_kitti(row: kitti::Row) -> Row {
    let kitti::Row { line, frame, class, image_box, box3, score, .. } = row;
    Row { line, frame, class, score, box3, image_box: Some(image_box), ..Row::default() }
}

fn to_kitti(row: &Row) -> kitti::Row {
    let Row { frame, id, score, box3, .. } = *row;
    let (class, image_box) = (row.class.clone(), row.image_box.unwrap_or_default());
    kitti::Row { frame, id, class, image_box, box3, score, ..kitti::Row::default() }
}

fn from_mot(row: mot::Row) -> Row {
    let mot::Row { line, frame, image_box, score, .. } = row;
    Row { line, frame, score: Some(score), image_box: Some(image_box), ..Row::default() }
}

fn to_mot(row: &Row) -> mot::Row {
    let (image_box, score) = (row.image_box.unwrap_or_default(), row.score.unwrap_or(1.0));
    mot::Row { frame: row.frame, id: row.id, image_box, score, ..mot::Row::default() }
}
