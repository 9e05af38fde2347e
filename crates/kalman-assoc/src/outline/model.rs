//! The motion model over [`OutlineState`]s.

use nalgebra::{Matrix2, Matrix3, Vector2};
use perception_core::road_user::{BUS, DRIVING_SPEED};
use perception_core::{Box3, Detection};

use super::reunion::WAITING;
use super::shadows::Shadows;
use super::state::{
    EDGE_NOISE, EMERGING_HITS, OutlineState, Reading, STEADY_GROWTH, edge_variance,
};
use crate::{Estimate, Expectation, Fit, Grid, MotionModel, Window};

/// Seconds unseen after which an object is hidden rather than missed.
const LOST_FROM_VIEW: f64 = 0.7;
/// A vehicle that drove out of sight is not found again in something shorter than this, in metres: past a
/// bend that it took unseen, that is somebody on the pavement.
const SCRAP: f64 = 0.8;
/// An unfed track within this many metres of a fed one's box is a second track of that object, if
/// their velocities differ by less than this many m/s plus this share of the speed.
const OVERHANG: f64 = 0.05;
const SAME_PACE: [f64; 2] = [1.0, 0.5];
/// The most seconds unseen after which a moving object is still matched by its place alone.
const LONGEST_COAST: f64 = 2.0;
/// Above this speed in m/s, process noise grows in proportion, as the acceleration in a bend does.
const AGILITY_SPEED: f64 = 2.5;
/// The cost of a detection whose size is e times that of the track's previous one.
const RESIZE_COST: f64 = 4.0;
/// How fast in m/s a hidden object may stray from its predicted path and still be recognised.
const STRAY_SPEED: f64 = 2.0;
/// How far to the side of its course something faster than `AGILITY_SPEED` is found: in metres, and in m/s unseen.
const SWERVE: [f64; 2] = [1.0, 1.5];
/// How far the height of an object's top is off: in metres, and for each metre of range. It tells a
/// person from their dog. Its cost is capped, since a head may be hidden, and doubles after `MISSED` seconds unseen.
const TOP_NOISE: [f64; 2] = [0.15, 0.005];
const MOST_STATURE_COST: f64 = 11.0;
const MISSED: f64 = 0.15;

#[derive(Clone, Debug)]
pub(super) struct OutlineModel {
    pub process_noise: f64,
    pub birth_speed: f64,
}

impl MotionModel for OutlineModel {
    type Shape = Box3;
    type State = OutlineState;

    fn start<'a>(
        &self,
        _: &[OutlineState],
        detections: impl Iterator<Item = &'a Detection>,
    ) -> impl Iterator<Item = OutlineState> {
        let spread = Matrix2::from_diagonal_element(self.birth_speed.powi(2));
        detections.map(move |detection| OutlineState::new(&detection.shape, spread))
    }

    fn predict(&self, states: &mut [OutlineState], seconds: f64) {
        for state in states.iter_mut() {
            let least = if state.is_vehicle { 2.0 } else { 1.0 };
            let agility = (state.center.velocity().norm() / AGILITY_SPEED).max(least);
            if state.unseen > LOST_FROM_VIEW && state.center.velocity().norm() < WAITING {
                // What was waiting when it was hidden is looked for where it stood, for as long as it lives.
                state.center.mean.fixed_rows_mut::<2>(2).fill(0.0);
                state.unseen += seconds;
                continue;
            }
            state.center.predict(seconds, Vector2::repeat((agility * self.process_noise).powi(2)));
            state.unseen += seconds;
        }
        let is_emerging = |state: &OutlineState| state.hits == 1 || state.growing >= STEADY_GROWTH;
        if states.iter().any(is_emerging) {
            let casters = states.iter().filter(|state| state.hits > EMERGING_HITS);
            let shadows = Shadows::cast_by(casters.map(OutlineState::shape));
            for state in states.iter_mut().filter(|state| is_emerging(state)) {
                state.is_shadowed = shadows.touch(&state.shape());
            }
        }
    }

    fn update<'a>(
        &self,
        states: &mut [OutlineState],
        detections: impl Iterator<Item = Option<&'a Detection>>,
    ) {
        for (state, detection) in states.iter_mut().zip(detections) {
            if let Some(detection) = detection {
                state.take_in(&detection.shape);
            }
        }
        mark_duplicates(states);
    }

    fn estimate(&self, state: &OutlineState) -> Estimate<Box3> {
        let upright = |flat: Matrix2<f64>| {
            let mut full = Matrix3::from_diagonal_element(EDGE_NOISE[0].powi(2));
            full.fixed_view_mut::<2, 2>(0, 0).copy_from(&flat);
            full
        };
        Estimate {
            shape: state.shape(),
            velocity: state.center.velocity().push(0.0),
            position_covariance: upright(state.center.position_covariance()),
            velocity_covariance: upright(state.center.velocity_covariance()),
        }
    }

    fn has_ended(&self, state: &OutlineState) -> bool {
        state.is_duplicate
            || state.unseen > LONGEST_COAST && state.center.velocity().norm() >= WAITING
    }

    fn travelled(&self, state: &OutlineState) -> Option<f64> {
        Some(state.travelled())
    }
}

/// Marks each unfed track that lies in the box of a fed one, and keeps its pace.
fn mark_duplicates(states: &mut [OutlineState]) {
    let settled = (0..states.len()).filter(|&track| states[track].hits > EMERGING_HITS);
    let (fed, unfed): (Vec<_>, Vec<_>) = settled.partition(|&track| states[track].unseen == 0.0);
    if unfed.is_empty() {
        return;
    }
    let mut grid = Grid::default();
    grid.fill(unfed.iter().map(|&track| states[track].center.position()), BUS[1]);
    for track in fed {
        let (shape, velocity) =
            (states[track].shape().grown(OVERHANG), states[track].center.velocity());
        let reach = Vector2::repeat(shape.size.xy().norm() / 2.0);
        grid.for_each_in(&Window { center: shape.center.xy(), reach }, |index| {
            let other = &mut states[unfed[index]];
            other.is_duplicate |= shape.contains(other.shape().center)
                && (other.center.velocity() - velocity).norm()
                    < SAME_PACE[0] + SAME_PACE[1] * velocity.norm();
        });
    }
}

impl Expectation for OutlineModel {
    fn window(&self, state: &OutlineState, gate: f64, _: Vector2<f64>) -> Window {
        let spread = (gate * state.center.position_covariance().diagonal().max()).sqrt();
        let stray =
            if state.hits > 1 { spread.min(1.0 + STRAY_SPEED * state.unseen) } else { spread };
        Window {
            center: state.center.position(),
            reach: Vector2::repeat(stray + state.size.max() / 2.0 + 1.0),
        }
    }

    fn fit(&self, state: &OutlineState, Detection { shape, .. }: &Detection) -> Option<Fit> {
        let height_gap = (shape.bottom() - state.top).max(state.bottom - shape.top());
        if height_gap > 0.5 + 0.03 * shape.center.xy().norm() {
            return None;
        }
        let is_hidden_car = state.is_vehicle
            && state.unseen > LOST_FROM_VIEW
            && state.center.velocity().norm() > DRIVING_SPEED;
        if is_hidden_car && shape.size.xy().max() < SCRAP {
            return None;
        }
        let Reading { position, noise, seen, jump, .. } = state.read(shape);
        let fit = state.center.fit(position, noise)?;
        let (velocity, miss) = (state.center.velocity(), position - state.center.position());
        let ahead = velocity.try_normalize(AGILITY_SPEED).filter(|_| state.hits > EMERGING_HITS);
        if ahead.is_some_and(|ahead| miss.perp(&ahead).abs() > SWERVE[0] + SWERVE[1] * state.unseen)
        {
            return None;
        }
        let taller =
            (shape.top() - state.top) / (TOP_NOISE[0] + TOP_NOISE[1] * shape.center.xy().norm());
        let stature =
            taller.powi(2).min(MOST_STATURE_COST) * if state.unseen > MISSED { 2.0 } else { 1.0 };
        let resize = ((seen.sum() + 0.5) / (state.seen_extent + 0.5)).ln().abs();
        let vagueness = fit.vagueness - 2.0 * edge_variance(shape).ln()
            + RESIZE_COST * resize
            + jump.abs()
            + stature;
        Some(Fit { vagueness, ..fit })
    }
}
