use perception_core::{SettingError, check_range};
use perception_nn::{Optimiser, Schedule};
use serde::{Deserialize, Serialize};

use crate::Architecture;

/// How a network is trained.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Recipe {
    /// Objects or scenes in a batch.
    pub batch: usize,
    /// Turn, mirror, lean, stretch, jitter and thin each sample at random.
    pub augment: bool,
    /// The share of each label that is spread over all classes.
    pub label_smoothing: f32,
    /// A class's loss is weighted by its frequency to the power of minus this: 0 weights all
    /// samples alike, and 1 all classes.
    pub class_balance: f32,
    /// The share of a classifier's batch that is drawn from objects it got wrong earlier in the epoch.
    pub replay: f32,
    /// The optimiser, its rate and when to stop.
    pub schedule: Schedule,
}

impl Recipe {
    /// Ours, which made the shipped weights: augmentation, label smoothing, Muon and a falling rate.
    pub fn modern(architecture: Architecture) -> Self {
        let segments = architecture.design().segments();
        Self {
            batch: match architecture {
                _ if segments => 4,
                Architecture::Classifier => 128,
                _ => 32,
            },
            augment: true,
            label_smoothing: 0.02,
            class_balance: if segments { 0.3 } else { 0.5 },
            replay: 0.35,
            schedule: Schedule {
                epochs: if segments { 12 } else { 30 },
                steps_per_epoch: 1000,
                optimiser: Optimiser::Muon,
                learning_rate: 0.004,
                warm_up_steps: 50,
                decay_share: 0.7,
                weight_decay: 0.05,
                patience: 0,
                min_gain: 0.0,
                seed: 0,
            },
        }
    }

    /// Section 4.5 of the thesis: Adam at 0.001 until ten epochs gain less than 0.01, an epoch being
    /// 40,000 objects or 8,000 scenes, and for segmenters class weights inverse to frequency.
    pub fn thesis(architecture: Architecture) -> Self {
        let segments = architecture.design().segments();
        let (batch, samples) = if segments { (4, 8_000) } else { (64, 40_000) };
        Self {
            batch,
            augment: false,
            label_smoothing: 0.0,
            class_balance: f32::from(segments),
            replay: 0.0,
            schedule: Schedule {
                epochs: 100,
                steps_per_epoch: samples / batch,
                optimiser: Optimiser::Adam,
                learning_rate: 0.001,
                warm_up_steps: 0,
                decay_share: 0.0,
                weight_decay: 0.0,
                patience: 10,
                min_gain: 0.01,
                seed: 0,
            },
        }
    }

    /// Refuses settings that training cannot work with.
    pub fn check(&self) -> Result<(), SettingError> {
        check_range("batch", self.batch, 2..=4096)?;
        check_range("label_smoothing", self.label_smoothing, 0.0..=0.5)?;
        check_range("class_balance", self.class_balance, 0.0..=1.0)?;
        check_range("replay", self.replay, 0.0..=0.9)?;
        self.schedule.check()
    }
}
