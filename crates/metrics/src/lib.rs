#![doc = include_str!("../README.md")]

mod association;
mod confusion;
mod counts;
mod error;
mod nearby;
mod pixel_error;
mod precision_recall;
mod ranking;
mod ratio;
mod rules;
mod similarity;
mod tracking;
mod trajectory;
mod truth;

pub use association::AssociationScores;
pub use confusion::ConfusionMatrix;
pub use counts::Counts;
pub use error::{MetricError, Side};
pub use pixel_error::{PixelError, Tolerance};
pub use precision_recall::{CurvePoint, PrecisionRecall};
pub use ranking::{Portrait, RankingScores};
pub use rules::{FrameRows, by_frame, kitti, mot};
pub use similarity::{GroundDistance, Iou, MAX_PAIRS, Similarity};
pub use tracking::{Clear, Hota, HotaLevel, Match, Sequence, Summary, Switch, TrackingScores};
pub use trajectory::TrajectoryError;
pub use truth::{Role, Tracked, Truth};
