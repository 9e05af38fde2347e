use std::path::PathBuf;

use perception_core::{Classifier, SettingError, check_range};
use pointnet::nn::{Weights, WeightsError};
use pointnet::{PointClassifier, Segmenter};
use serde::{Deserialize, Serialize};

/// Settings of a [`Labeller`](super::Labeller).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LabellingConfig {
    /// The shipped network to use.
    pub network: Network,
    /// A weights file, of a classifier or of a segmenter, to use instead.
    pub weights: Option<PathBuf>,
    /// How answers over time become a label.
    pub rule: Rule,
    /// Seconds between looks at a track whose class is settled.
    pub recheck_every: f64,
    /// Seconds after which an answer counts for half.
    pub half_life: f64,
}

impl Default for LabellingConfig {
    fn default() -> Self {
        Self {
            network: Network::Classifier,
            weights: None,
            rule: Rule::Evidence,
            recheck_every: 1.0,
            half_life: 10.0,
        }
    }
}

/// One of the two shipped networks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Network {
    /// Looks at each object alone.
    Classifier,
    /// Labels every foreground point, and averages over each object.
    Segmenter,
}

/// How a track's answers over time become its label.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Rule {
    /// Probabilities add up, and a class takes the label when it holds over half of the sum.
    Evidence,
    /// The thesis's rule: every frame is classified, and a label needs eight of the last ten.
    Vote,
}

impl LabellingConfig {
    pub(super) fn check(&self) -> Result<(), SettingError> {
        check_range("recheck_every", self.recheck_every, 0.0..=3600.0)?;
        check_range("half_life", self.half_life, 0.1..=86_400.0)
    }

    /// The network that these settings name.
    pub fn classifier(&self) -> Result<Box<dyn Classifier>, WeightsError> {
        let Some(path) = &self.weights else {
            return Ok(match self.network {
                Network::Classifier => Box::new(PointClassifier::embedded()),
                Network::Segmenter => Box::new(Segmenter::embedded()),
            });
        };
        Weights::load(path, |weights| -> Result<Box<dyn Classifier>, _> {
            match Segmenter::new(&weights) {
                Err(WeightsError::Kind { .. }) => Ok(Box::new(PointClassifier::new(&weights)?)),
                segmenter => Ok(Box::new(segmenter?)),
            }
        })
    }
}
