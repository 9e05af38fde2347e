use proptest::prelude::*;
use scene_events::*;

use crate::run::*;

fn saved(run: &Run) -> String {
    serde_json::to_string(&run.monitor.save()).unwrap()
}

#[test]
fn memory_is_flat_under_passing_tracks_and_one_that_paces() {
    let mut run = Run::new(&[YARD, GATE]);
    let mut sizes = Vec::new();
    for step in 0..20_000 {
        let x = if step % 2 == 0 { -1.0 } else { 1.0 };
        run.show(1, &[person(x), Track { id: TrackId(100_000 + step / 2), ..person(x) }]).said();
        sizes.extend((step % 10_000 == 9999).then(|| saved(&run).len()));
    }
    assert!(sizes[1] < sizes[0] * 21 / 20, "{sizes:?}");
}

#[test]
fn counts_survive_an_edit_of_the_site() {
    let mut before = Run::new(&[YARD, GATE]);
    before.show(10, &[person(-1.0)]).show(1, &[person(1.0)]);
    let mut after = Run::new(&[&GATE.replace("gate", "door"), GATE]);
    after.monitor.restore(before.monitor.save()).unwrap();
    assert_eq!(after.monitor.counts(), before.monitor.counts());
    assert_eq!(after.monitor.occupants().count(), 0);
}

#[test]
fn a_bad_state_or_an_earlier_time_is_refused_and_changes_nothing() {
    let mut run = Run::new(&[YARD]);
    let good = saved(run.show(5, &[person(1.0)]));
    let mut restore =
        |from, to| run.monitor.restore(serde_json::from_str(&good.replace(from, to)).unwrap());
    assert_eq!(restore("\"zone\":0", "\"zone\":1"), Err(Error::DamagedState));
    assert!(matches!(
        restore("\"version\":1", "\"version\":7"),
        Err(Error::StateVersion { found: 7, .. })
    ));
    assert!(run.monitor.update(Timestamp::ZERO, Health::Ready, &[]).is_err());
    assert_eq!(saved(&run), good);
    run.monitor.finish();
    assert!(run.monitor.update(Timestamp::ZERO, Health::Ready, &[]).is_ok());
}

proptest! {
    #![proptest_config(cases())]

    #[test]
    fn a_restart_changes_no_event_and_the_events_add_up_to_the_counts(
        steps in prop::collection::vec((1..9usize, 0..10, prop::collection::vec((0..4u64, -2.0..2.0, 0..6usize), 0..4)), 1..40),
    ) {
        let site = [YARD, "classes = ['pedestrian', 'car']", "min_dwell = 0.4", GATE];
        let (mut steady, mut restarted) = (Run::new(&site), Run::new(&site));
        for (frames, luck, objects) in steps {
            let tracks: Vec<Track> = objects.into_iter()
                .map(|(id, x, class)| Track { id: TrackId(id), ..at(x, 5.0, Class::BUILT_IN[class].clone()) })
                .collect();
            let state = serde_json::from_str(&saved(&restarted))?;
            restarted.monitor = Run::new(&site).monitor;
            restarted.monitor.restore(state)?;
            for run in [&mut steady, &mut restarted] {
                run.health = if luck == 0 { Health::Blocked } else { Health::Ready };
                run.show(frames, &tracks);
            }
        }
        prop_assert_eq!(&steady.events, &restarted.events);
        steady.events.extend_from_slice(steady.monitor.finish());
        let number = |is: fn(&EventKind) -> bool| steady.events.iter().filter(|e| is(&e.kind)).count() as u64;
        prop_assert_eq!(number(|k| matches!(k, EventKind::Enter { .. })), number(|k| matches!(k, EventKind::Leave { .. })));
        prop_assert_eq!(
            number(|k| matches!(k, EventKind::Cross(_))) - number(|k| matches!(k, EventKind::Retract(_))),
            steady.monitor.counts().iter().map(|total| total.count).sum::<u64>()
        );
    }
}
