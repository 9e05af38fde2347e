//! The LiDAR thesis's tables 5.9 and 5.10.

use std::collections::HashMap;
use std::sync::mpsc::{Sender, channel};

use anyhow::Result;
use kalman_assoc::nalgebra::Vector3;
use kalman_assoc::{
    Associator, Box3, Cost, Detection, Estimate, Expectation, Fit, MotionModel, MultiTracker,
    Window,
};
use perception_metrics::{AssociationScores, Counts, TrackingScores};
use perception_sim::tracks::{ThesisSim, TrackFrame};

/// The frames that an object must live for to count as lasting: two seconds.
const LASTING: usize = 20;

/// `count` sequences of a minute, on paths that no network was trained on.
pub fn sequences(count: u64) -> Vec<Vec<TrackFrame>> {
    let simulator = ThesisSim::new(2022);
    (0..count).map(|seed| simulator.sequence(600, seed)).collect()
}

/// A model that tells which detection each track was given, tentative tracks included: first the
/// tracks that were there, then the new ones.
pub struct Watched<M> {
    model: M,
    given: Sender<Option<Vector3<f64>>>,
}

impl<M: MotionModel<Shape = Box3>> MotionModel for Watched<M> {
    type Shape = Box3;
    type State = M::State;

    fn start<'a>(
        &self,
        others: &[M::State],
        detections: impl Iterator<Item = &'a Detection>,
    ) -> impl Iterator<Item = M::State> {
        self.model
            .start(others, detections.inspect(|it| _ = self.given.send(Some(it.shape.center))))
    }

    fn predict(&self, states: &mut [M::State], seconds: f64) {
        self.model.predict(states, seconds);
    }

    fn update<'a>(
        &self,
        states: &mut [M::State],
        detections: impl Iterator<Item = Option<&'a Detection>>,
    ) {
        let tell = |it: &Option<&Detection>| _ = self.given.send(it.map(|it| it.shape.center));
        self.model.update(states, detections.inspect(tell));
    }

    fn estimate(&self, state: &M::State) -> Estimate<Box3> {
        self.model.estimate(state)
    }
}

impl<M: Expectation<Shape = Box3>> Expectation for Watched<M> {
    fn window(
        &self,
        state: &M::State,
        gate: f64,
        variance: kalman_assoc::nalgebra::Vector2<f64>,
    ) -> Window {
        self.model.window(state, gate, variance)
    }

    fn fit(&self, state: &M::State, detection: &Detection) -> Option<Fit> {
        self.model.fit(state, detection)
    }
}

/// One tracker's row of both tables.
#[derive(Default)]
pub struct Row {
    /// Over the tracks that a real object fed in the frame before.
    pub association: AssociationScores,
    /// The same choices as hits, wrong picks and missed picks.
    pub picks: Counts,
    /// Over all tracks; only its one-to-one share means anything.
    pub uniqueness: AssociationScores,
    /// Over all objects.
    pub all: TrackingScores,
    /// Over those that live two seconds or more.
    pub lasting: TrackingScores,
}

impl Row {
    /// Measures the tracker that `build` makes around `model`.
    pub fn measure<M, C, A>(
        sequences: &[Vec<TrackFrame>],
        model: &M,
        build: impl Fn(Watched<M>) -> Result<MultiTracker<Watched<M>, C, A>>,
    ) -> Result<Self>
    where
        M: MotionModel<Shape = Box3> + Clone,
        C: Cost<Watched<M>>,
        A: Associator,
    {
        let mut row = Self::default();
        for frames in sequences {
            let (given, told) = channel();
            let mut tracker = build(Watched { model: model.clone(), given })?;
            let mut sequences = [crate::sequence()?, crate::sequence()?];
            let mut lives = HashMap::<u64, usize>::new();
            frames
                .iter()
                .flat_map(|it| &it.objects)
                .for_each(|it| *lives.entry(it.0).or_default() += 1);
            // The source of each detection that fed a track in the frame before, in the tracks' order.
            let (mut owners, mut previous) = (Vec::new(), None);
            for (number, frame) in (0..).zip(frames) {
                let was_fed = tracker.histories().iter().map(|it| Some(it.last_seen()) == previous);
                let was_fed: Vec<bool> = was_fed.collect();
                let tracks = tracker.update(frame.time, &frame.detections)?;
                let index =
                    |center| frame.detections.iter().position(|it| it.shape.center == center);
                let chosen: Vec<_> = told.try_iter().map(|center| index(center?)).collect();
                row.uniqueness.push(&chosen, &chosen)?;
                let fed = chosen.iter().zip(was_fed).filter(|it| it.1).map(|it| *it.0);
                row.push(frame, owners.into_iter().zip(fed))?;
                owners = chosen.iter().flatten().map(|&index| frame.sources[index]).collect();
                previous = Some(frame.time);
                for (sequence, least) in sequences.iter_mut().zip([0, LASTING]) {
                    sequence.push(
                        number,
                        &crate::truth(frame, |id| lives[&id] >= least),
                        &tracks,
                    )?;
                }
            }
            row.all += &sequences[0].score();
            row.lasting += &sequences[1].score();
        }
        Ok(row)
    }

    /// Measures `model` with the default cost and life cycle.
    pub fn with_defaults<M>(sequences: &[Vec<TrackFrame>], model: &M) -> Result<Self>
    where
        M: Expectation<Shape = Box3> + Clone,
    {
        Self::measure(sequences, model, crate::default_tracker)
    }

    /// Adds one frame's tracks, each as the object that it follows and the detection that it chose.
    fn push(
        &mut self,
        frame: &TrackFrame,
        tracks: impl Iterator<Item = (Option<u64>, Option<usize>)>,
    ) -> Result<()> {
        let (truth, chosen): (Vec<_>, Vec<_>) = (tracks.filter(|track| track.0.is_some()))
            .map(|(owner, chosen)| (frame.sources.iter().position(|it| *it == owner), chosen))
            .unzip();
        for (truth, chosen) in truth.iter().zip(&chosen) {
            self.picks.true_positives += u64::from(truth == chosen && truth.is_some());
            self.picks.false_positives += u64::from(truth != chosen && chosen.is_some());
            self.picks.false_negatives += u64::from(truth != chosen && truth.is_some());
        }
        Ok(self.association.push(&truth, &chosen)?)
    }
}

/// The shares of the objects that were mostly tracked and mostly lost.
pub fn shares(scores: &TrackingScores) -> [f64; 2] {
    let clear = &scores.clear;
    let objects = clear.mostly_tracked + clear.partly_tracked + clear.mostly_lost;
    [clear.mostly_tracked, clear.mostly_lost].map(|count| count as f64 / objects as f64)
}
