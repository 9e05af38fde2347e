use approx::assert_abs_diff_eq;
use proptest::prelude::*;
use scene_events::*;

use crate::run::*;

const PEOPLE: &str = "classes = ['pedestrian']";

#[test]
fn a_stay_shorter_than_the_minimum_dwell_says_nothing() {
    let mut run = Run::new(&[YARD, "min_dwell = 2"]);
    assert!(run.show(20, &[person(5.0)]).show(1, &[person(-1.0)]).said().is_empty());
    assert_eq!(run.show(21, &[person(5.0)]).said(), ["pedestrian 1 entered yard"]);
    assert_abs_diff_eq!(run.monitor.occupants().next().unwrap().dwell, 2.0);
    assert_eq!(run.show(1, &[person(11.0)]).said(), ["pedestrian 1 left yard after 2.0 s"]);
}

#[test]
fn someone_swaying_on_the_edge_enters_once() {
    let mut run = Run::new(&[YARD]);
    for _ in 0..50 {
        run.show(1, &[person(0.2)]).show(1, &[person(-0.2)]);
    }
    assert_eq!(run.said(), ["pedestrian 1 entered yard"]);
}

#[test]
fn an_unknown_class_raises_no_filtered_alarm_but_its_dwell_counts_once_it_is_decided() {
    let mut run = Run::new(&[YARD, PEOPLE, "min_dwell = 5"]);
    assert!(run.show(100, &[at(5.0, 5.0, Class::Unknown)]).said().is_empty());
    run.show(6, &[person(5.0)]).show(1, &[person(12.0)]);
    assert_eq!(run.said(), ["pedestrian 1 entered yard", "pedestrian 1 left yard after 10.5 s"]);
}

#[test]
fn an_animal_that_is_briefly_taken_for_a_person_raises_no_alarm() {
    let mut run = Run::new(&[YARD, PEOPLE]);
    for _ in 0..5 {
        run.show(4, &[person(5.0)]).show(2, &[at(5.0, 5.0, Class::Animal)]);
    }
    assert!(run.show(100, &[]).said().is_empty());
}

#[test]
fn an_alarm_ends_when_the_class_changes_for_good() {
    let mut run = Run::new(&[YARD, PEOPLE]);
    run.show(10, &[person(5.0)]).show(20, &[at(5.0, 5.0, Class::Unknown)]);
    assert_eq!(run.said(), ["pedestrian 1 entered yard"]);
    run.show(6, &[at(5.0, 5.0, Class::Animal)]);
    assert_eq!(run.said(), ["animal 1 no longer counts in yard after 3.5 s"]);
    assert_eq!(run.occupancy(), Some(0));
}

#[test]
fn a_hidden_person_stays_in_the_zone_until_they_are_lost() {
    let mut run = Run::new(&[YARD]);
    let drifting = Track { state: TrackState::Coasting, ..person(20.0) };
    run.show(1, &[person(5.0)]).show(20, &[drifting]).show(40, &[]);
    assert_eq!(run.occupancy(), Some(1));
    assert_eq!(run.show(1, &[person(6.0)]).said(), ["pedestrian 1 entered yard"]);
    assert_eq!(run.show(51, &[]).said(), ["pedestrian 1 was lost in yard after 6.1 s"]);
    assert_eq!(run.occupancy(), Some(0));
}

#[test]
fn what_is_above_the_height_range_or_excluded_is_not_in_the_zone() {
    let tree = "[[exclusion]]\nname = 'tree'\npolygon = [[4, 4], [6, 4], [6, 6], [4, 6]]";
    let mut run = Run::new(&[YARD, "height = [0, 2]", tree]);
    let bird = Track::new(TrackId(2), Box3::point([1.0, 1.0, 2.2]));
    assert!(run.show(10, &[person(5.0), bird]).said().is_empty());
    run.show(1, &[person(7.0)]).show(1, &[person(5.0)]);
    assert_eq!(run.said(), ["pedestrian 1 entered yard", "pedestrian 1 left yard after 0.0 s"]);
}

#[test]
fn a_sensor_that_is_not_ready_neither_alarms_nor_reads_as_empty() {
    for health in [Health::Learning, Health::Moved, Health::Blocked] {
        let mut run = Run::new(&[YARD, GATE]);
        assert_eq!(run.occupancy(), None);
        run.show(1, &[person(5.0)]).said();
        run.health = health;
        let ghost = Track { id: TrackId(9), ..person(3.0) };
        run.show(10, &[person(-5.0), ghost]).show(600, &[]);
        let kinds: Vec<_> = run.events.iter().map(|event| event.kind.clone()).collect();
        assert_eq!(kinds, [EventKind::Occupancy { zone: "yard".into(), count: None }]);
        run.health = Health::Ready;
        assert!(run.show(10, &[]).show(1, &[person(5.0)]).said().is_empty());
        assert_eq!(run.occupancy(), Some(1));
    }
}

#[test]
fn a_place_that_is_not_a_number_is_no_sighting() {
    let mut run = Run::new(&[YARD, GATE]);
    for x in [5.0, f64::NAN, f64::INFINITY, -1e300, 5.0] {
        run.show(1, &[person(x)]);
    }
    assert_eq!(run.said(), ["pedestrian 1 entered yard"]);
}

#[test]
fn a_crowd_that_comes_in_falling_order_of_ids_is_counted_once_each() {
    let crowd = |ids: std::ops::Range<u64>| -> Vec<_> {
        ids.rev().map(|id| Track { id: TrackId(id / 2), ..person(5.0) }).collect()
    };
    let mut run = Run::new(&[YARD]);
    assert_eq!(run.show(1, &crowd(100_000..200_000)).occupancy(), Some(50_000));
    assert_eq!(run.show(1, &crowd(0..300_000)).occupancy(), Some(150_000));
}

proptest! {
    #![proptest_config(cases())]

    #[test]
    fn occupancy_equals_the_winding_number_in_map_coordinates_too(
        stars in prop::collection::vec(([0.0..30.0, 0.0..30.0], prop::collection::vec(1.0..9.0, 4..9)), 1..30),
        frames in prop::collection::vec(prop::collection::vec([0.0..30.0, 0.0..30.0], 20), 3),
        shift in prop::sample::select(vec![0.0, 5e6]),
    ) {
        use std::f64::consts::{PI, TAU};
        let zones: Vec<Zone> = stars.iter().enumerate().map(|(name, ([x, y], radii))| {
            let corners = radii.iter().enumerate().map(|(i, radius): (_, &f64)| {
                let (sin, cos) = (TAU * i as f64 / radii.len() as f64).sin_cos();
                [shift + x + radius * cos, shift + y + radius * sin]
            });
            Zone { hysteresis: 0.0, ..Zone::new(name.to_string(), corners.collect::<Vec<_>>()) }
        }).collect();
        let winds_around = |zone: &Zone, track: &Track| {
            let (n, c) = (zone.polygon.len(), track.shape.center);
            let angle = |i: usize| (zone.polygon[i % n][1] - c.y).atan2(zone.polygon[i % n][0] - c.x);
            (0..n).map(|i| (angle(i + 1) - angle(i) + PI).rem_euclid(TAU) - PI).sum::<f64>() > PI
        };
        let mut monitor = Monitor::new(Settings { zones: zones.clone(), ..Settings::default() })?;
        for places in frames {
            let tracks: Vec<Track> = (0..20).rev().zip(places)
                .map(|(id, [x, y])| Track::new(TrackId(id), Box3::point([shift + x, shift + y, 0.0])))
                .collect();
            monitor.update(Timestamp::ZERO, Health::Ready, &tracks)?;
            for (zone, (_, count)) in zones.iter().zip(monitor.occupancy()) {
                prop_assert_eq!(count, Some(tracks.iter().filter(|t| winds_around(zone, t)).count()));
            }
        }
    }
}
