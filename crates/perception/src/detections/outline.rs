//! The image box of a 3D track.

use perception_core::{
    Box3, Camera, Class, ImageBox, SettingError, StereoCalibration, Track, check_range,
};
use perception_io::detections_csv::Row;
use serde::{Deserialize, Serialize};

/// A detection's image box that overlaps its cuboid's projection this much is that projection.
const PROJECTION_IOU: f64 = 0.9;

/// How 3D tracks are drawn into the image.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct OutlineSettings {
    /// The weight of the detection's own image box against the track's projection.
    pub detection_weight: f64,
    /// A pedestrian's width as a share of the projected cuboid's, whose corners a body does not fill.
    pub pedestrian_width: f64,
    /// The share of an unseen track's outline that must be in the image for it to be written.
    pub min_in_view: f64,
}

impl Default for OutlineSettings {
    fn default() -> Self {
        Self { detection_weight: 0.4, pedestrian_width: 0.72, min_in_view: 0.7 }
    }
}

impl OutlineSettings {
    pub(super) fn check(&self) -> Result<(), SettingError> {
        check_range("detection_weight", self.detection_weight, 0.0..=1.0)?;
        check_range("pedestrian_width", self.pedestrian_width, 0.1..=1.0)?;
        check_range("min_in_view", self.min_in_view, 0.0..=1.0)
    }
}

pub(super) struct Outliner<'a> {
    camera: Camera,
    image: ImageBox,
    settings: &'a OutlineSettings,
}

impl<'a> Outliner<'a> {
    /// KITTI's tracking calibrations give no image size. The image is then taken to be centred on
    /// the principal point, and larger if any of `rows` reaches farther.
    pub fn new(
        calibration: &StereoCalibration,
        rows: &[Row],
        settings: &'a OutlineSettings,
    ) -> Self {
        let image = calibration.size.map(|size| size.bounds()).unwrap_or_else(|| {
            let least = ImageBox::from_corner(
                0.0,
                0.0,
                2.0 * calibration.left.m13,
                2.0 * calibration.left.m23,
            );
            rows.iter().filter_map(|row| row.image_box).fold(least, |image, seen| ImageBox {
                right: image.right.max(seen.right),
                bottom: image.bottom.max(seen.bottom),
                ..image
            })
        });
        Self { camera: calibration.left_camera(), image, settings }
    }

    /// The box to write for `track`, fed by `source`; `None` if it is unseen and leaving the image.
    pub fn outline(&self, track: &Track, source: Option<&Row>) -> Option<ImageBox> {
        let whole = self.body(&track.shape, &track.class);
        let own = whole.map(|whole| whole.intersection(&self.image)).filter(|own| own.area() > 0.0);
        let Some(source) = source else {
            let least = self.settings.min_in_view * whole?.area();
            return own.filter(|own| own.area() >= least);
        };
        let stated = source.image_box.filter(|stated| stated.area() > 0.0);
        let (Some(own), Some(shape)) = (own, source.box3) else {
            return Some(stated.unwrap_or_default());
        };
        let cuboid = self.camera.project_box(&shape).unwrap_or_default().intersection(&self.image);
        // A box that an image detector drew is better than any projection.
        if let Some(drawn) = stated.filter(|stated| stated.iou(&cuboid) < PROJECTION_IOU) {
            return Some(drawn);
        }
        let seen = self.body(&shape, &track.class).map(|seen| seen.intersection(&self.image));
        let seen = seen.filter(|seen| seen.area() > 0.0).unwrap_or(own);
        let mix = |own: f64, seen: f64| own + self.settings.detection_weight * (seen - own);
        Some(ImageBox {
            left: mix(own.left, seen.left),
            top: mix(own.top, seen.top),
            right: mix(own.right, seen.right),
            bottom: mix(own.bottom, seen.bottom),
        })
    }

    fn body(&self, shape: &Box3, class: &Class) -> Option<ImageBox> {
        let cuboid = self.camera.project_box(shape)?;
        let share = if *class == Class::Pedestrian { self.settings.pedestrian_width } else { 1.0 };
        Some(ImageBox::from_center(cuboid.center(), share * cuboid.width(), cuboid.height()))
    }
}
