use std::f64::consts::PI;

use approx::assert_abs_diff_eq;
use kalman_assoc::nalgebra::{Matrix3, Vector3};
use kalman_assoc::{
    BoxTracker, Class, Detection, ImageBox, ImageTracker, Pose, Timestamp, TrackState,
};

use crate::{at, car, ids, noise, point, run};

#[test]
fn time_passes_in_an_empty_frame() {
    let mut tracker = BoxTracker::default();
    let frames =
        run(&mut tracker, 0..50, |frame, t| Vec::from_iter((frame < 10).then(|| point(t, 0.0))));
    let hidden = &frames[10][0];
    assert_eq!((hidden.state, hidden.detection), (TrackState::Coasting, None));
    assert_abs_diff_eq!(hidden.shape.center.x, 1.0, epsilon = 0.01);
    assert!(frames[15].is_empty() && tracker.predict(at(5.0)).is_empty());
}

#[test]
fn the_same_settings_hold_from_2_to_30_hz_with_uneven_and_lost_frames_at_40_metres_a_second() {
    for (rate, seed) in
        [2.0, 5.0, 10.0, 30.0].into_iter().flat_map(|rate| (0..5).map(move |seed| (rate, seed)))
    {
        let (mut tracker, mut noise, mut frames) = (BoxTracker::default(), noise(seed), Vec::new());
        for frame in 0..100 {
            let t = (f64::from(frame) + 0.2 * noise().clamp(-2.0, 2.0)) / rate;
            if noise() > 0.524 {
                continue; // 30% of a normal distribution
            }
            let mut seen = |x: f64, y: f64| car(x + 0.1 * noise(), y + 0.1 * noise(), 0.0);
            let mut cars = vec![seen(40.0 * t, 0.0), seen(1.4 * t, -150.0)];
            cars.extend((frame > 30).then(|| seen(-40.0 * t, 150.0)));
            frames.push(tracker.update(at(t), &cars).unwrap());
        }
        assert_eq!(ids(&frames), [1, 2, 3], "{rate} Hz, seed {seed}");
        let fastest = frames.last().unwrap().iter().map(|track| track.speed()).fold(0.0, f64::max);
        assert_abs_diff_eq!(fastest, 40.0, epsilon = 1.5);
    }
}

#[test]
fn tracks_expire_over_a_gap_of_an_hour_or_of_centuries() {
    for later in [at(3600.0), Timestamp::from_nanos(i64::MAX)] {
        let mut tracker = BoxTracker::default();
        run(&mut tracker, 0..10, |_, _| vec![point(0.0, 0.0)]);
        tracker.update(later, &[point(0.0, 0.0)]).unwrap();
        assert_eq!(Vec::from_iter(tracker.predict(later).iter().map(|new| new.id)), [None]);
    }
}

#[test]
fn two_trackers_number_their_tracks_independently() {
    let mut trackers = [BoxTracker::default(), BoxTracker::default()];
    for (turn, expected) in [(0, &[1][..]), (1, &[1, 2])] {
        for tracker in &mut trackers {
            let scene = |_, _| Vec::from_iter((0..=turn).map(|i| point(f64::from(50 * i), 0.0)));
            assert_eq!(ids(&run(tracker, 5 * turn..5 * turn + 5, scene)), expected);
        }
    }
}

#[test]
fn each_track_names_the_detection_that_fed_it() {
    let frames = run(&mut BoxTracker::default(), 0..20, |frame, t| {
        let mut crossing = vec![point(t - 1.0, 0.0), point(1.0 - t, 0.4)];
        crossing.rotate_left(frame as usize % 2);
        crossing
    });
    for (frame, tracks) in frames.iter().enumerate().skip(5) {
        assert_eq!(
            [tracks[0].detection, tracks[1].detection],
            [Some(frame % 2), Some(1 - frame % 2)]
        );
    }
}

#[test]
fn the_heading_holds_when_detections_flip_half_a_turn() {
    let frames = run(&mut BoxTracker::default(), 0..40, |frame, _| {
        vec![car(9.0, 0.0, if frame % 5 > 2 { 3.1 - PI } else { 3.1 })]
    });
    frames
        .iter()
        .flatten()
        .for_each(|track| assert_abs_diff_eq!(track.shape.yaw, 3.1, epsilon = 1e-9));
}

#[test]
fn a_first_heading_that_was_back_to_front_is_outvoted() {
    let frames = run(&mut BoxTracker::default(), 0..6, |frame, _| {
        vec![car(9.0, 0.0, if frame == 0 { PI } else { 0.0 })]
    });
    assert_abs_diff_eq!(frames[5][0].shape.yaw, 0.0, epsilon = 1e-9);
}

#[test]
fn a_million_exact_updates_far_from_the_origin_leave_the_covariance_positive() {
    let mut tracker = BoxTracker::default();
    let exact = [point(5e6, 5e6).with_covariance(Matrix3::zeros())];
    (0..1_000_000)
        .for_each(|frame| _ = tracker.update(at(f64::from(frame) / 10.0), &exact).unwrap());
    let track = &tracker.update(at(1e5), &exact).unwrap()[0];
    assert!(
        track.position_covariance.cholesky().is_some()
            && track.velocity_covariance.cholesky().is_some()
    );
    assert_eq!((track.id.0, track.shape.iou(&exact[0].shape)), (1, 1.0));
}

#[test]
fn an_image_box_of_no_size_is_tracked() {
    let dot = Detection::new(ImageBox::from_corner(5.0, 5.0, 0.0, 0.0));
    let frames = run(&mut ImageTracker::default(), 0..10, |_, _| vec![dot.clone()]);
    assert_eq!((ids(&frames), frames[9][0].shape), (vec![1], dot.shape));
}

#[test]
fn image_boxes_of_any_scale_keep_their_ids_through_a_crossing_and_an_occlusion() {
    for height in [20.0, 2000.0] {
        let mut noise = noise(2);
        let frames = run(&mut ImageTracker::default(), 0..60, |frame, t| {
            let mut person = |x: f64| {
                let left = (x + 0.02 * noise()) * height;
                Detection::new(ImageBox::from_corner(left, 0.0, 0.4 * height, height))
            };
            let mut people = vec![person(0.8 * t)];
            people.extend((!(25..35).contains(&frame)).then(|| person(4.8 - 0.8 * t)));
            people
        });
        assert_eq!(ids(&frames), [1, 2]);
        assert!(frames[59][0].velocity.x > 0.0 && frames[59][1].velocity.x < 0.0);
    }
}

#[test]
fn ten_thousand_objects_keep_their_ids() {
    let frames = run(&mut BoxTracker::default(), 0..6, |_, t| {
        (0..10_000).map(|i| point(f64::from(i % 100) * 5.0 + t, f64::from(i / 100) * 5.0)).collect()
    });
    assert_eq!((ids(&frames).len(), frames[5].len()), (10_000, 10_000));
}

#[test]
fn endless_clutter_and_passers_by_leave_the_state_small() {
    let (mut tracker, mut noise) = (BoxTracker::default(), noise(3));
    run(&mut tracker, 0..20_000, |_, t| {
        vec![point(t % 5.0, 0.0), point(100.0 * noise(), 100.0 * noise())]
    });
    assert!(tracker.histories().len() < 10);
}

#[test]
fn a_flickering_class_settles_and_the_id_stays() {
    let frames = run(&mut BoxTracker::default(), 0..40, |frame, t| {
        let class = if frame % 4 == 3 { Class::Pedestrian } else { Class::Cyclist };
        vec![point(4.0 * t, 0.0).with_class(class)]
    });
    assert_eq!(ids(&frames), [1]);
    assert!(frames.iter().flatten().all(|track| track.class == Class::Cyclist));
}

#[test]
fn class_or_looks_tell_apart_two_objects_that_swap_places_unseen() {
    let marks: [fn(Detection, usize) -> Detection; 2] = [
        |seen, who| seen.with_class(Class::BUILT_IN[who].clone()),
        |seen, who| seen.with_appearance(vec![who as f32, 1.0 - who as f32]),
    ];
    for mark in marks {
        let frames = run(&mut BoxTracker::default(), 0..21, |frame, _| match frame {
            0..10 => vec![mark(point(0.0, 0.0), 0), mark(point(0.5, 0.0), 1)],
            10..20 => vec![],
            _ => vec![mark(point(0.5, 0.0), 0), mark(point(0.0, 0.0), 1)],
        });
        assert_eq!([frames[20][0].detection, frames[20][1].detection], [Some(0), Some(1)]);
    }
}

#[test]
fn a_score_is_believed_where_it_continues_tracks_and_doubted_where_it_comes_from_nowhere() {
    for (is_clutter, believed) in [(false, true), (true, false)] {
        let frames = run(&mut BoxTracker::default(), 0..100, |frame, _| {
            let x = if is_clutter { 100.0 * f64::from(frame) } else { 0.0 };
            let mut seen = vec![point(5.0, 0.0).with_score(0.999), point(x, 900.0).with_score(0.6)];
            seen.extend((frame > 94).then(|| point(5.0, -20.0).with_score(0.6)));
            seen
        });
        assert_eq!(frames[99].iter().any(|track| track.detection == Some(2)), believed);
    }
}

#[test]
fn a_steady_object_is_confirmed_however_low_its_score() {
    let frames = run(&mut BoxTracker::default(), 0..20, |_, _| {
        vec![point(5.0, 0.0).with_score(0.99), point(5.0, 9.0).with_score(0.05)]
    });
    assert_eq!((frames[5].len(), frames[19].len()), (1, 2));
}

#[test]
fn a_detector_three_times_as_noisy_as_the_settings_is_tracked_once_that_is_learned() {
    let mut noise = noise(4);
    let frames = run(&mut BoxTracker::default(), 0..200, |_, t| {
        (0..5)
            .map(|lane| point(t + 0.4 * noise(), 20.0 * f64::from(lane) + 0.4 * noise()))
            .collect()
    });
    assert_eq!(ids(&frames[50..]).len(), 5);
}

#[test]
fn a_parked_car_stands_still_when_the_sensor_poses_are_given() {
    let (mut tracker, mut tracks) = (BoxTracker::default(), Vec::new());
    let parked = car(20.0, 5.0, 0.3);
    for t in (0..20).map(|frame| f64::from(frame) / 10.0) {
        let pose = Pose::new(Vector3::new(10.0 * t, 0.0, 0.0), Vector3::z() * 0.5 * t);
        let seen = Detection::new(parked.shape.transformed(&pose.inverse()));
        tracks = tracker.update_with_pose(at(t), &pose, &[seen]).unwrap();
    }
    assert_abs_diff_eq!(tracks[0].speed(), 0.0, epsilon = 1e-6);
    assert_abs_diff_eq!(tracks[0].shape.iou(&parked.shape), 1.0, epsilon = 1e-6);
}

#[test]
fn saved_state_carries_on_with_identical_output() {
    let scene = |frame: u32, t: f64| {
        let mut noise = noise(frame.into());
        let mut seen = |lane: f64| {
            let score = (0.8 + 0.1 * noise()).clamp(0.0, 1.0) as f32;
            let detection =
                car(lane * t + 0.1 * noise(), 4.0 * lane, 0.1 * noise()).with_score(score);
            (noise() < 1.0)
                .then(|| detection.with_class(Class::Car).with_appearance(vec![1.0, lane as f32]))
        };
        (0..frame / 5).filter_map(|lane| seen(lane.into())).collect()
    };
    let (mut first, mut second) = (BoxTracker::default(), BoxTracker::default());
    run(&mut first, 0..31, scene);
    second
        .restore(serde_json::from_str(&serde_json::to_string(first.save()).unwrap()).unwrap())
        .unwrap();
    let expected = run(&mut first, 31..60, scene);
    assert!(ids(&expected).len() >= 10);
    assert_eq!(run(&mut second, 31..60, scene), expected);
}

#[test]
fn lone_detections_do_not_keep_a_track_alive_but_a_second_in_a_row_does() {
    let last_id = |glimpse: u32| {
        let is_seen = |frame| !(20..80).contains(&frame) || frame % 10 < glimpse;
        let scene = |frame, _| Vec::from_iter(is_seen(frame).then(|| point(5.0, 5.0)));
        run(&mut BoxTracker::default(), 0..90, scene)[89][0].id.0
    };
    assert_eq!((last_id(1), last_id(2)), (2, 1));
}
