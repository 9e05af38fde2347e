use std::collections::HashSet;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use reid::{Glimpse, MatchConfig, Repair};

use crate::{time, walker};

fn repaired(frames: u64, seen: impl Fn(u64) -> Vec<Glimpse>) -> Vec<Vec<u64>> {
    let frames: Vec<_> = (0..frames).map(|frame| (time(frame), seen(frame))).collect();
    let ids = Repair::new(MatchConfig::default()).unwrap().run(&frames).unwrap();
    ids.into_iter().map(|ids| ids.into_iter().map(|id| id.0).collect()).collect()
}

#[test]
fn a_broken_track_is_joined() {
    let ids = repaired(100, |frame| match frame {
        30..60 => vec![walker(9, 1, frame, 2.0)],
        _ => vec![walker(9, 1, frame, 2.0), walker(frame / 50, 0, frame, 0.0)],
    });
    assert_eq!((&ids[0], &ids[99]), (&vec![1, 2], &vec![1, 2]));
}

#[test]
fn a_false_join_is_split_at_the_frame_where_it_happened() {
    let ids = repaired(80, |frame| vec![walker(1, usize::from(frame >= 37), frame, 0.0)]);
    assert_eq!(ids.concat(), [[1; 37].as_slice(), &[2; 43]].concat());
}

#[test]
fn a_swap_is_undone() {
    let ids = repaired(80, |frame| {
        let swapped = u64::from(frame >= 40);
        vec![walker(swapped, 0, frame, 0.0), walker(1 - swapped, 1, frame, 0.4)]
    });
    assert!(ids.iter().all(|ids| ids == &[1, 2]));
}

#[test]
fn a_scrap_in_a_gap_goes_to_the_person_whom_it_looks_like() {
    // The tracker's own word links the two long pieces first, which leaves the scrap between them.
    let ids = repaired(130, |frame| match frame {
        0..60 | 70.. => vec![walker(1, 0, frame, 0.0)],
        64 => vec![walker(2, 0, frame, 1.5), walker(3, 1, frame, 0.0)],
        _ => vec![],
    });
    assert_eq!((&ids[64], &ids[129]), (&vec![1, 2], &vec![1]));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn no_id_is_twice_in_a_frame(
        frames in prop::collection::vec(prop::collection::vec((0..4_u64, 0..3_usize, 0.0..2.0), 0..5), 0..80),
    ) {
        let ids = repaired(frames.len() as u64, |frame| {
            frames[frame as usize].iter().map(|&(track, outfit, y)| walker(track, outfit, frame, y)).collect()
        });
        for (ids, seen) in ids.iter().zip(&frames) {
            prop_assert!(!ids.contains(&0));
            prop_assert_eq!(ids.iter().collect::<HashSet<_>>().len(), seen.len());
        }
    }
}
