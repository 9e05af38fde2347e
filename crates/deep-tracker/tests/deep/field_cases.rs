use std::collections::BTreeSet;
use std::f64::consts::PI;

use approx::assert_abs_diff_eq;
use deep_tracker::LearnedTracker;
use kalman_assoc::nalgebra::Matrix3;
use kalman_assoc::{Box3, Class, Detection, TrackError, TrackState, Tracker};

use crate::{at, point};

#[test]
fn the_same_settings_follow_0_to_40_metres_a_second_at_2_to_30_hz_with_frames_lost() {
    for (rate, speed) in
        [2.0, 10.0, 30.0].into_iter().flat_map(|rate| [0.0, 1.4, 40.0].map(|it| (rate, it)))
    {
        let (mut tracker, mut ids) = (LearnedTracker::default(), BTreeSet::new());
        for frame in (0..120).filter(|frame| ![3, 6, 7].contains(&(frame % 10))) {
            let seconds = f64::from(frame) / rate;
            let noise = 0.05 * f64::from(frame * frame).sin();
            let tracks = tracker.update(at(seconds), &[point(speed * seconds, noise)]).unwrap();
            ids.extend(tracks.iter().map(|track| track.id));
            assert!(
                frame < 100 || (tracks[0].speed() - speed).abs() < 0.5,
                "{rate} Hz, {speed} m/s"
            );
        }
        assert_eq!(ids.len(), 1, "{rate} Hz, {speed} m/s");
    }
}

#[test]
fn a_car_keeps_its_id_heading_and_class_through_flicker_and_coasts_in_an_empty_frame() {
    let mut tracker = LearnedTracker::default();
    for frame in 0..30 {
        let (yaw, class) = if frame % 4 == 3 { (PI, Class::Other) } else { (0.0, Class::Car) };
        let shape = Box3::new([f64::from(frame), 0.0, 0.8], [4.5, 1.8, 1.6], yaw);
        let seen = [Detection::new(shape).with_class(class)];
        let tracks = tracker.update(at(0.1 * f64::from(frame)), &seen).unwrap();
        assert_eq!(tracks.len(), usize::from(frame >= 2));
        for track in tracks {
            assert_eq!((track.id.0, track.class, track.detection), (1, Class::Car, Some(0)));
            assert_abs_diff_eq!(track.shape.yaw, 0.0, epsilon = 1e-9);
        }
    }
    let hidden = tracker.update(at(3.0), &[]).unwrap().remove(0);
    assert_eq!((hidden.state, hidden.detection), (TrackState::Coasting, None));
    assert_abs_diff_eq!(hidden.shape.center.x, 30.0, epsilon = 0.1);
}

#[test]
fn a_late_frame_is_refused_and_an_hour_of_silence_ends_the_tracks() {
    let mut tracker = LearnedTracker::default();
    (0..10).for_each(|frame| _ = tracker.update(at(0.1 * f64::from(frame)), &[point(1.0, 1.0)]));
    let before = tracker.snapshot().unwrap();
    let error = tracker.tracks.update(at(0.5), &[point(1.0, 1.0)]).unwrap_err();
    assert!(matches!(error, TrackError::TimeOrder { .. }));
    assert_eq!(tracker.snapshot().unwrap(), before);
    tracker.update(at(3600.0), &[]).unwrap();
    assert!(tracker.predict(at(3601.0)).is_empty());
}

#[test]
fn extreme_steps_and_covariances_leave_every_figure_finite() {
    for (step, variance) in [(1e-9, 0.0), (1e-9, 1e12), (2.9, 0.0), (2.9, 1e12)] {
        let mut tracker = LearnedTracker::default();
        for frame in 0..200 {
            let stated = Matrix3::identity() * if frame % 3 == 0 { variance } else { 0.0 };
            let detection = point(1e11 + f64::from(frame % 2) * 1e-3, 0.0).with_covariance(stated);
            tracker.update(at(step * f64::from(frame)), &[detection]).unwrap();
            for forecast in tracker.predict(at(step * f64::from(frame) + 1.0)) {
                assert!(forecast.shape.is_finite() && forecast.position_covariance.m11 > 0.0);
            }
        }
    }
}

#[test]
fn ten_thousand_objects_each_keep_their_track() {
    let (mut tracker, mut tracks) = (LearnedTracker::default(), Vec::new());
    for seconds in (0..8).map(|frame| 0.1 * f64::from(frame)) {
        let place = |i: u32| point(f64::from(i % 100) * 8.0 + seconds, f64::from(i / 100) * 8.0);
        tracks = tracker.update(at(seconds), &Vec::from_iter((0..10_000).map(place))).unwrap();
    }
    assert!(tracks.iter().map(|track| track.detection).eq((0..10_000).map(Some)));
}
