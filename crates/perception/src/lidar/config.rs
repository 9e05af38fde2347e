use deep_tracker::LearnedSettings;
use kalman_assoc::{OutlineSettings, OutlineTracker};
use pc_cluster::{Dbscan, DbscanConfig, ObjectClusterer, ObjectConfig};
use pc_filter::{
    AdaptiveBackground, BackgroundConfig, CropConfig, GroundConfig, GroundFilter,
    MaxDistanceConfig, MaxDistanceFilter,
};
use perception_core::{Clusterer, Filter, SettingError, Tracker};
use serde::{Deserialize, Serialize};

use super::LidarError;
use crate::labelling::LabellingConfig;
use crate::site::Mount;

/// The settings of a [`LidarPipeline`](super::LidarPipeline). The defaults need no tuning.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LidarConfig {
    /// Where the sensor is fixed. With it, tracks and zones are in the site's coordinates.
    pub mount: Option<Mount>,
    /// What tells objects from the scene.
    pub filter: FilterChoice,
    /// Where objects are looked for, around the sensor and with z up.
    pub crop: CropConfig,
    /// What groups points into objects.
    pub cluster: ClustererChoice,
    /// What follows them.
    pub track: TrackerChoice,
    /// What gives them their class.
    pub classify: LabellingConfig,
    /// Zones and counting lines.
    pub events: scene_events::Settings,
}

/// A built-in filter with its settings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum FilterChoice {
    /// [`AdaptiveBackground`], the default.
    Adaptive(BackgroundConfig),
    /// The thesis's [`MaxDistanceFilter`].
    MaxDistance(MaxDistanceConfig),
    /// [`GroundFilter`], which keeps everything but the ground.
    Ground(GroundConfig),
}

/// A built-in clusterer with its settings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ClustererChoice {
    /// [`ObjectClusterer`], the default.
    Objects(ObjectConfig),
    /// Exact [`Dbscan`], as in the thesis.
    Dbscan(DbscanConfig),
}

/// A built-in tracker with its settings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum TrackerChoice {
    /// The Kalman tracker for partly seen objects, the default.
    Kalman(OutlineSettings),
    /// The learned tracker, which takes each box for the whole of its object.
    Learned(Box<LearnedSettings>),
}

impl Default for FilterChoice {
    fn default() -> Self {
        Self::Adaptive(BackgroundConfig::default())
    }
}

impl Default for ClustererChoice {
    fn default() -> Self {
        Self::Objects(ObjectConfig::default())
    }
}

impl Default for TrackerChoice {
    fn default() -> Self {
        Self::Kalman(OutlineSettings::default())
    }
}

impl FilterChoice {
    pub(super) fn build(&self) -> Result<Box<dyn Filter>, SettingError> {
        Ok(match *self {
            Self::Adaptive(config) => Box::new(AdaptiveBackground::new(config)?),
            Self::MaxDistance(config) => Box::new(MaxDistanceFilter::new(config)?),
            Self::Ground(config) => Box::new(GroundFilter::new(config)?),
        })
    }
}

impl ClustererChoice {
    pub(super) fn build(&self) -> Result<Box<dyn Clusterer>, SettingError> {
        Ok(match *self {
            Self::Objects(config) => Box::new(ObjectClusterer::new(config)?),
            Self::Dbscan(config) => Box::new(Dbscan::new(config)?),
        })
    }
}

impl TrackerChoice {
    pub(super) fn build(&self) -> Result<Box<dyn Tracker>, LidarError> {
        Ok(match self {
            Self::Kalman(settings) => Box::new(OutlineTracker::new(*settings)?),
            Self::Learned(settings) => Box::new(settings.tracker()?),
        })
    }
}
