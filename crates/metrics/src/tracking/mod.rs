//! Tracking scores. They see only ids and similarities.

mod clear;
mod hota;
mod identity;
mod matching;
mod scores;
mod sequence;
mod table;

pub use clear::{Clear, Match, Switch};
pub use hota::{Hota, HotaLevel};
pub use scores::{Summary, TrackingScores};
pub use sequence::Sequence;
