use perception_core::{
    Classifier, Clusterer, Detector, Embedder, Pose, StereoCalibration, StereoMatcher, check_range,
};
use pointnet::PointClassifier;
use pointnet::nn::Weights;
use reid::{ColourStripes, Gallery, Repair};
use stereo_geom::{GroundEstimator, SemiGlobalMatcher, SgmConfig, StereoRig};
use stereo_track::{Carrier, CloudDetector, KeyFrameTracker, Placer};

use super::config::stereo_clusterer;
use super::following::Following;
use super::hindsight::Hindsight;
use super::{CameraConfig, CameraError, ImagePipeline, StereoPipeline, TrackerChoice};
use crate::StageTimes;
use crate::site::Watch;

/// Trained on rendered stereo clouds, with each point's height above the ground as its feature.
const STEREO_CLASSIFIER: &[u8] = include_bytes!("../../weights/stereo-classifier.safetensors");

/// Makes an [`ImagePipeline`].
pub type ImageBuilder = CameraBuilder<()>;
/// Makes a [`StereoPipeline`].
pub type StereoBuilder = CameraBuilder<StereoStages>;

/// Makes a camera's pipeline. A stage that is not given is made from the settings.
pub struct CameraBuilder<Rig> {
    config: CameraConfig,
    detector: Option<Box<dyn Detector>>,
    embedder: Option<Box<dyn Embedder>>,
    tracker: Option<Box<dyn KeyFrameTracker>>,
    rig: Rig,
}

/// What only a [`StereoBuilder`] has.
pub struct StereoStages {
    calibration: StereoCalibration,
    matcher: Option<Box<dyn StereoMatcher>>,
    clusterer: Option<Box<dyn Clusterer>>,
    classifier: Option<Box<dyn Classifier>>,
}

impl<Rig> CameraBuilder<Rig> {
    fn with_rig(rig: Rig) -> Self {
        Self { config: CameraConfig::default(), detector: None, embedder: None, tracker: None, rig }
    }

    /// Uses these settings instead of the defaults.
    pub fn config(self, config: CameraConfig) -> Self {
        Self { config, ..self }
    }

    /// Uses this detector.
    pub fn detector(self, detector: impl Detector + 'static) -> Self {
        self.boxed_detector(Box::new(detector))
    }

    /// Uses a detector from `models::detector`.
    pub fn boxed_detector(self, detector: Box<dyn Detector>) -> Self {
        Self { detector: Some(detector), ..self }
    }

    /// Uses this embedder instead of [`ColourStripes`].
    pub fn embedder(self, embedder: impl Embedder + 'static) -> Self {
        self.boxed_embedder(Box::new(embedder))
    }

    /// Uses an embedder from `models::embedder`.
    pub fn boxed_embedder(self, embedder: Box<dyn Embedder>) -> Self {
        Self { embedder: Some(embedder), ..self }
    }

    /// Uses this tracker. [`Lifecycle`](stereo_track::Lifecycle) makes one of any motion model and cost.
    pub fn tracker(self, tracker: impl KeyFrameTracker + 'static) -> Self {
        Self { tracker: Some(Box::new(tracker)), ..self }
    }

    fn into_parts(self) -> Result<(Following, CameraConfig, Rig), CameraError> {
        let Self { config, detector, embedder, tracker, rig } = self;
        check_range("key_frames", config.key_frames, 1..=1000)?;
        check_range("max_gap", config.refine.max_gap, 0.0..=1e6)?;
        let repair = Repair::new(config.gallery.matching)?;
        let following = Following {
            detector,
            embedder: embedder.unwrap_or_else(|| Box::new(ColourStripes)),
            tracker: tracker.map_or_else(|| config.tracker(), Ok)?,
            carrier: Carrier::new(config.flow)?,
            gallery: Gallery::new(config.gallery)?,
            hindsight: config.offline.then(|| Hindsight::new(repair, config.refine.max_gap)),
            key_frames: config.key_frames,
            until_key: 0,
            latest: None,
            times: StageTimes::default(),
        };
        Ok((following, config, rig))
    }
}

impl ImageBuilder {
    pub(super) fn new() -> Self {
        Self::with_rig(())
    }

    /// Checks the settings, and makes the pipeline.
    pub fn build(self) -> Result<ImagePipeline, CameraError> {
        Ok(ImagePipeline { following: self.into_parts()?.0 })
    }
}

impl StereoBuilder {
    pub(super) fn new(calibration: StereoCalibration) -> Self {
        Self::with_rig(StereoStages {
            calibration,
            matcher: None,
            clusterer: None,
            classifier: None,
        })
    }

    /// Uses this matcher.
    pub fn matcher(mut self, matcher: impl StereoMatcher + 'static) -> Self {
        self.rig.matcher = Some(Box::new(matcher));
        self
    }

    /// Uses this clusterer in the built-in detector.
    pub fn clusterer(mut self, clusterer: impl Clusterer + 'static) -> Self {
        self.rig.clusterer = Some(Box::new(clusterer));
        self
    }

    /// Uses this classifier in the built-in detector.
    pub fn classifier(mut self, classifier: impl Classifier + 'static) -> Self {
        self.rig.classifier = Some(Box::new(classifier));
        self
    }

    /// Checks the settings and the calibration, and makes the pipeline.
    pub fn build(mut self) -> Result<StereoPipeline, CameraError> {
        check_range("report_hidden", self.config.report_hidden, 0.0..=3600.0)?;
        let figures = match &mut self.config.track {
            TrackerChoice::Kalman(settings) => Some(&mut **settings),
            TrackerChoice::Learned(settings) => Some(&mut settings.figures),
            TrackerChoice::Cascade(_) => None,
        };
        if let Some(settings) = figures {
            settings.report_coasting = settings.report_coasting.max(self.config.report_hidden);
        }
        let (mut following, config, stages) = self.into_parts()?;
        let StereoStages { calibration, matcher, clusterer, classifier } = stages;
        let rig = StereoRig::new(&calibration)?;
        if following.detector.is_none() {
            let clusterer = clusterer.unwrap_or_else(|| Box::new(stereo_clusterer()));
            let classifier = match (classifier, &config.classifier) {
                (Some(classifier), _) => classifier,
                (None, Some(weights)) => Box::new(PointClassifier::load(weights)?),
                (None, None) => {
                    Box::new(PointClassifier::new(&Weights::from_bytes(STEREO_CLASSIFIER)?)?)
                }
            };
            let detector = CloudDetector::new(config.detector, clusterer, classifier)?;
            following.detector = Some(Box::new(detector));
        }
        Ok(StereoPipeline {
            matcher: match matcher {
                Some(matcher) => matcher,
                None => {
                    let infinity = rig.disparity(f64::INFINITY).round() as i32;
                    let min_disparity = config.matcher.min_disparity.saturating_add(infinity);
                    Box::new(SemiGlobalMatcher::new(SgmConfig { min_disparity, ..config.matcher })?)
                }
            },
            ground: GroundEstimator::new(rig.clone(), config.ground)?,
            placer: Placer::new(rig.clone(), config.place)?,
            mount: config.mount.map_or(Ok(Pose::identity()), |mount| mount.pose())?,
            watch: Watch::new(config.events)?,
            rectifier: None,
            disparity: Default::default(),
            views: config.offline.then(Vec::new),
            following,
            calibration,
            rig,
        })
    }
}
