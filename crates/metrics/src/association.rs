//! Scores of the association step alone, given the true previous tracks.

use crate::MetricError;
use crate::error::check_lengths;
use crate::ratio::{ratio, share};

/// Treats association as classification: in each frame, each track is put with one detection or with none.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct AssociationScores {
    frames: u64,
    one_to_one_frames: u64,
    accuracy_sum: f64,
}

impl AssociationScores {
    /// Adds a frame: for each track, the index of its true detection and of the chosen one.
    /// A frame without tracks is not counted.
    pub fn push(
        &mut self,
        truth: &[Option<usize>],
        chosen: &[Option<usize>],
    ) -> Result<(), MetricError> {
        check_lengths(truth.len(), chosen.len())?;
        if truth.is_empty() {
            return Ok(());
        }
        let right = truth.iter().zip(chosen).filter(|(truth, chosen)| truth == chosen).count();
        let mut detections: Vec<_> = chosen.iter().flatten().collect();
        detections.sort_unstable();
        self.frames += 1;
        self.one_to_one_frames += u64::from(detections.windows(2).all(|two| two[0] != two[1]));
        self.accuracy_sum += right as f64 / truth.len() as f64;
        Ok(())
    }

    /// The share of the tracks that were put rightly, averaged over the frames.
    pub fn accuracy(&self) -> f64 {
        ratio(self.accuracy_sum, self.frames as f64)
    }

    /// The share of the frames in which no detection went to two tracks.
    pub fn one_to_one_share(&self) -> f64 {
        share(self.one_to_one_frames, self.frames)
    }
}
