use std::path::PathBuf;

use kalman_assoc::RefineSettings;
use pc_cluster::{ObjectClusterer, ObjectConfig, RangeAwareConfig};
use reid::GalleryConfig;
use serde::{Deserialize, Serialize};
use stereo_geom::{GroundConfig, SgmConfig};
use stereo_track::{
    BoxRule, Cascade, CenterRule, CloudConfig, FigureSettings, FlowRule, KeyFrameTracker,
    Lifecycle, PlacerConfig,
};

use super::CameraError;
use crate::learned::LearnedFigureSettings;
use crate::site::Mount;

/// The settings of a [`StereoPipeline`](super::StereoPipeline) or an
/// [`ImagePipeline`](super::ImagePipeline). The defaults need no tuning.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CameraConfig {
    /// The detector runs on one frame in this many; optical flow carries the boxes through the rest.
    pub key_frames: usize,
    /// How that flow is summed up.
    pub flow: FlowRule,
    /// What follows the objects.
    pub track: TrackerChoice,
    /// What gives a returning person their old id. Repair uses its `matching` too.
    pub gallery: GalleryConfig,
    /// Whether to keep every frame's tracks for `finish` to repair. Memory then grows with the recording.
    pub offline: bool,
    /// Which tracks `finish` keeps, and the longest gap that it fills.
    pub refine: RefineSettings,
    /// Stereo only: the seconds for which a track is still reported, as coasting, while something
    /// hides the place where it should be.
    pub report_hidden: f64,
    /// Stereo only: where a fixed rig stands. With it, tracks and zones are in the site's coordinates.
    pub mount: Option<Mount>,
    /// Stereo only: the site's zones and counting lines.
    pub events: scene_events::Settings,
    /// Stereo only: the matcher. Its `min_disparity` counts from the disparity that the calibration
    /// gives to infinity, which is zero unless the principal points differ.
    pub matcher: SgmConfig,
    /// Stereo only: the search for the ground.
    pub ground: GroundConfig,
    /// Stereo only: the built-in detector.
    pub detector: CloudConfig,
    /// Stereo only: weights from `perception train classifier` for it, instead of the shipped ones.
    pub classifier: Option<PathBuf>,
    /// Stereo only: how sightings are placed in space.
    pub place: PlacerConfig,
}

/// A built-in tracker with its settings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum TrackerChoice {
    /// Kalman filters on the image box and the ground position together, the default.
    Kalman(Box<FigureSettings>),
    /// The thesis's cascade of looks, distance and overlap.
    Cascade(Cascade),
    /// The default, with places and velocities from the learned motion model.
    Learned(Box<LearnedFigureSettings>),
}

impl Default for CameraConfig {
    fn default() -> Self {
        Self {
            key_frames: 1,
            flow: FlowRule::default(),
            track: TrackerChoice::Kalman(Box::default()),
            gallery: GalleryConfig::default(),
            offline: false,
            refine: RefineSettings { max_gap: 3.0, ..RefineSettings::default() },
            report_hidden: 0.7,
            mount: None,
            events: scene_events::Settings::default(),
            matcher: SgmConfig::default(),
            ground: GroundConfig::default(),
            detector: CloudConfig::default(),
            classifier: None,
            place: PlacerConfig::default(),
        }
    }
}

impl CameraConfig {
    /// Does as Lal's stereo thesis (2023) does: every third frame is a key frame, boxes move by the
    /// mean horizontal flow and are redrawn 3:1 from the feet, a position is the mean of a mask's
    /// points and at least 2 m away, and ids are repaired only afterwards.
    pub fn thesis() -> Self {
        Self {
            key_frames: 3,
            flow: FlowRule::MeanHorizontal,
            track: TrackerChoice::Cascade(Cascade::default()),
            gallery: GalleryConfig { capacity: 0, ..GalleryConfig::default() },
            offline: true,
            report_hidden: 0.0,
            refine: RefineSettings { max_gap: 0.0, ..RefineSettings::default() },
            place: PlacerConfig {
                center: CenterRule::Mean,
                boxes: BoxRule::ThreeToOne,
                min_depth: 2.0,
            },
            ..Self::default()
        }
    }

    pub(super) fn tracker(&self) -> Result<Box<dyn KeyFrameTracker>, CameraError> {
        // Gaps are filled after the repair, which may part what lies on their two sides.
        let refine = self.offline.then(|| RefineSettings { max_gap: 0.0, ..self.refine.clone() });
        Ok(match &self.track {
            TrackerChoice::Kalman(settings) => {
                Box::new(Lifecycle::new(settings.tracker()?, refine)?)
            }
            TrackerChoice::Cascade(cascade) => Box::new(Lifecycle::new(cascade.tracker()?, None)?),
            TrackerChoice::Learned(settings) => {
                Box::new(settings.tracker(refine).map_err(CameraError::in_stage("track"))?)
            }
        })
    }
}

/// The built-in detector's clusterer. Its gaps are narrower than a LiDAR's, since a stereo cloud is dense.
pub fn stereo_clusterer() -> ObjectClusterer {
    let neighbours = RangeAwareConfig { gap: 0.18, gap_per_metre: 0.01, vertical_stretch: 2.0 };
    ObjectClusterer::new(ObjectConfig { min_points: 10, neighbours })
        .expect("the settings are valid")
}
