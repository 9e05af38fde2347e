//! Which detection feeds which track: a cost lists the possible pairs, and an associator picks among them.

mod distance;
mod grid;
mod likelihood;
mod optimal;

use perception_assign::Pair;
use perception_core::{Detection, StageError};

pub use self::distance::Distance;
pub use self::grid::Grid;
pub use self::likelihood::{AssociationSettings, Likelihood};
pub use self::optimal::Optimal;
use crate::{History, MotionModel};

/// The most pairs of a track and a detection that the built-in costs weigh in one frame.
pub const MAX_PAIRS: usize = 1 << 24;

/// A frame would need more than [`MAX_PAIRS`] pairs weighed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "{tracks} tracks and {detections} detections lie so close together that they make over {MAX_PAIRS} possible pairs"
)]
pub struct TooCrowded {
    /// The number of tracks.
    pub tracks: usize,
    /// The number of detections.
    pub detections: usize,
}

/// One frame's tracks, moved on to its time, and its detections.
pub struct Candidates<'a, M: MotionModel> {
    /// The model that the states belong to.
    pub model: &'a M,
    /// Each track's predicted state.
    pub states: &'a [M::State],
    /// Each track's history, up to the frame before.
    pub histories: &'a [History],
    /// The frame's detections.
    pub detections: &'a [Detection<M::Shape>],
}

impl<M: MotionModel> Candidates<'_, M> {
    fn too_crowded(&self) -> StageError {
        TooCrowded { tracks: self.states.len(), detections: self.detections.len() }.into()
    }
}

/// Says which tracks and detections could go together, and at what cost.
pub trait Cost<M: MotionModel>: Send {
    /// Appends the allowed pairs, with the track as the row and the detection as the column.
    /// A [`Grid`] finds the detections near a track.
    fn pairs(&mut self, frame: &Candidates<M>, pairs: &mut Vec<Pair>) -> Result<(), StageError>;
}

/// Picks each track's detection.
pub trait Associator: Send {
    /// Fills `matches`, which has a `None` for each track, with indices below `detections`. A
    /// detection that no track takes starts a new one; two tracks may take the same.
    fn associate(
        &mut self,
        pairs: &[Pair],
        detections: usize,
        matches: &mut [Option<usize>],
    ) -> Result<(), StageError>;
}
