//! Runs the whole tracker over a scene, and pairs each of its updates with what happened next.

use std::sync::mpsc::channel;

use kalman_assoc::nalgebra::Vector2;
use kalman_assoc::{BoxSettings, MultiTracker, StageError};

use super::LabelledFrame;
use crate::learned::clues::Clues;
use crate::learned::model::Update;
use crate::{LearnedModel, MotionNetwork};

/// The least seconds ahead at which a track's forecast is scored.
pub(super) const HORIZONS: [f64; 3] = [0.0, 0.25, 0.95];

/// Where an object truly was some time after an update.
#[derive(Clone, Copy, Default)]
pub(super) struct Outcome {
    pub seconds: f32,
    /// From the plain filter's forecast, in the track's axes.
    pub offset: [f32; 2],
    /// False if the object or the scene had ended by then.
    pub is_known: bool,
}

pub(super) struct Sample {
    pub clues: Clues,
    /// The plain filter's variance of position, its covariance with velocity, and the variance of
    /// velocity, each the mean of the two axes.
    pub spread: [f32; 3],
    pub outcomes: [Outcome; HORIZONS.len()],
}

/// The updates that the tracker makes with `network`, its own mismatches included. An update is
/// held to the path of the object that its detection came from.
pub(super) fn roll_out(
    network: &MotionNetwork,
    frames: &[LabelledFrame],
    samples: &mut Vec<Sample>,
) -> Result<(), StageError> {
    let (BoxSettings { life, association, motion }, (sender, updates)) =
        (Default::default(), channel());
    let mut model = LearnedModel::new(network.clone(), motion)?;
    model.listener = Some(sender);
    let mut tracker = MultiTracker::with_model(model, association, life)?;
    for (index, frame) in frames.iter().enumerate() {
        tracker.update(frame.time, &frame.detections)?;
        let ahead = |later: &LabelledFrame| later.time.seconds_since(frame.time);
        let later = HORIZONS.map(|horizon| frames[index..].iter().find(|it| ahead(it) >= horizon));
        for Update { clues, detected, plain } in updates.try_iter() {
            let mut labelled = frame.detections.iter().zip(&frame.sources);
            let Some((_, &Some(id))) = labelled.find(|it| it.0.shape.center == detected) else {
                continue;
            };
            let outcome = |later: Option<&LabelledFrame>| {
                let seconds = ahead(later?);
                let forecast = (plain.position() + seconds * plain.velocity()).xy();
                let offset: Vector2<f32> = (clues.axes * (later?.place_of(id)? - forecast)).cast();
                Some(Outcome { seconds: seconds as f32, offset: offset.into(), is_known: true })
            };
            let outcomes = later.map(|later| outcome(later).unwrap_or_default());
            let spread = [(0, 0), (0, 3), (3, 3)].map(|(row, column)| {
                plain.covariance.fixed_view::<2, 2>(row, column).trace() as f32 / 2.0
            });
            samples.push(Sample { clues, spread, outcomes });
        }
    }
    Ok(())
}
