//! One camera on PETS09 S2L1.

use std::process::Command;

use anyhow::{Context, Result, ensure};
use perception::camera::{CameraConfig, ImageBuilder, Source, StoredSightings};
use perception::detections::ScoreUnit;
use perception::metrics::{Iou, Sequence, Summary, Truth};
use perception::{Class, ImageBox, ImageSize, ImageView, Timestamp, Track};

use crate::data;

const SIZE: ImageSize = ImageSize::new(768, 576);
const RATE: f64 = 7.0;

/// The sequence, with its video unpacked: about 1 GB.
pub struct Pets {
    pixels: Vec<u8>,
    detections: StoredSightings,
    truth: Vec<perception::io::mot::Row>,
}

/// The scores of one run.
pub struct PetsScores {
    /// As the frames came.
    pub online: Summary,
    /// After repair.
    pub repaired: Summary,
}

impl Pets {
    /// Reads the sequence; `ffmpeg` unpacks the video.
    pub fn load() -> Result<Self> {
        let video = Command::new("ffmpeg")
            .args(["-loglevel", "error", "-i"])
            .arg(data("pets09/video.avi")?)
            .args(["-f", "rawvideo", "-pix_fmt", "rgb24", "-"])
            .output()
            .context("ffmpeg could not be run")?;
        ensure!(video.status.success(), "ffmpeg: {}", String::from_utf8_lossy(&video.stderr));
        Ok(Self {
            pixels: video.stdout,
            detections: StoredSightings::read(data("pets09/det.txt")?, ScoreUnit::Probability)?,
            truth: perception::io::mot::read(data("pets09/gt.txt")?)?,
        })
    }

    /// Runs a pipeline on the sequence's own detections or, if `has_detector`, on its detector's.
    /// It starts at the image of index `start`, which decides the key frames.
    pub fn run(
        &self,
        builder: ImageBuilder,
        config: CameraConfig,
        has_detector: bool,
        start: usize,
    ) -> Result<PetsScores> {
        let key_frames = config.key_frames;
        let mut pipeline = builder.config(CameraConfig { offline: true, ..config }).build()?;
        let mut online = Vec::new();
        for (index, pixels) in
            self.pixels.as_chunks().0.chunks_exact(SIZE.area()).enumerate().skip(start)
        {
            let source = match (has_detector, (index - start) % key_frames) {
                (true, _) => Source::Detector,
                (false, 0) => self.detections.source(index, SIZE, 1)?,
                (false, _) => Source::Flow,
            };
            let time = Timestamp::from_seconds(index as f64 / RATE);
            online.push(pipeline.process_from(time, ImageView::new(SIZE, pixels)?, source)?);
        }
        Ok(PetsScores {
            online: self.score(start, online)?,
            repaired: self.score(start, pipeline.finish()?)?,
        })
    }

    fn score(&self, start: usize, frames: Vec<Vec<Track<ImageBox>>>) -> Result<Summary> {
        let mut sequence = Sequence::new(Iou);
        for (frame, mut tracks) in (start as u64 + 1..).zip(frames) {
            let rows = self.truth.iter().filter(|row| row.frame == frame && row.score != 0.0);
            let truth: Vec<_> =
                rows.filter_map(|row| Some(Truth::new(row.id?, row.image_box))).collect();
            tracks.retain(|track| track.class == Class::Pedestrian);
            sequence.push(frame, &truth, &tracks)?;
        }
        Ok(sequence.score().summary())
    }
}
