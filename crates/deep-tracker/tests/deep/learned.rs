use approx::assert_relative_eq;
use deep_tracker::{LearnedSettings, LearnedTracker};
use kalman_assoc::nalgebra::{Isometry3, Point3, Vector3};
use kalman_assoc::{BoxTracker, Tracker};
use perception_sim::tracks::Observer;
use perception_sim::tracks::Scenery::Street;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{at, point, run, scene};

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 24,
        failure_persistence: None,
        rng_seed: RngSeed::Fixed(1),
        ..ProptestConfig::default()
    })]

    #[test]
    fn no_detection_feeds_two_tracks(seed: u64) {
        for tracks in run(&mut LearnedTracker::default(), &scene(seed)) {
            let mut fed: Vec<_> = tracks.iter().filter_map(|track| track.detection).collect();
            fed.sort_unstable();
            prop_assert!(fed.is_sorted_by(|a, b| a < b));
        }
    }

    #[test]
    fn a_restart_carries_on_with_identical_output(seed: u64) {
        let frames = scene(seed);
        let (before, after) = frames.split_at(frames.len() / 2);
        let [mut first, mut resumed, mut from_json] = [(); 3].map(|()| LearnedTracker::default());
        run(&mut first, before);
        resumed.resume(&first.snapshot().unwrap()).unwrap();
        let json = serde_json::to_string(first.tracks.save()).unwrap();
        from_json.tracks.restore(serde_json::from_str(&json).unwrap()).unwrap();
        let expected = run(&mut first, after);
        prop_assert_eq!(&run(&mut resumed, after), &expected);
        prop_assert_eq!(&run(&mut from_json, after), &expected);
    }

    #[test]
    fn turning_a_path_and_moving_it_5000_km_does_the_same_to_its_track(seed: u64, turn in -3.0..3.0_f64) {
        let observer = Observer { clutter: 0.0, misses: 0.0, ..Observer::default() };
        let frames = observer.watch(&Street.paths(5.0, seed)[..1], seed).unwrap();
        let pose = Isometry3::new(Vector3::new(5e6, -3e6, 0.0), Vector3::z() * turn);
        let mut moved = frames.clone();
        for detection in moved.iter_mut().flat_map(|frame| &mut frame.detections) {
            detection.shape = detection.shape.transformed(&pose);
        }
        let [here, there] = [frames, moved].map(|frames| {
            run(&mut LearnedTracker::default(), &frames).pop().unwrap().remove(0)
        });
        let expected = pose * Point3::from(here.shape.center);
        prop_assert!((there.shape.center - expected.coords).norm() < 1e-3);
        prop_assert!((there.velocity - pose * here.velocity).norm() < 1e-3);
    }
}

#[test]
fn a_car_in_a_bend_is_foreseen_better_than_by_the_kalman_default() {
    let place = |seconds: f64| point(30.0 * (0.25 * seconds).cos(), 30.0 * (0.25 * seconds).sin());
    let error = |tracker: &mut dyn Tracker| {
        for seconds in (0..=50).map(|frame| f64::from(frame) / 10.0) {
            tracker.update(at(seconds), &[place(seconds)]).unwrap();
        }
        (tracker.predict(at(6.0))[0].shape.center - place(6.0).shape.center).norm()
    };
    assert!(error(&mut LearnedTracker::default()) < 0.6 * error(&mut BoxTracker::default()));
}

#[test]
fn empty_frames_lead_to_the_same_forecast_as_one_long_step() {
    let mut settings = LearnedSettings::default();
    settings.life.lifetime = 5.0;
    let mut tracker = settings.tracker().unwrap();
    for seconds in (0..=30).map(|frame| f64::from(frame) / 10.0) {
        tracker.update(at(seconds), &[point(seconds * seconds, 0.0)]).unwrap();
    }
    let direct = tracker.predict(at(4.0)).remove(0);
    (1..10).for_each(|step| _ = tracker.update(at(3.0 + f64::from(step) / 10.0), &[]).unwrap());
    let stepped = tracker.predict(at(4.0)).remove(0);
    assert_relative_eq!(direct.shape.center, stepped.shape.center, epsilon = 1e-9);
    assert_relative_eq!(direct.position_covariance, stepped.position_covariance, epsilon = 1e-9);
}

#[test]
fn a_walker_whose_first_detection_is_taken_by_clutter_gets_their_own_velocity() {
    let mut tracker = LearnedTracker::default();
    tracker.update(at(0.0), &[point(-2.0, 1.0)]).unwrap();
    let walk = |tenth: u32| {
        tracker.update(at(0.1 * f64::from(tenth)), &[point(0.1 * f64::from(tenth), 0.0)]).unwrap()
    };
    let speeds: Vec<f64> = (1..5).flat_map(walk).map(|track| track.speed()).collect();
    assert!(speeds.len() == 3 && speeds.iter().all(|speed| *speed < 1.5), "{speeds:?}");
}
