//! The thesis's `kalman_lstm`: a Kalman filter whose detections the association module picks.

use kalman_assoc::assign::Pair;
use kalman_assoc::{
    Associator, Box3, Candidates, Cost, Existence, LifeSettings, MotionModel, MultiTracker,
    StageError,
};

use super::network::{Measurements, PublishedNetwork, likeliest, scaled};
use super::wiring::SLOTS;

/// Gives each track one pair at most: that with the detection which the network finds likeliest.
/// The tracks go through it ten at a time.
impl<M: MotionModel<Shape = Box3>> Cost<M> for PublishedNetwork {
    fn pairs(&mut self, frame: &Candidates<M>, pairs: &mut Vec<Pair>) -> Result<(), StageError> {
        let seen = Measurements::new(frame.detections)?;
        let place = |state| scaled(frame.model.estimate(state).shape.center.xy());
        let tracks: Vec<_> = frame.states.iter().map(place).collect();
        let choices = tracks.chunks(SLOTS).flat_map(|tracks| self.associate(tracks, &seen));
        for (row, shares) in choices.enumerate() {
            let column = likeliest(&shares);
            if column < frame.detections.len() {
                pairs.push(Pair::new(row, column, -f64::from(shares[column]).ln()));
            }
        }
        Ok(())
    }
}

/// Accepts every pair, so that two tracks may take the same detection.
#[derive(Clone, Copy, Debug, Default)]
pub struct EveryPair;

impl Associator for EveryPair {
    fn associate(
        &mut self,
        pairs: &[Pair],
        _: usize,
        matches: &mut [Option<usize>],
    ) -> Result<(), StageError> {
        pairs.iter().for_each(|pair| matches[pair.row] = Some(pair.column));
        Ok(())
    }
}

impl PublishedNetwork {
    /// `kalman_lstm` around `model`. The thesis does not say when its tracks end; here they do so at
    /// their first miss, as `kalman_hu`'s do.
    pub fn kalman_lstm<M>(self, model: M) -> MultiTracker<M, Self, EveryPair>
    where
        M: MotionModel<Shape = Box3>,
    {
        let existence = Existence::Probability { decay: 0.0 };
        let life = LifeSettings { existence, ..LifeSettings::default() };
        MultiTracker::from_parts(model, self, EveryPair, life).expect("the settings are valid")
    }
}
