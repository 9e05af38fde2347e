//! Detections from a file, handed out image by image.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use perception_core::{Class, Detection, ImageSize, Sighting};
use perception_io::camera::{MaskRow, is_mots, read_mots};
use perception_io::{DetectionFormat, Error, Result};

use super::Source;
use crate::detections::{DetectionFile, ScoreUnit};

/// Frames needed before the least step between them is taken for the detector's pace, not for chance.
const ENOUGH_FOR_A_PACE: usize = 8;

#[derive(Clone, Debug)]
enum Stored {
    Boxed(Box<Sighting>),
    Masked(MaskRow),
}

/// A sequence's detections in the (left) image: KITTI tracking rows, MOTChallenge rows, CSV with
/// image boxes, or MOTS masks. The first image is frame 1 of a MOTChallenge file, and frame 0 of the others.
#[derive(Clone, Debug)]
pub struct StoredSightings {
    path: PathBuf,
    frames: BTreeMap<u64, Vec<Stored>>,
    /// The number of the first image's frame.
    pub first_frame: u64,
    /// The step in frames at which the detector ran, as the file shows it.
    pace: u64,
}

impl StoredSightings {
    /// Reads a file of any of those kinds.
    pub fn read(path: impl AsRef<Path>, unit: ScoreUnit) -> Result<Self> {
        let path = path.as_ref();
        if !is_mots(path)? {
            return Self::new(&DetectionFile::read(path, unit)?);
        }
        let rows = read_mots(path)?.into_iter().map(|row| (row.frame, Stored::Masked(row)));
        Ok(Self::gather(path, 0, rows))
    }

    /// The image boxes of `file`, every row of which must have one.
    pub fn new(file: &DetectionFile) -> Result<Self> {
        let is_mot = file.format == Some(DetectionFormat::Mot);
        let rows = file.rows.iter().map(|row| {
            let area = row.image_box.filter(|area| area.width() >= 0.0 && area.height() >= 0.0);
            let area = area.ok_or_else(|| {
                Error::at_line(&file.path, row.line, "this row has no proper image box")
            })?;
            if is_mot && row.frame == 0 {
                return Err(Error::at_line(
                    &file.path,
                    row.line,
                    "MOTChallenge counts frames from 1, not 0",
                ));
            }
            let class = if is_mot { Class::Pedestrian } else { row.class.clone() };
            let detection =
                Detection::new(area).with_score(row.score.unwrap_or(1.0) as f32).with_class(class);
            Ok((row.frame, Stored::Boxed(Box::new(detection.into()))))
        });
        Ok(Self::gather(&file.path, is_mot.into(), rows.collect::<Result<Vec<_>>>()?))
    }

    fn gather(
        path: &Path,
        first_frame: u64,
        rows: impl IntoIterator<Item = (u64, Stored)>,
    ) -> Self {
        let mut frames = BTreeMap::<u64, Vec<Stored>>::new();
        rows.into_iter().for_each(|(frame, row)| frames.entry(frame).or_default().push(row));
        let steps = frames.keys().zip(frames.keys().skip(1)).map(|(from, to)| to - from);
        let pace = steps.min().filter(|_| frames.len() >= ENOUGH_FOR_A_PACE).unwrap_or(1);
        Self { path: path.into(), frames, first_frame, pace }
    }

    /// The number of frames with detections that lie past the last of this many images.
    pub fn frames_after(&self, images: usize) -> usize {
        self.frames.range(self.first_frame + images as u64..).count()
    }

    /// What the image of this index and size gets. It is a key frame if the detector ran on it, and
    /// of a file that has every frame, one in `key_frames` is used.
    pub fn source(&self, index: usize, size: ImageSize, key_frames: usize) -> Result<Source> {
        let frame = self.first_frame + index as u64;
        let listed = self.frames.get(&frame);
        let is_key = match self.frames.keys().next() {
            Some(start) if self.pace > 1 => {
                listed.is_some() || frame.abs_diff(*start).is_multiple_of(self.pace)
            }
            _ => index.is_multiple_of(key_frames),
        };
        if !is_key {
            return Ok(Source::Flow);
        }
        let sightings = listed.into_iter().flatten().filter_map(|stored| match stored {
            Stored::Boxed(sighting) => Some(Ok(Sighting::clone(sighting))),
            Stored::Masked(row) if row.size != size => {
                let cause =
                    format!("the mask is for a {} image, but the images are {size}", row.size);
                Some(Err(Error::at_line(&self.path, row.line, cause)))
            }
            Stored::Masked(row) => {
                let mask = row.mask();
                let detection = Detection::new(mask.bounds()?).with_class(row.class.clone());
                Some(Ok(Sighting { mask: Some(mask), ..detection.into() }))
            }
        });
        Ok(Source::Sightings(sightings.collect::<Result<_>>()?))
    }
}
