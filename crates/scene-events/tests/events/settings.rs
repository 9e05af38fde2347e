use scene_events::*;

use crate::run::*;

#[test]
fn a_mistake_is_named_with_its_zone_or_line() {
    let zone = |corners| format!("[[zone]]\nname = 'a'\npolygon = {corners}");
    for (text, cause) in [
        (zone("[[0, 0], [1, 1]]"), "zone \"a\": setting `polygon` is 2 corners"),
        (zone("[[0, 0], [1, 1], [1, 0], [0, 1]]"), "crosses itself"),
        (zone("[[0, 0], [1, 1], [2, 2]]"), "no area"),
        (zone("[[0, 0], [1, nan], [2, 0]]"), "NaN"),
        (format!("{YARD}{YARD}"), "used twice"),
        (format!("{YARD}height = [2, 0]"), "[2, 0]"),
        (format!("{YARD}min_dwell = -1"), "min_dwell"),
        (format!("{YARD}classes = ['unknown']"), "decided classes"),
        (format!("{GATE}classes = ['pedestrain']"), "is pedestrain, but must be among pedestrian,"),
        (GATE.replace("10", "0"), "line \"gate\": setting `to`"),
    ] {
        let settings: Settings = toml::from_str(&text).unwrap();
        let checked =
            settings.check_classes(&Class::BUILT_IN).and_then(|()| Monitor::new(settings));
        let message = checked.unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
    assert!(toml::from_str::<Settings>(&format!("{YARD}min_dwel = 1")).is_err());
}

#[test]
fn a_polygon_may_repeat_its_first_corner() {
    let mut run = Run::new(&[&YARD.replace("[0, 10]]", "[0, 10], [0, 0]]")]);
    assert_eq!(run.show(1, &[person(5.0)]).show(1, &[person(-0.1)]).occupancy(), Some(1));
}
