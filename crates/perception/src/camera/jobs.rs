//! Tracks stored image boxes with the help of their depths, or of the images.

use perception_core::{StereoCalibration, Track};
use perception_io::detections_csv::Row;
use perception_io::{Error, Result};
use stereo_geom::StereoRig;
use stereo_track::{Figure, FigureSettings, Placer, PlacerConfig};

use crate::detections::{DetectionFile, TrackJob, Tracked};

impl TrackJob {
    /// Filters each row's image box together with the place that its depth gives.
    pub fn run_with_depths(
        &self,
        file: &DetectionFile,
        calibration: &StereoCalibration,
        settings: &FigureSettings,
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
            Some(Row {
                image_box: Some(image_box),
                box3: place.map(|place| place.body),
                velocity: place.map(|place| place.velocity),
                depth: place.map(|place| rig.left().depth(place.body.center)),
                ..Row::default()
            })
        };
        self.run_with(file, settings.tracker()?, figure, describe, progress)
    }
}
