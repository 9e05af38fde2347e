use pc_filter::Crop;
use perception_core::{Class, Classifier, Clusterer, Filter, Snapshot, Tracker};

use super::level::Level;
use super::{LidarConfig, LidarError, LidarPipeline};
use crate::StageTimes;
use crate::labelling::Labeller;
use crate::site::Watch;

/// Makes a [`LidarPipeline`]. A stage that is not given is made from the settings.
#[derive(Default)]
pub struct LidarBuilder {
    config: LidarConfig,
    filter: Option<Box<dyn Filter>>,
    clusterer: Option<Box<dyn Clusterer>>,
    tracker: Option<Box<dyn Tracker>>,
    classifier: Option<Box<dyn Classifier>>,
    snapshot: Option<Snapshot>,
}

impl LidarBuilder {
    /// Uses these settings instead of the defaults.
    pub fn config(self, config: LidarConfig) -> Self {
        Self { config, ..self }
    }

    /// Uses this filter.
    pub fn filter(self, filter: impl Filter + 'static) -> Self {
        Self { filter: Some(Box::new(filter)), ..self }
    }

    /// Uses this clusterer.
    pub fn clusterer(self, clusterer: impl Clusterer + 'static) -> Self {
        Self { clusterer: Some(Box::new(clusterer)), ..self }
    }

    /// Uses this tracker. It is given detections relative to the sensor.
    pub fn tracker(self, tracker: impl Tracker + 'static) -> Self {
        Self { tracker: Some(Box::new(tracker)), ..self }
    }

    /// Uses this classifier.
    pub fn classifier(self, classifier: impl Classifier + 'static) -> Self {
        Self { classifier: Some(Box::new(classifier)), ..self }
    }

    /// Goes on from what [`LidarPipeline::snapshot`] gave. With the same stages and settings, the output
    /// is that of a pipeline that never stopped.
    pub fn resume(self, snapshot: Snapshot) -> Self {
        Self { snapshot: Some(snapshot), ..self }
    }

    /// Checks the settings, and makes the pipeline.
    pub fn build(self) -> Result<LidarPipeline, LidarError> {
        let config = self.config;
        if self.classifier.is_none() && config.classify.weights.is_none() {
            config.events.check_classes(&Class::BUILT_IN)?;
        }
        let mut pipeline = LidarPipeline {
            level: Level::new(config.mount.map(|mount| mount.pose()).transpose()?),
            filter: self.filter.map_or_else(|| config.filter.build(), Ok)?,
            clusterer: self.clusterer.map_or_else(|| config.cluster.build(), Ok)?,
            tracker: self.tracker.map_or_else(|| config.track.build(), Ok)?,
            labeller: match self.classifier {
                Some(classifier) => Labeller::with_classifier(config.classify, classifier)?,
                None => Labeller::new(config.classify)?,
            },
            crop: Crop::new(config.crop)?,
            watch: Watch::new(config.events)?,
            frames: 0,
            times: StageTimes::default(),
        };
        if let Some(snapshot) = self.snapshot {
            pipeline.resume(&snapshot).map_err(LidarError::Resume)?;
        }
        Ok(pipeline)
    }
}
