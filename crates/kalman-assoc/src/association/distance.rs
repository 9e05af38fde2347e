use perception_assign::Pair;
use perception_core::StageError;

use super::{Candidates, Cost, MAX_PAIRS};
use crate::{Measurement, MotionModel};

/// The distance between centres, for every pair. With no gate, its time grows with the square of the objects.
#[derive(Clone, Copy, Debug, Default)]
pub struct Distance;

impl<M: MotionModel> Cost<M> for Distance {
    fn pairs(&mut self, frame: &Candidates<M>, pairs: &mut Vec<Pair>) -> Result<(), StageError> {
        if frame.states.len().saturating_mul(frame.detections.len()) > MAX_PAIRS {
            return Err(frame.too_crowded());
        }
        for (row, state) in frame.states.iter().enumerate() {
            let center = frame.model.estimate(state).shape.center();
            pairs.extend(frame.detections.iter().enumerate().map(|(column, detection)| {
                Pair::new(row, column, (detection.shape.center() - center).norm())
            }));
        }
        Ok(())
    }
}
