use proptest::prelude::*;
use scene_events::*;

use crate::run::*;

fn car(x: f64) -> Track {
    at(x, 5.0, Class::Car)
}

#[test]
fn a_car_that_waits_on_the_line_is_counted_once() {
    let mut run = Run::new(&[GATE]);
    run.show(10, &[car(-5.0)]);
    for x in [0.3, 0.0, -0.3].repeat(200) {
        run.show(1, &[car(x)]);
    }
    assert_eq!(run.show(100, &[car(3.0)]).said(), ["car 1 crossed gate to the right"]);
}

#[test]
fn a_car_whose_id_changes_on_the_line_is_counted_once() {
    for wait in [-0.2, 0.2] {
        let mut run = Run::new(&[GATE]);
        run.show(10, &[car(-5.0)]).show(10, &[car(wait)]);
        for x in [wait, -wait, wait, 4.0] {
            run.show(30, &[Track { id: TrackId(2), ..car(x) }]);
        }
        assert_eq!(run.counts(), ["1 car right"]);
    }
}

#[test]
fn a_crossing_made_before_the_track_was_confirmed_is_counted() {
    for (first, counts) in [(-0.4, &["1 pedestrian right"][..]), (0.1, &[]), (f64::NAN, &[])] {
        let confirmed = Track { came_from: Some([first, 5.0, 0.9].into()), ..person(0.3) };
        assert_eq!(
            Run::new(&[GATE]).show(1, &[confirmed]).show(10, &[person(2.0)]).counts(),
            counts
        );
    }
}

#[test]
fn going_round_the_end_the_wrong_way_or_as_the_wrong_class_is_not_counted() {
    let mut run = Run::new(&[GATE, "direction = 'left'", "classes = ['car']"]);
    for (x, y) in [(2.0, 11.0), (-2.0, 11.0), (-2.0, 5.0), (2.0, 5.0)] {
        run.show(10, &[at(x, y, Class::Car), Track { id: TrackId(2), ..person(x) }]);
    }
    assert!(run.said().is_empty());
    assert_eq!(run.show(1, &[car(-2.0)]).counts(), ["1 car left"]);
}

#[test]
fn a_crossing_made_while_hidden_counts_and_a_predicted_one_does_not() {
    let mut run = Run::new(&[GATE]);
    let predicted = Track { state: TrackState::Coasting, ..car(3.0) };
    assert!(
        run.show(10, &[car(-2.0)]).show(10, &[predicted]).show(1, &[car(-1.0)]).said().is_empty()
    );
    assert_eq!(run.show(30, &[]).show(1, &[car(9.0)]).counts(), ["1 car right"]);
}

#[test]
fn a_crossing_waits_for_a_late_class_and_follows_a_changed_one() {
    let mut run = Run::new(&[GATE]);
    run.show(1, &[at(-1.0, 5.0, Class::Unknown)]).show(10, &[at(1.0, 5.0, Class::Unknown)]);
    assert_eq!(run.show(6, &[person(2.0)]).said(), ["pedestrian 1 crossed gate to the right"]);
    assert_eq!(
        run.show(6, &[at(3.0, 5.0, Class::Cyclist)]).said(),
        ["1 no longer counts as pedestrian at gate", "cyclist 1 crossed gate to the right"]
    );
    assert_eq!(run.counts(), ["1 cyclist right"]);
}

#[test]
fn a_change_of_class_long_after_a_crossing_leaves_it_as_it_was() {
    let mut run = Run::new(&[GATE]);
    run.show(10, &[at(-1.0, 5.0, Class::Animal)]).show(110, &[at(1.0, 5.0, Class::Animal)]);
    assert_eq!(run.show(20, &[person(2.0)]).counts(), ["1 animal right"]);
}

#[test]
fn what_is_never_labelled_is_counted_as_unknown_and_the_end_counts_what_waits() {
    let mut run = Run::new(&[GATE]);
    run.show(1, &[at(-1.0, 5.0, Class::Unknown)]).show(31, &[at(1.0, 5.0, Class::Unknown)]);
    for x in [1.0, -1.0] {
        run.show(1, &[Track { id: TrackId(2), ..car(x) }]);
    }
    assert_eq!(run.counts(), ["1 unknown right"]);
    run.monitor.finish();
    assert_eq!(run.counts(), ["1 car left", "1 unknown right"]);
}

proptest! {
    #![proptest_config(cases())]

    #[test]
    fn counts_equal_those_of_a_schmitt_trigger(walk in prop::collection::vec(-1.0..1.0f64, 0..200)) {
        let mut run = Run::new(&[GATE]);
        run.show(10, &[car(-1.0)]);
        let (mut side, mut flips) = (-1.0, 0);
        for x in walk {
            run.show(1, &[car(x)]);
            if x * side <= -0.5 {
                (side, flips) = (-side, flips + 1);
            }
        }
        let expected = [(flips / 2, "left"), (flips - flips / 2, "right")].into_iter()
            .filter(|(count, _)| *count > 0)
            .map(|(count, way)| format!("{count} car {way}"));
        prop_assert_eq!(run.counts(), expected.collect::<Vec<_>>());
    }
}

#[test]
fn a_long_step_crosses_short_lines_and_a_short_step_a_long_one() {
    let short =
        (0..9).map(|x| CountingLine::new(x.to_string(), [f64::from(x), 4.0], [f64::from(x), 6.0]));
    let long = CountingLine::new("long", [-900.0, -905.0], [900.0, 895.0]);
    let settings = Settings { lines: short.chain([long]).collect(), ..Settings::default() };
    let mut run = Run::new(&[&toml::to_string(&settings).unwrap()]);
    run.show(10, &[car(-500.0)]).show(1, &[car(9.0)]).show(1, &[car(11.0)]);
    assert_eq!(run.counts(), ["1 car right"; 10]);
}
