//! Zones, lines and events in the page.

use perception_core::*;
use perception_viz::{Moment, Replay};

#[test]
fn counts_outlast_the_list_of_events_and_names_stay_text() {
    let name = "</script>gate";
    let mut replay = Replay::new("Yard");
    replay.set_site(&[], &[CountingLine::new(name, [0.0, 0.0], [0.0, 5.0])], &[]);
    let (id, class, direction) = (TrackId(1), Class::Car, Direction::Left);
    let crossing = Crossing { line: name.into(), id, class, direction, ago: 0.0 };
    let time = Timestamp::ZERO;
    let events = vec![Event { time, kind: EventKind::Cross(crossing.clone()) }; 25_000];
    replay.push(&Moment::new(&Scan::new(&[], time), &[]).with_events(&events));
    replay.push_events(&[Event { time, kind: EventKind::Retract(crossing) }]);

    let mut page = Vec::new();
    replay.write_html(&mut page).unwrap();
    let page = String::from_utf8(page).unwrap();
    assert_eq!(page.matches("gate: 24999 left, 0 right").count(), 2);
    assert_eq!(page.matches("gate to the left").count(), 9999);
    assert!(!page.contains(name));
}
