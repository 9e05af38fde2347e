//! The costs of matching figures: the default, and the thesis's.

use kalman_assoc::assign::Pair;
use kalman_assoc::{
    AssociationSettings, Candidates, Cost, Likelihood, MAX_PAIRS, MotionModel, TooCrowded,
};
use perception_core::{SettingError, StageError, check_range};
use serde::{Deserialize, Serialize};

use crate::{FigureModel, Silhouette};

/// Adds the overlap of masks to the motion, class and looks that [`Likelihood`] weighs.
#[derive(Clone, Debug)]
pub struct Cues {
    likelihood: Likelihood,
    overlap_cost: f64,
}

impl Cues {
    /// `overlap_cost` is what masks that coincide take off a match's cost.
    pub fn new(association: AssociationSettings, overlap_cost: f64) -> Result<Self, SettingError> {
        check_range("overlap_cost", overlap_cost, 0.0..=1e6)?;
        Ok(Self { likelihood: Likelihood::new(association)?, overlap_cost })
    }
}

impl Cost<FigureModel> for Cues {
    fn pairs(
        &mut self,
        frame: &Candidates<FigureModel>,
        pairs: &mut Vec<Pair>,
    ) -> Result<(), StageError> {
        self.likelihood.pairs(frame, pairs)?;
        for pair in pairs {
            let seen = &frame.detections[pair.column].shape;
            let Some(silhouette) = &seen.silhouette else { continue };
            let expected = frame.model.estimate(&frame.states[pair.row]).shape;
            if let Some(other) = &expected.silhouette {
                pair.cost -=
                    self.overlap_cost * silhouette.iou(&seen.image_box, other, &expected.image_box);
            }
        }
        Ok(())
    }
}

/// The stereo thesis's three steps (section 4.3): drop the pairs that look unlike, then those far
/// apart in space, then prefer the detection whose mask lies most inside the predicted box.
/// The thesis gives no thresholds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Cascade {
    /// The least cosine between embeddings.
    pub min_likeness: f32,
    /// The most metres apart.
    pub max_distance: f64,
}

impl Default for Cascade {
    fn default() -> Self {
        Self { min_likeness: 0.5, max_distance: 1.5 }
    }
}

impl Cascade {
    pub(super) fn check(&self) -> Result<(), SettingError> {
        check_range("min_likeness", self.min_likeness, -1.0..=1.0)?;
        check_range("max_distance", self.max_distance, 0.0..=1e6)
    }
}

impl Cost<FigureModel> for Cascade {
    fn pairs(
        &mut self,
        frame: &Candidates<FigureModel>,
        pairs: &mut Vec<Pair>,
    ) -> Result<(), StageError> {
        let (tracks, detections) = (frame.states.len(), frame.detections.len());
        if tracks.saturating_mul(detections) > MAX_PAIRS {
            return Err(TooCrowded { tracks, detections }.into());
        }
        for (row, (state, history)) in frame.states.iter().zip(frame.histories).enumerate() {
            let expected = frame.model.estimate(state).shape;
            for (column, detection) in frame.detections.iter().enumerate() {
                let seen = &detection.shape;
                let places = expected.place.zip(seen.place);
                let distance = places.map(|(a, b)| (a.body.center - b.body.center).norm());
                if history.likeness(detection).is_some_and(|cosine| cosine < self.min_likeness)
                    || distance.is_some_and(|distance| distance > self.max_distance)
                {
                    continue;
                }
                let mask = seen.silhouette.unwrap_or(Silhouette::FULL);
                let overlap =
                    mask.share_inside(&seen.image_box, &Silhouette::FULL, &expected.image_box);
                if overlap > 0.0 {
                    pairs.push(Pair::new(row, column, -overlap));
                }
            }
        }
        Ok(())
    }
}
