//! ROS bags, written by `tests/bags/make.py`.

use std::path::{Path, PathBuf};

use perception_core::{Frame, Timestamp};
use perception_io::{OpenOptions, Result, open};
use proptest::prelude::*;
use proptest::sample::Index;

use crate::scratch::{Scratch, assert_fails_with, cases};

const BAGS: [&str; 6] = ["plain.bag", "lz4.bag", "bz2.bag", "plain.mcap", "plain.db3", "zstd.db3"];

fn sample(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/bags").join(name)
}

fn bytes(name: &str) -> Vec<u8> {
    std::fs::read(sample(name)).unwrap()
}

fn stamp(number: usize) -> Vec<u8> {
    [100 + number as u32 / 10, number as u32 % 10 * 100_000_000].map(u32::to_le_bytes).concat()
}

fn places<'a>(bytes: &'a [u8], wanted: &'a [u8]) -> impl Iterator<Item = usize> {
    (0..bytes.len()).filter(move |&at| bytes[at..].starts_with(wanted))
}

/// Checks that the frames are the first of the twelve, and returns how many there are.
fn check(frames: impl IntoIterator<Item = Result<Frame>>) -> usize {
    let check_one = |(n, frame): (usize, Result<Frame>)| {
        let frame = frame.unwrap();
        assert_eq!(frame.time, Timestamp::from_nanos(100_000_000 * (1000 + n as i64)));
        assert!(frame.cloud.points.into_iter().eq((0..10 * n).map(|i| [n as f32, i as f32, 1.0])));
    };
    frames.into_iter().enumerate().map(check_one).count()
}

#[test]
fn every_storage_and_compression_gives_the_same_frames() {
    for name in BAGS.into_iter().chain(["killed.db3"]) {
        for read_ahead in [0, 2] {
            let options = OpenOptions { read_ahead, ..OpenOptions::default() };
            assert_eq!(check(options.open(sample(name)).unwrap()), 12, "{name}");
        }
    }
}

#[test]
fn several_topics_are_listed_and_one_can_be_chosen() {
    let path = sample("two-topics.mcap");
    let with = |topic: &str| OpenOptions { topic: Some(topic.into()), ..OpenOptions::default() };
    assert_fails_with(open(&path), "--topic: /points, /rear/points");
    assert_fails_with(with("/notes").open(&path), "named /notes; there are: /points, /rear/points");
    assert_eq!(check(with("rear/points").open(&path).unwrap()), 12);
}

#[test]
fn a_bag_that_was_cut_off_gives_its_whole_frames_and_then_the_error() {
    for name in ["plain.bag", "lz4.bag", "plain.mcap", "plain.db3"] {
        let (bytes, scratch) = (bytes(name), Scratch::new());
        let last_cloud = places(&bytes, &11f32.to_le_bytes()).collect::<Vec<_>>();
        let cut =
            if name == "lz4.bag" { bytes.len() * 3 / 4 } else { last_cloud[last_cloud.len() - 40] };
        let mut frames: Vec<_> = open(scratch.file(name, &bytes[..cut])).unwrap().collect();
        assert_fails_with(frames.pop().unwrap(), "cut off");
        assert!((4..12).contains(&check(frames)), "{name}");
    }
}

#[test]
fn the_files_of_a_folder_follow_each_other() {
    let scratch = Scratch::new();
    scratch.file("metadata.yaml", "");
    scratch.file("run_10.mcap", &bytes("plain.mcap")[..30]);
    scratch.file("run_2.mcap", bytes("plain.mcap"));
    let mut frames: Vec<_> = open(scratch.path()).unwrap().collect();
    assert_fails_with(frames.pop().unwrap(), "run_10.mcap: cut off");
    assert_eq!(check(frames), 12);
}

#[test]
fn a_late_message_is_counted_and_a_stuck_stamp_follows_the_recorder() {
    let restamped = |cloud, to| {
        let mut bytes = bytes("plain.mcap");
        let at = places(&bytes, &stamp(cloud)).next().unwrap();
        bytes[at..at + 8].copy_from_slice(&stamp(to));
        bytes
    };
    let scratch = Scratch::new();
    assert_eq!(check(open(scratch.file("a.mcap", restamped(5, 4))).unwrap()), 12);
    let mut late = open(scratch.file("b.mcap", restamped(11, 8))).unwrap();
    assert_eq!((check(late.by_ref()), late.skipped().late), (11, 1));
}

#[test]
fn a_chunk_past_the_limit_is_refused_before_it_is_unpacked() {
    let mut bytes = bytes("lz4.bag");
    let at = places(&bytes, b"size=").next().unwrap() + 5;
    bytes[at..at + 4].fill(0xff);
    let scratch = Scratch::new();
    assert_fails_with(open(scratch.file("a.bag", bytes)).unwrap().next().unwrap(), "limit");
}

/// `lz4.bag` with its first chunk packed anew, with a checksum as ROS's own recorder adds, and `spoiled`.
fn with_checksum(spoiled: bool) -> Vec<u8> {
    use std::io::{Read, Write};

    use lz4_flex::frame::{FrameDecoder, FrameEncoder, FrameInfo};

    let bag = bytes("lz4.bag");
    let start = places(&bag, &[4, 0x22, 0x4d, 0x18]).next().unwrap();
    let end = start + u32::from_le_bytes(*bag[..start].last_chunk().unwrap()) as usize;
    let mut content = Vec::new();
    FrameDecoder::new(&bag[start..end]).read_to_end(&mut content).unwrap();
    let pack = |content: &[u8]| {
        let info = FrameInfo::new().content_checksum(true);
        let mut encoder = FrameEncoder::with_frame_info(info, Vec::new());
        encoder.write_all(content).unwrap();
        encoder.finish().unwrap()
    };
    let checksum = *pack(&content).last_chunk().unwrap();
    let coordinate = places(&content, &2f32.to_le_bytes()).last().unwrap();
    content[coordinate] = spoiled.into();
    let mut packed = pack(&content);
    *packed.last_chunk_mut::<4>().unwrap() = checksum;
    [&bag[..start - 4], &(packed.len() as u32).to_le_bytes(), &packed, &bag[end..]].concat()
}

#[test]
fn a_chunk_that_fails_its_checksum_is_an_error_and_gives_no_frame() {
    let scratch = Scratch::new();
    assert_eq!(check(open(scratch.file("a.bag", with_checksum(false))).unwrap()), 12);
    let spoiled = open(scratch.file("a.bag", with_checksum(true)));
    assert_fails_with(spoiled.and_then(|mut frames| frames.next().unwrap()), "damaged");
}

#[test]
fn an_lz4_chunk_of_many_blocks_is_read_whether_or_not_its_sizes_were_filled_in() {
    use std::io::Write;

    use lz4_flex::frame::{BlockMode, BlockSize, FrameEncoder, FrameInfo};

    let plain = bytes("plain.mcap");
    // The file's magic and header record, and then a chunk: its op code, size, times and so on.
    let chunk = 17 + u64::from_le_bytes(*plain[9..].first_chunk().unwrap()) as usize;
    let end = chunk + 9 + u64::from_le_bytes(*plain[chunk + 1..].first_chunk().unwrap()) as usize;
    // A record of no meaning brings the clouds across the end of the fourth block.
    let filler = [&[0x80][..], &255_000_u64.to_le_bytes(), &vec![0; 255_000]].concat();
    let content = [&filler, &plain[chunk + 49..end]].concat();
    for mode in [BlockMode::Linked, BlockMode::Independent] {
        let info = FrameInfo::new().block_mode(mode).block_size(BlockSize::Max64KB);
        let mut encoder = FrameEncoder::with_frame_info(info, Vec::new());
        encoder.write_all(&content).unwrap();
        let packed = encoder.finish().unwrap();
        let file = |packed_size: usize, rest: &[u8]| {
            let [size, packed_size] =
                [content.len(), packed_size].map(|n| (n as u64).to_le_bytes());
            let method = b"\0\0\0\0\x03\0\0\0lz4";
            [&plain[..chunk + 25], &size, method, &packed_size, &packed, rest].concat()
        };
        let scratch = Scratch::new();
        let whole = scratch.file("a.mcap", file(packed.len(), &plain[end..]));
        assert_eq!(check(open(whole).unwrap()), 12);
        let mut frames: Vec<_> = open(scratch.file("a.mcap", file(0, &[]))).unwrap().collect();
        assert_fails_with(frames.pop().unwrap(), "cut off");
        assert_eq!(check(frames), 12);
    }
}

#[test]
fn a_stopped_recording_gives_no_more_frames() {
    let mut recording = open(sample("plain.bag")).unwrap();
    recording.stopper().stop();
    assert!(recording.next().is_none());
}

proptest! {
    #![proptest_config(cases(1500))]

    #[test]
    fn no_damage_to_a_bag_causes_a_panic_or_a_loop(
        name in prop::sample::select(&BAGS[..]),
        edits in prop::collection::vec((any::<Index>(), prop_oneof![any::<u8>(), Just(0), Just(255)]), 1..60),
    ) {
        let (mut bytes, scratch) = (bytes(name), Scratch::new());
        for (place, byte) in edits {
            *place.get_mut(&mut bytes) = byte;
        }
        let results: Vec<_> = open(scratch.file(name, bytes)).map_or_else(|e| vec![Err(e)], |r| r.take(99).collect());
        prop_assert!(results.len() < 99);
        for message in results.into_iter().filter_map(Result::err).map(|error| error.to_string()) {
            prop_assert!(message.contains(name) && !message.contains('\n'), "{message}");
        }
    }
}
