use std::time::Instant;

use perception_core::{ImageBox, ImageView, Shot, Sighting, Timestamp, Track};
use stereo_track::{Figure, Silhouette};

use super::following::Following;
use super::{CameraError, ImageBuilder, Source, reshaped};
use crate::StageTimes;

/// Turns one camera's images into tracks of image boxes.
pub struct ImagePipeline {
    pub(super) following: Following,
}

impl ImagePipeline {
    /// Starts with the default stages and settings. There is no default detector: give one, or pass
    /// detections to [`process_from`](Self::process_from).
    pub fn builder() -> ImageBuilder {
        ImageBuilder::new()
    }

    /// Takes the next image, and gives the confirmed tracks.
    pub fn process(
        &mut self,
        time: Timestamp,
        image: ImageView<[u8; 3]>,
    ) -> Result<Vec<Track<ImageBox>>, CameraError> {
        self.process_from(time, image, Source::Detector)
    }

    /// [`process`](Self::process), with the objects taken from `source`.
    pub fn process_from(
        &mut self,
        time: Timestamp,
        image: ImageView<[u8; 3]>,
        source: Source,
    ) -> Result<Vec<Track<ImageBox>>, CameraError> {
        let start = Instant::now();
        self.following.check(time, image.size())?;
        let mut outline = |sighting: &mut Sighting, _| {
            let area = sighting.detection.shape;
            let silhouette = sighting.mask.as_ref().and_then(|mask| Silhouette::of(mask, &area));
            Some(Figure { silhouette, ..area.into() })
        };
        let tracks =
            self.following.step(time, &Shot::new(image), image.to_gray(), source, &mut outline)?;
        self.following.times.record("total", start.elapsed());
        Ok(boxes(&tracks))
    }

    /// Every frame's tracks, smoothed, with their ids repaired and their gaps filled. Empty unless
    /// the settings say `offline`.
    pub fn finish(mut self) -> Result<Vec<Vec<Track<ImageBox>>>, CameraError> {
        Ok(self.following.finish()?.iter().map(|tracks| boxes(tracks)).collect())
    }

    /// Drops the tracks and forgets the time, as after a clock reset.
    pub fn reset(&mut self) {
        self.following.reset();
    }

    /// How long `detect`, `embed`, `flow`, `track` and `identify` have taken on the frames where they
    /// ran, and the `total` of a frame.
    pub fn times(&self) -> &StageTimes {
        &self.following.times
    }
}

fn boxes(tracks: &[Track<Figure>]) -> Vec<Track<ImageBox>> {
    tracks.iter().map(|track| reshaped(track, track.shape.image_box)).collect()
}
