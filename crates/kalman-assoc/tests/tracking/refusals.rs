use kalman_assoc::nalgebra::{Matrix3, Vector3};
use kalman_assoc::{Box3, BoxSettings, BoxTracker, Detection, TrackError};
use serde_json::json;

use crate::{at, ids, point, run};

fn tracking_one() -> BoxTracker {
    let mut tracker = BoxTracker::default();
    run(&mut tracker, 0..10, |_, t| vec![point(t, 0.0).with_appearance(vec![1.0, 0.0])]);
    tracker
}

#[test]
fn an_equal_or_late_time_is_refused_and_keeps_every_track() {
    let mut tracker = tracking_one();
    for seconds in [0.9, 0.2] {
        let error = tracker.update(at(seconds), &[]).unwrap_err();
        assert!(matches!(error, TrackError::TimeOrder { .. }));
        assert_eq!(
            error.to_string(),
            format!("time {seconds} s is not after the previous frame's 0.9 s")
        );
        assert_eq!(tracker.predict(at(seconds))[0].shape, tracker.predict(at(0.9))[0].shape);
    }
    assert_eq!(tracker.save(), tracking_one().save());
}

#[test]
fn after_a_reset_time_may_start_again_and_ids_go_on() {
    let mut tracker = tracking_one();
    tracker.reset();
    assert_eq!(ids(&run(&mut tracker, 0..10, |_, t| vec![point(t, 0.0)])), [2]);
}

#[test]
fn a_bad_detection_is_named_and_changes_nothing() {
    let good = || point(1.0, 0.0);
    let mut tracker = tracking_one();
    for (bad, cause) in [
        (point(f64::NAN, 0.0), "NaN"),
        (point(1e300, 0.0), "1e300"),
        (Detection::new(Box3::new([0.0; 3], [-1.0; 3], 0.0)), "negative size"),
        (good().with_score(7.5), "7.5"),
        (good().with_score(f32::NAN), "score NaN"),
        (
            good().with_covariance(Matrix3::from_diagonal(&Vector3::new(1.0, -1.0, 1.0))),
            "covariance",
        ),
        (good().with_appearance(vec![1.0]), "1 numbers, not 2"),
        (good().with_appearance(vec![1.0, f32::INFINITY]), "inf in its embedding"),
    ] {
        let message = tracker.update(at(1.0), &[good(), bad]).unwrap_err().to_string();
        assert!(message.starts_with("detection 1 has") && message.contains(cause), "{message}");
    }
    assert_eq!(tracker.save(), tracking_one().save());
}

#[test]
fn thousands_of_objects_on_one_spot_are_refused() {
    let (mut tracker, heap) = (BoxTracker::default(), vec![point(0.0, 0.0); 5000]);
    tracker.update(at(0.0), &heap).unwrap();
    let before = tracker.save().clone();
    assert!(tracker.update(at(0.1), &heap).unwrap_err().to_string().contains("5000 tracks"));
    assert_eq!(tracker.save(), &before);
}

#[test]
fn a_bad_or_misspelt_setting_is_named() {
    let mut settings = BoxSettings::default();
    settings.life.lifetime = f64::NAN;
    assert_eq!(BoxTracker::new(settings).err().unwrap().field, "lifetime");
    let error = serde_json::from_value::<BoxSettings>(json!({"life": {"liftime": 1}})).unwrap_err();
    assert!(error.to_string().contains("liftime"));
}

#[test]
fn a_damaged_state_or_another_version_is_refused() {
    for (field, value, cause) in [
        ("version", json!(9), "version 9"),
        ("states", json!([]), "differ in number"),
        ("ids_given", json!(0), "never given"),
        ("births", json!(u64::MAX), "impossible"),
        ("time", json!(0), "future"),
    ] {
        let mut saved = serde_json::to_value(tracking_one().save()).unwrap();
        saved[field] = value;
        let error =
            BoxTracker::default().restore(serde_json::from_value(saved).unwrap()).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}
