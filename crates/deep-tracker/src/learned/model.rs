use std::cell::RefCell;
use std::sync::mpsc::Sender;

use kalman_assoc::nalgebra::{Vector2, Vector3, Vector6};
use kalman_assoc::{
    Box3, BoxModel, BoxMotion, BoxState, Detection, Estimate, Expectation, Fit, Kalman,
    MotionModel, SettingError, Window,
};

use super::bank::{Bank, noise};
use super::clues::{Clues, Company, Record};
use super::network::{MotionNetwork, OUTPUTS};
use super::newcomer::{Newcomer, Pace};
use super::state::{LearnedState, fading};

/// Tracks that go through the network at once: few enough to stay in the first-level cache.
const BATCH: usize = 48;

fn pace(states: &[LearnedState]) -> Pace {
    let settled = states.iter().filter(|state| state.record.is_settled() && state.unseen == 0.0);
    Pace::of(settled.map(|state| state.plain.center.velocity().xy()))
}

/// One update as training sees it.
#[cfg_attr(not(feature = "train"), allow(dead_code, reason = "only training listens"))]
pub(crate) struct Update {
    pub clues: Clues,
    pub detected: Vector3<f64>,
    pub plain: Kalman<3, 6>,
}

/// A motion model in which a small network corrects a Kalman filter's position and velocity, adds
/// an acceleration, and says how far each can be trusted.
///
/// The corrections are weighted sums of the differences between filters that the network cannot
/// influence, and the weights are bounded. So its errors cannot build up, whatever it has learned.
#[derive(Clone, Debug)]
pub struct LearnedModel {
    plain: BoxModel,
    workspace: RefCell<Workspace>,
    /// Is sent every update, in training.
    pub(crate) listener: Option<Sender<Update>>,
}

#[derive(Clone, Debug)]
struct Workspace {
    network: MotionNetwork,
    plain: Vec<BoxState>,
    clues: Vec<Clues>,
    features: Vec<f32>,
    outputs: Vec<f32>,
}

impl Workspace {
    /// The plain states in one slice, as their model takes them.
    fn gather(&mut self, states: &[LearnedState]) -> &mut [BoxState] {
        self.plain.clear();
        self.plain.extend(states.iter().map(|state| state.plain));
        &mut self.plain
    }
}

impl LearnedModel {
    /// Checks `motion`, the settings of the filter that `network` corrects.
    pub fn new(network: MotionNetwork, motion: BoxMotion) -> Result<Self, SettingError> {
        let (plain, clues, features, outputs) = Default::default();
        Ok(Self {
            plain: BoxModel::new(motion)?,
            workspace: RefCell::new(Workspace { network, plain, clues, features, outputs }),
            listener: None,
        })
    }

    /// The plain state of a track's second reading, if it has one, and that reading's cost.
    #[inline]
    fn as_newcomer(&self, state: &LearnedState) -> Option<(BoxState, f64)> {
        let (newcomer, mut plain) = (state.newcomer.as_ref()?, state.plain);
        plain.center = newcomer.filter;
        plain.center.predict(state.unseen, self.plain.diffusion());
        Some((plain, newcomer.cost))
    }

    /// How `detection` fits the better of the track's readings, and that one's state if it is the second.
    #[inline]
    fn best_fit(
        &self,
        state: &LearnedState,
        detection: &Detection,
    ) -> Option<(Fit, Option<BoxState>)> {
        let own = self.plain.fit(&state.believed(), detection)?;
        let second = self.as_newcomer(state).and_then(|(plain, cost)| {
            let fit = self.plain.fit(&plain, detection)?;
            Some((Fit { vagueness: fit.vagueness + cost, ..fit }, Some(plain)))
        });
        let total = |fit: &Fit| fit.chi_square + fit.vagueness;
        Some(second.filter(|(fit, _)| total(fit) < total(&own)).unwrap_or((own, None)))
    }

    /// Starts the track afresh from its second reading, if `detection` bears that out.
    fn settle(&self, state: &mut LearnedState, detection: &Detection) {
        if let Some((_, Some(plain))) = self.best_fit(state, detection)
            && let Some(newcomer) = state.newcomer.take()
        {
            let noise = newcomer.filter.covariance.fixed_view::<2, 2>(0, 0).into();
            (state.bank, state.record) = (Bank::new(&newcomer.filter, noise), Record::default());
            (state.plain, state.belief) = (plain, plain.center);
        }
    }
}

impl MotionModel for LearnedModel {
    type Shape = Box3;
    type State = LearnedState;

    fn start<'a>(
        &self,
        others: &[LearnedState],
        detections: impl Iterator<Item = &'a Detection>,
    ) -> impl Iterator<Item = LearnedState> {
        let (detections, mut workspace) = (Vec::from_iter(detections), self.workspace.borrow_mut());
        let started = self.plain.start(workspace.gather(others), detections.iter().copied());
        let pace = pace(others);
        Vec::from_iter(started).into_iter().zip(detections).map(move |(plain, detection)| {
            LearnedState {
                plain,
                bank: Bank::new(&plain.center, noise(detection)),
                newcomer: Newcomer::of(&plain.center, 1, detection, &pace).map(Box::new),
                record: Record::default(),
                belief: plain.center,
                acceleration: Vector2::zeros(),
                diffusion: self.plain.diffusion().x,
                unseen: 0.0,
            }
        })
    }

    fn predict(&self, states: &mut [LearnedState], seconds: f64) {
        let [moved, sped, left] = fading(seconds);
        for state in states {
            self.plain.predict(std::slice::from_mut(&mut state.plain), seconds);
            let diffusion =
                Vector3::new(state.diffusion, state.diffusion, self.plain.diffusion().z);
            state.belief.predict(seconds, diffusion);
            let (shift, push) = (state.acceleration * moved, state.acceleration * sped);
            state.belief.mean += Vector6::new(shift.x, shift.y, 0.0, push.x, push.y, 0.0);
            state.acceleration *= left;
            state.unseen += seconds;
        }
    }

    fn update<'a>(
        &self,
        states: &mut [LearnedState],
        detections: impl Iterator<Item = Option<&'a Detection>>,
    ) {
        let (workspace, detections) =
            (&mut *self.workspace.borrow_mut(), Vec::from_iter(detections));
        let seen = Vec::from_iter(
            (0..).zip(&detections).filter_map(|(index, seen)| Some((index, (*seen)?))),
        );
        for (state, detection) in states.iter_mut().zip(&detections) {
            if let Some(detection) = detection.filter(|_| state.newcomer.is_some()) {
                self.settle(state, detection);
            }
        }
        self.plain.update(workspace.gather(states), detections.into_iter());
        let mut company = Company::default();
        for (state, plain) in states.iter_mut().zip(&workspace.plain) {
            state.plain = *plain;
        }
        for &(index, detection) in &seen {
            let state = &mut states[index];
            let seconds = std::mem::take(&mut state.unseen);
            let own_miss = (detection.shape.center - state.belief.position()).xy();
            state.record.note(state.bank.observe(detection, seconds), own_miss, seconds);
            company = company.with(state, 1.0);
        }

        let pace = pace(states);
        for &(index, detection) in &seen {
            let LearnedState { plain, record, newcomer, .. } = &mut states[index];
            *newcomer = Newcomer::of(&plain.center, record.hits(), detection, &pace).map(Box::new);
        }

        let Workspace { network, clues, features, outputs, .. } = workspace;
        for batch in seen.chunks(BATCH) {
            clues.clear();
            clues.extend(batch.iter().map(|&(i, seen)| Clues::new(&states[i], seen, company)));
            features.clear();
            clues.iter().for_each(|clues| features.extend_from_slice(&clues.features));
            network.run(features, outputs);
            let answers = clues.iter().zip(outputs.chunks_exact(OUTPUTS));
            for (&(index, detection), (clues, outputs)) in batch.iter().zip(answers) {
                states[index].correct(clues, outputs);
                if let Some(listener) = &self.listener {
                    let (detected, plain) = (detection.shape.center, states[index].plain.center);
                    listener.send(Update { clues: clues.clone(), detected, plain }).ok();
                }
            }
        }
    }

    #[inline]
    fn estimate(&self, state: &LearnedState) -> Estimate<Box3> {
        self.plain.estimate(&state.believed())
    }

    /// With hindsight there is nothing to foresee, so this is the plain filter's smoother.
    fn smooth(&self, state: &mut LearnedState, next: &LearnedState, seconds: f64) {
        self.plain.smooth(&mut state.plain, &next.plain, seconds);
        state.belief = state.plain.center;
    }
}

impl Expectation for LearnedModel {
    #[inline]
    fn window(&self, state: &LearnedState, gate: f64, variance: Vector2<f64>) -> Window {
        let own = self.plain.window(&state.believed(), gate, variance);
        let Some((plain, _)) = self.as_newcomer(state) else { return own };
        let second = self.plain.window(&plain, gate, variance);
        Window { reach: own.reach.sup(&((second.center - own.center).abs() + second.reach)), ..own }
    }

    #[inline]
    fn fit(&self, state: &LearnedState, detection: &Detection) -> Option<Fit> {
        Some(self.best_fit(state, detection)?.0)
    }
}
