//! Parts written outside the crate, the baselines, and frames without a detector.

use approx::assert_abs_diff_eq;
use kalman_assoc::assign::Pair;
use kalman_assoc::nalgebra::{Matrix3, Vector3};
use kalman_assoc::*;

use crate::{at, ids, point, run};

/// A model in which an object is where it was last seen.
struct LastSeen;

impl MotionModel for LastSeen {
    type Shape = Box3;
    type State = Box3;

    fn start<'a>(
        &self,
        _: &[Box3],
        new: impl Iterator<Item = &'a Detection>,
    ) -> impl Iterator<Item = Box3> {
        new.map(|detection| detection.shape)
    }

    fn predict(&self, _: &mut [Box3], _: f64) {}

    fn update<'a>(&self, states: &mut [Box3], seen: impl Iterator<Item = Option<&'a Detection>>) {
        states
            .iter_mut()
            .zip(seen)
            .for_each(|(state, seen)| *state = seen.map_or(*state, |seen| seen.shape));
    }

    fn estimate(&self, state: &Box3) -> Estimate<Box3> {
        let (velocity, zero) = (Vector3::zeros(), Matrix3::zeros());
        Estimate { shape: *state, velocity, position_covariance: zero, velocity_covariance: zero }
    }
}

/// Gives every track the detection of this index.
struct Always(usize);

impl Associator for Always {
    fn associate(
        &mut self,
        _: &[Pair],
        _: usize,
        matches: &mut [Option<usize>],
    ) -> Result<(), StageError> {
        matches.fill(Some(self.0));
        Ok(())
    }
}

#[test]
fn an_outside_model_and_associator_run_in_the_same_life_cycle() {
    let tracker =
        MultiTracker::from_parts(LastSeen, Distance, Always(0), LifeSettings::default()).unwrap();
    let mut tracker: Box<dyn Tracker> = Box::new(tracker);
    (0..5).for_each(|frame| {
        _ = tracker.update(at(0.1 * f64::from(frame)), &[point(0.0, 0.0)]).unwrap()
    });
    assert_eq!(tracker.update(at(0.5), &[point(900.0, 0.0)]).unwrap()[0].shape.center.x, 900.0);
    assert!(tracker.update(at(0.6), &[]).unwrap_err().to_string().contains("detection 0 of 0"));
    assert_eq!(tracker.predict(at(0.6))[0].hidden_for, 0.0);
}

#[test]
fn constant_acceleration_keeps_up_with_a_braking_car() {
    let braking = |_, t: f64| vec![point(30.0 * t - 2.5 * t * t, 0.0)];
    let model = BoxModel::<9>::new(BoxMotion::default()).unwrap();
    let mut tracker =
        MultiTracker::with_model(model, Default::default(), Default::default()).unwrap();
    assert_abs_diff_eq!(run(&mut tracker, 0..41, braking)[40][0].speed(), 10.0, epsilon = 0.1);
    assert!(run(&mut BoxTracker::default(), 0..41, braking)[40][0].speed() > 10.3);
}

#[test]
fn kalman_hu_takes_any_match_and_ends_at_the_first_miss() {
    let frames = run(&mut Baseline::KalmanHu.tracker(LastSeen), 0..4, |frame, _| {
        Vec::from_iter((frame != 2).then(|| point(50.0 * f64::from(frame), 0.0)))
    });
    assert_eq!(Vec::from_iter(frames.chunks(1).map(ids)), [vec![1], vec![1], vec![], vec![2]]);
}

#[test]
fn kalman_hu_adj_rejects_far_matches_and_ends_a_new_track_at_its_third_miss() {
    let frames = run(&mut Baseline::KalmanHuAdj.tracker(LastSeen), 0..4, |frame, _| {
        vec![point(if frame == 0 { 0.0 } else { 1.1 }, 0.0)]
    });
    assert_eq!(
        Vec::from_iter(frames.chunks(1).map(ids)),
        [vec![1], vec![1, 2], vec![1, 2], vec![2]]
    );
}

#[test]
fn kalman_hu_adj_keeps_a_track_that_lives_on_lone_detections() {
    let mut tracker = Baseline::KalmanHuAdj.tracker(LastSeen);
    let frames = Vec::from_iter((0..12).map(|second| {
        let seen = Vec::from_iter((second % 3 == 0).then(|| point(0.0, 0.0)));
        tracker.update(at(second.into()), &seen).unwrap()
    }));
    assert_eq!(ids(&frames), [1]);
    assert!(frames.iter().all(|tracks| tracks.len() == 1));
}

#[test]
fn between_key_frames_tracks_follow_what_they_are_given_and_are_not_missed() {
    let (mut tracker, mut frames) = (BoxTracker::default(), Vec::new());
    for (frame, t) in (0..30).map(|frame| (frame, f64::from(frame) / 10.0)) {
        frames.push(match frame % 3 {
            0 => tracker.update(at(t), &[point(t, 0.0), point(0.0, 9.0)]).unwrap(),
            _ => tracker.follow(at(t), &[Some(point(t, 0.0)), None]).unwrap(),
        });
    }
    assert_eq!(ids(&frames), [1, 2]);
    assert_eq!(
        [frames[29][0].state, frames[29][1].state],
        [TrackState::Seen, TrackState::Coasting]
    );
    assert_abs_diff_eq!(frames[29][0].shape.center.x, 2.9, epsilon = 0.01);
    assert!(matches!(
        tracker.follow(at(3.0), &[]),
        Err(TrackError::Observations { given: 0, tracks: 2 })
    ));
}
