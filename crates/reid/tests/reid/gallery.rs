use perception_core::TrackId;
use reid::{Gallery, GalleryConfig, Glimpse};

use crate::{time, walker};

/// The ids of the last of `frames`, each of which `seen` fills.
fn run(
    gallery: &mut Gallery,
    frames: std::ops::Range<u64>,
    seen: impl Fn(u64) -> Vec<Glimpse>,
) -> Vec<u64> {
    let ids = frames.map(|frame| gallery.identify(time(frame), &seen(frame)).unwrap()).last();
    ids.unwrap().into_iter().map(|id| id.0).collect()
}

fn gallery() -> Gallery {
    Gallery::new(GalleryConfig::default()).unwrap()
}

#[test]
fn someone_hidden_for_seconds_behind_a_billboard_gets_their_old_id() {
    let mut gallery = gallery();
    run(&mut gallery, 0..20, |frame| vec![walker(1, 0, frame, 0.0), walker(2, 1, frame, 1.0)]);
    let after =
        run(&mut gallery, 60..63, |frame| vec![walker(3, 1, frame, 0.0), walker(4, 0, frame, 1.0)]);
    assert_eq!(after, [2, 1]);
}

#[test]
fn a_look_alike_who_could_not_have_walked_there_is_somebody_else() {
    let mut gallery = gallery();
    run(&mut gallery, 0..20, |frame| vec![walker(1, 0, frame, 0.0)]);
    assert_eq!(run(&mut gallery, 30..33, |frame| vec![walker(2, 0, frame, 30.0)]), [2]);
}

#[test]
fn of_two_people_in_uniform_who_fit_as_well_neither_is_chosen() {
    let mut gallery = gallery();
    run(&mut gallery, 0..20, |frame| vec![walker(1, 0, frame, -0.5), walker(2, 0, frame, 0.5)]);
    assert_eq!(run(&mut gallery, 25..28, |frame| vec![walker(3, 0, frame, 0.0)]), [3]);
}

#[test]
fn two_tracks_that_swap_people_swap_ids_back() {
    let mut gallery = gallery();
    run(&mut gallery, 0..20, |frame| vec![walker(1, 0, frame, 0.0), walker(2, 1, frame, 0.5)]);
    let after =
        run(&mut gallery, 20..26, |frame| vec![walker(1, 1, frame, 0.5), walker(2, 0, frame, 0.0)]);
    assert_eq!(after, [2, 1]);
}

#[test]
fn a_track_that_returns_after_its_id_was_claimed_does_not_share_it() {
    let mut gallery = gallery();
    run(&mut gallery, 0..20, |frame| vec![walker(1, 0, frame, 0.0)]);
    assert_eq!(run(&mut gallery, 25..28, |frame| vec![walker(2, 0, frame, 0.0)]), [1]);
    let both =
        run(&mut gallery, 28..30, |frame| vec![walker(1, 0, frame, 0.3), walker(2, 0, frame, 0.0)]);
    assert_eq!(both, [3, 1]);
}

#[test]
fn someone_who_was_in_two_pieces_for_a_moment_keeps_their_id_on_the_new_one() {
    let mut gallery = gallery();
    run(&mut gallery, 0..20, |frame| vec![walker(1, 0, frame, 0.0)]);
    run(&mut gallery, 20..22, |frame| vec![walker(1, 0, frame, 0.0), walker(2, 0, frame, 0.2)]);
    assert_eq!(run(&mut gallery, 22..25, |frame| vec![walker(2, 0, frame, 0.1)]), [1]);
    assert_eq!([1, 2].map(|track| gallery.person_on(TrackId(track))), [None, Some(TrackId(1))]);
}

#[test]
fn zeros_and_nans_are_not_learned() {
    let mut gallery = gallery();
    for value in [0.0, f32::NAN] {
        run(&mut gallery, 0..10, |frame| {
            vec![walker(1, 0, frame, 0.0).with_embedding(vec![value; 8])]
        });
        assert!(gallery.is_stale(TrackId(1), time(9)));
    }
    run(&mut gallery, 10..15, |frame| vec![walker(1, 0, frame, 0.0)]);
    assert!(!gallery.is_stale(TrackId(1), time(15)) && gallery.is_stale(TrackId(1), time(25)));
}

#[test]
fn an_embedding_of_another_length_is_refused_without_a_trace_until_a_reset() {
    let mut gallery = gallery();
    run(&mut gallery, 0..1, |frame| vec![walker(1, 0, frame, 0.0)]);
    let error =
        gallery.identify(time(1), &[walker(2, 0, 1, 0.0).with_embedding(vec![1.0])]).unwrap_err();
    assert_eq!(error.to_string(), "track 2 has an embedding of 1 numbers, but earlier ones have 8");
    assert_eq!(gallery.remembered(), 1);
    gallery.reset();
    assert!(gallery.identify(time(0), &[walker(2, 0, 1, 0.0).with_embedding(vec![1.0])]).is_ok());
}

#[test]
fn an_endless_stream_of_strangers_does_not_grow_the_gallery() {
    let mut gallery = Gallery::new(GalleryConfig { capacity: 16, ..Default::default() }).unwrap();
    run(&mut gallery, 0..2000, |frame| vec![walker(frame, 0, frame, 100.0 * frame as f64)]);
    assert!(gallery.remembered() <= 16 + 21, "{}", gallery.remembered());
}
