use perception_core::{SettingError, check_range};
use perception_nn::{Optimiser, Schedule};
use serde::{Deserialize, Serialize};

use crate::networks::Architecture;

/// How a triplet network is trained.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Recipe {
    /// The network.
    pub architecture: Architecture,
    /// Whether the backbone learns too, which takes a GPU. If not, its features are computed once.
    pub fine_tune: bool,
    /// People in a batch.
    pub identities: usize,
    /// Crops of each of them.
    pub crops: usize,
    /// How much nearer a person's own crops must be than anyone else's, on the unit sphere.
    pub margin: f32,
    /// The share of the backbone's features that is zeroed in each step.
    pub dropout: f32,
    /// The share of the people who are kept out of training, to choose the best epoch by.
    pub validation_share: f64,
    /// How long and how fast it learns.
    pub schedule: Schedule,
}

impl Recipe {
    /// Trains only the head, which two cores can do in minutes.
    pub fn head_only(architecture: Architecture) -> Self {
        let full = Self::fine_tuning(architecture);
        let schedule = Schedule {
            epochs: 10,
            steps_per_epoch: 150,
            learning_rate: 1e-3,
            weight_decay: 0.05,
            ..full.schedule
        };
        Self { fine_tune: false, dropout: 0.1, schedule, ..full }
    }

    /// Trains every layer, with the batches, margins, rates and lengths of the stereo thesis's 5.2.
    pub fn fine_tuning(architecture: Architecture) -> Self {
        let (identities, margin, learning_rate, epochs, steps_per_epoch) = match architecture {
            Architecture::TriNet => (18, 0.2, 3e-4, 40, 500),
            Architecture::Siamese => (8, 1.0, 1e-4, 60, 300),
        };
        let schedule = Schedule {
            epochs,
            steps_per_epoch,
            optimiser: Optimiser::Adam,
            learning_rate,
            warm_up_steps: 20,
            decay_share: 0.4,
            weight_decay: 0.0,
            patience: 0,
            min_gain: 0.0,
            seed: 0,
        };
        Self {
            architecture,
            fine_tune: true,
            identities,
            crops: 4,
            margin,
            dropout: 0.0,
            validation_share: 0.15,
            schedule,
        }
    }

    /// Refuses settings that training cannot work with.
    pub fn check(&self) -> Result<(), SettingError> {
        check_range("identities", self.identities, 2..=256)?;
        check_range("crops", self.crops, 2..=32)?;
        check_range("margin", self.margin, 0.0..=2.0)?;
        check_range("dropout", self.dropout, 0.0..=0.9)?;
        check_range("validation_share", self.validation_share, 0.0..=0.5)?;
        self.schedule.check()
    }
}
