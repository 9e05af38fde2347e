//! The crate as a user sees it.

mod cpu;
#[cfg(feature = "train")]
mod fit;
mod schedule;
mod weights;

use perception_nn::{Optimiser, Schedule};

fn schedule() -> Schedule {
    Schedule {
        epochs: 6,
        steps_per_epoch: 30,
        optimiser: Optimiser::Adam,
        learning_rate: 0.02,
        warm_up_steps: 10,
        decay_share: 0.5,
        weight_decay: 0.01,
        patience: 0,
        min_gain: 0.0,
        seed: 3,
    }
}
