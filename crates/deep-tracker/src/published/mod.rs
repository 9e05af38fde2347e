//! The deep tracker of Bernståhle and Lind's LiDAR thesis (2022, section 4.4.3), for comparison.

mod kalman_lstm;
pub(crate) mod network;
mod tracker;
pub(crate) mod wiring;

pub use self::kalman_lstm::EveryPair;
pub use self::network::{PublishedNetwork, TooManyDetections};
pub use self::tracker::PublishedTracker;
pub use self::wiring::{MEASUREMENTS, SLOTS};
