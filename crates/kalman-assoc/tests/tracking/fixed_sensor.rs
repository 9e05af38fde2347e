use approx::assert_abs_diff_eq;
use kalman_assoc::{BoxSettings, BoxTracker, OutlineTracker, Tracker};

use crate::{at, car, ids, noise, point, run};

fn tracker(min_travel: f64) -> BoxTracker {
    let mut settings = BoxSettings::default();
    settings.motion.shared_velocity = false;
    (settings.life.confirm_after, settings.life.min_travel) = (0.1, min_travel);
    BoxTracker::new(settings).unwrap()
}

#[test]
fn a_fast_car_is_picked_up_from_birth_and_predicted_while_tentative() {
    let mut tracker = tracker(0.0);
    assert!(ids(&run(&mut tracker, 0..2, |_, t| vec![car(15.0 * t, 0.0, 0.0)])).is_empty());
    let [expected] = &tracker.predict(at(0.2))[..] else { panic!("one track is expected") };
    assert_eq!((expected.id, expected.age, expected.hidden_for), (None, 0.2, 0.0));
    assert_abs_diff_eq!(expected.shape.center.x, 3.0, epsilon = 0.4);
    assert_eq!(ids(&run(&mut tracker, 2..20, |_, t| vec![car(15.0 * t, 0.0, 0.0)])), [1]);
}

#[test]
fn a_person_who_stops_stays_put() {
    let mut noise = noise(1);
    let frames =
        run(&mut tracker(0.0), 0..600, |_, t| vec![point(1.5 * t.min(4.0) + 0.03 * noise(), 0.0)]);
    assert_eq!(ids(&frames), [1]);
    frames[60..]
        .iter()
        .for_each(|tracks| assert_abs_diff_eq!(tracks[0].shape.center.x, 6.0, epsilon = 0.1));
}

#[test]
fn with_a_minimum_travel_only_what_moves_is_confirmed() {
    let frames = run(&mut tracker(1.0), 0..30, |_, t| vec![point(0.0, 9.0), point(t, 0.0)]);
    assert!(frames[9].is_empty());
    let origins: Vec<_> = frames.iter().flatten().filter_map(|track| track.came_from).collect();
    assert_eq!(origins, [point(0.0, 0.0).shape.center]);
    assert_eq!((ids(&frames), frames[29][0].detection), (vec![1], Some(1)));
}

#[test]
fn a_car_that_drove_out_of_sight_is_found_again_in_a_car_but_not_in_a_walker() {
    for (length, is_found) in [(4.0, true), (0.5, false)] {
        let mut tracker = OutlineTracker::new(Default::default()).unwrap();
        for time in (0..20).map(|frame| f64::from(frame) / 10.0) {
            tracker.update(at(time), &[car(10.0 * time, 20.0, 0.0)]).unwrap();
        }
        let mut later = car(30.0, 20.0, 0.0);
        (later.shape.size.x, later.shape.size.y) = (length, f64::min(length, 1.8));
        let tracks = tracker.update(at(3.0), &[later]).unwrap();
        assert_eq!(tracks.iter().any(|track| track.detection.is_some()), is_found);
    }
}
