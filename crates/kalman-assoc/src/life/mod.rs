//! When a track is confirmed, reported and ended.

mod history;
mod rule;
mod score_scale;

pub use history::History;
pub(crate) use rule::SLACK;
pub use rule::{Existence, LifeSettings};
pub use score_scale::Scores;
pub(crate) use score_scale::SeenScores;
