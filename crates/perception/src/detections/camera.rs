//! Tracks stored image boxes with the help of their depths, or of the images.

use std::path::Path;

use perception_core::{ImageBox, SettingError, StereoCalibration, Timestamp, Track};
use perception_io::camera::{list_images, read_rgb};
use perception_io::detections_csv::Row;
use perception_io::{Error, Result};
use stereo_geom::StereoRig;
use stereo_track::{Figure, Placer, PlacerConfig};

use super::{DetectionFile, TrackJob, Tracked};
use crate::camera::{CameraConfig, CameraError, ImageBuilder, StoredSightings, TrackerChoice};

impl TrackJob {
    /// Filters each row's image box together with the place that its depth gives.
    pub(super) fn run_with_depths(
        &self,
        file: &DetectionFile,
        calibration: &StereoCalibration,
        progress: &mut dyn FnMut(usize),
    ) -> Result<Tracked> {
        let rig = StereoRig::new(calibration).map_err(|cause| Error::invalid(&file.path, cause))?;
        let placer = Placer::new(rig.clone(), PlacerConfig::default())?;
        let figure = |row: &Row| {
            let area = row.image_box?;
            let place = row.depth.map(|depth| placer.at_depth(&area, depth, &row.class));
            Some(Figure { place, ..area.into() })
        };
        let describe = |track: &Track<Figure>, _: Option<&Row>| {
            let Figure { image_box, place, .. } = track.shape;
            let place = place?;
            Some(Row {
                image_box: Some(image_box),
                box3: Some(place.body),
                velocity: Some(place.velocity),
                depth: Some(rig.left().depth(place.body.center)),
                ..Row::default()
            })
        };
        match &self.settings.camera.track {
            TrackerChoice::Kalman(own) => {
                self.run_with(file, own.tracker()?, figure, describe, progress)
            }
            TrackerChoice::Learned(_) => Err(SettingError::new(
                "track",
                "learned",
                "kalman or cascade for boxes with depths",
            )
            .into()),
            TrackerChoice::Cascade(own) => {
                self.run_with(file, own.tracker()?, figure, describe, progress)
            }
        }
    }

    /// Tracks the image boxes of `file` through the folder of `images`, which bring looks and, between
    /// key frames, optical flow. `pipeline` is given the `camera` settings, and the images are evenly
    /// spaced in time. `progress` is told how
    /// many images are done, and of how many.
    pub fn run_with_images(
        &self,
        file: &DetectionFile,
        images: &Path,
        pipeline: ImageBuilder,
        progress: &mut dyn FnMut(usize, usize),
    ) -> Result<Tracked> {
        let rate = self.rate_of(file)?;
        let (stored, paths) = (StoredSightings::new(file)?, list_images(images)?);
        if let beyond @ 1.. = stored.frames_after(paths.len()) {
            let (count, file) = (paths.len(), file.path.display());
            let cause = format!(
                "holds {count} image(s), but {file} has detections in {beyond} later frame(s)"
            );
            return Err(Error::invalid(images, cause));
        }
        let config = &self.settings.camera;
        let config = CameraConfig { offline: self.offline || config.offline, ..config.clone() };
        let mut pipeline = pipeline.config(config.clone()).build().map_err(in_file(images))?;
        let mut frames = Vec::new();
        let mut next = paths.first().map(read_rgb);
        for (index, path) in paths.iter().enumerate() {
            let Some(image) = next.transpose()? else { break };
            let source = stored.source(index, image.size(), config.key_frames)?;
            let time = Timestamp::from_seconds(index as f64 / rate);
            let tracks;
            (tracks, next) = rayon::join(
                || pipeline.process_from(time, image.view(), source),
                || paths.get(index + 1).map(read_rgb),
            );
            frames.push(tracks.map_err(in_file(path))?);
            progress(index + 1, paths.len());
        }
        let mut times = pipeline.times().clone();
        if config.offline {
            frames = times.time("refine", || pipeline.finish()).map_err(in_file(images))?;
        }
        let rows = (stored.first_frame..).zip(&frames).flat_map(|(frame, tracks)| {
            tracks.iter().map(move |track: &Track<ImageBox>| Row {
                frame,
                id: Some(track.id.0),
                class: track.class.clone(),
                score: Some(track.score.into()),
                image_box: Some(track.shape),
                ..Row::default()
            })
        });
        Ok(Tracked { rows: rows.collect(), frames: paths.len(), times })
    }
}

fn in_file(path: &Path) -> impl Fn(CameraError) -> Error {
    move |error| match error {
        CameraError::Setting(error) => error.into(),
        CameraError::Stage { stage, source } => {
            Error::invalid(path, format!("the {stage} stage failed: {source}"))
        }
        other => Error::invalid(path, other),
    }
}
