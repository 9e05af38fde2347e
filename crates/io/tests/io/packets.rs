//! Velodyne and Ouster packets, from captures and from a socket on loopback.

use std::net::UdpSocket;
use std::time::Duration;

use approx::assert_abs_diff_eq;
use perception_core::Frame;
use perception_io::{OpenOptions, Recording, Skipped, open};
use proptest::prelude::*;
use proptest::sample::Index;

use crate::scratch::{Scratch, assert_fails_with, cases};
use crate::wire::*;

fn read(capture: Vec<u8>, metadata: Option<String>) -> (Vec<Frame>, Skipped) {
    let scratch = Scratch::new();
    metadata.map(|metadata| scratch.file("a.json", metadata));
    let mut recording = open(scratch.file("a.pcap", capture)).unwrap();
    (recording.by_ref().map(Result::unwrap).collect(), recording.skipped())
}

fn sizes(frames: &[Frame]) -> Vec<usize> {
    frames.iter().map(|frame| frame.cloud.points.len()).collect()
}

#[test]
fn a_velodyne_turns_clockwise_from_x_and_its_clock_passes_the_hour() {
    let packets = datagrams((0..3 * TURN).map(velodyne));
    let (frames, skipped) = read(pcap(&packets), None);
    assert_eq!((sizes(&frames), skipped), (vec![900; 3], Skipped::default()));
    assert_abs_diff_eq!(frames[1].cloud.points[0][..], [9.998, 0.0, 0.174][..], epsilon = 0.003);
    assert_abs_diff_eq!(frames[1].cloud.points[225][..], [0.0, -9.998, 0.174][..], epsilon = 0.003);
    assert_abs_diff_eq!(frames[2].time.seconds(), 1000.0 + 150.0 * 0.001_327, epsilon = 1e-6);
    assert_eq!(read(pcapng(&packets), None).0, frames);
}

#[test]
fn a_second_return_that_repeats_the_first_is_one_point() {
    let mut packet = velodyne(0);
    (packet[1204], packet[107]) = (0x39, 0);
    assert_eq!(sizes(&read(pcap(&datagrams([packet])), None).0), [7]);
}

#[test]
fn lost_late_and_foreign_packets_are_counted() {
    let mut packets = datagrams([0, 1, 4, 3, 5, 5, 6].map(velodyne));
    packets.extend(
        [ethernet(2, 0, &velodyne(7)), ethernet(1, 0, b"hello"), vec![vec![0; 60]]].concat(),
    );
    let (frames, skipped) = read(pcap(&packets), None);
    assert_eq!((sizes(&frames), skipped.lost, skipped.late, skipped.foreign), (vec![60], 2, 2, 3));

    let scratch = Scratch::new();
    let options = OpenOptions { sender: Some([10, 0, 0, 2].into()), ..OpenOptions::default() };
    let other = options.open(scratch.file("a.pcap", pcap(&packets))).unwrap().next().unwrap();
    assert_eq!(other.unwrap().cloud.points.len(), 12);
}

#[test]
fn what_lies_outside_the_field_of_view_is_not_lost() {
    let packets = datagrams((0..6 * TURN).filter(|number| number % TURN < 30).map(velodyne));
    let (frames, skipped) = read(pcap(&packets), None);
    // The first gap cannot be told from a loss.
    assert_eq!((sizes(&frames), skipped.lost), (vec![360; 6], 45));
    let packets = datagrams([0, 3, 4, 7, 8, 11].map(ouster));
    assert_eq!(read(pcap(&packets), Some(ouster_metadata([48, 15]))).1.lost, 0);
}

#[test]
fn an_ouster_is_read_from_fragments_in_any_order() {
    let mut packets = datagrams((0..12).map(ouster));
    packets.swap(0, 2);
    packets.remove(16);
    let (frames, skipped) = read(pcap(&packets), Some(ouster_metadata([0, 63])));
    assert_eq!((sizes(&frames), skipped.lost, skipped.foreign), (vec![2048, 1536, 2048], 1, 0));
    let cloud = &frames[0].cloud;
    assert_abs_diff_eq!(cloud.points[0][..], [-5.0, 0.0, 0.036][..], epsilon = 1e-4);
    assert_abs_diff_eq!(cloud.points[16 * 32 + 16][..], [0.0, 8.0, 0.036][..], epsilon = 1e-4);
    assert_eq!(cloud.intensity.as_ref().unwrap()[0], 9.0);
    assert_abs_diff_eq!(frames[2].time.seconds_since(frames[1].time), 0.1, epsilon = 1e-4);
}

#[test]
fn missing_or_wrong_metadata_is_named_as_the_cause() {
    let scratch = Scratch::new();
    let path = scratch.file("a.pcap", pcap(&datagrams((0..4).map(ouster))));
    assert_fails_with(open(&path).unwrap().next().unwrap(), "--metadata");
    for (from, to, cause) in [
        ("\"77\"", "\"78\"", "serial number 78"),
        ("_DUAL", "", "has 4352 bytes): the metadata's Ouster with serial number 77 sends 3328"),
        ("RNG19", "RNG99", "profile RNG99"),
        ("beam_azimuth", "other", "`beam_azimuth_angles` is missing"),
        (":64", ":0", "0 columns"),
        ("}}", "}", "line 1"),
    ] {
        let metadata = Some(scratch.file("b.json", ouster_metadata([0, 63]).replace(from, to)));
        let recording = OpenOptions { metadata, ..OpenOptions::default() }.open(&path);
        assert_fails_with(recording.and_then(|mut frames| frames.next().unwrap()), cause);
    }
}

#[test]
fn a_capture_that_was_cut_off_gives_its_whole_sweeps_and_then_the_error() {
    let packets = datagrams((0..3 * TURN).map(velodyne));
    for capture in [pcap(&packets), pcapng(&packets)] {
        let scratch = Scratch::new();
        let mut frames: Vec<_> =
            open(scratch.file("a.pcap", &capture[..capture.len() - 5000])).unwrap().collect();
        assert_fails_with(frames.pop().unwrap(), "cut off");
        assert_eq!(sizes(&frames.into_iter().map(Result::unwrap).collect::<Vec<_>>()), [900; 2]);
    }
}

/// Sends packets to the recording's own socket, and waits for it after every few.
pub fn replay(recording: &Recording, packets: impl IntoIterator<Item = Vec<u8>>) {
    let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
    socket.connect(recording.local_address().unwrap()).unwrap();
    for packets in packets.into_iter().collect::<Vec<_>>().chunks(10) {
        let foreign = recording.skipped().foreign;
        for packet in packets.iter().map(Vec::as_slice).chain([&b"mark"[..]]) {
            socket.send(packet).unwrap();
        }
        let mut waits = (0..10_000).inspect(|_| std::thread::sleep(Duration::from_millis(1)));
        assert!(waits.any(|_| recording.skipped().foreign > foreign));
    }
}

#[test]
fn a_slow_consumer_gets_the_newest_sweeps_as_a_capture_would_give_them() {
    let packets = || (0..=10 * TURN).map(velodyne);
    let mut live = open("udp://127.0.0.1:0").unwrap();
    replay(&live, packets());
    let captured = read(pcap(&datagrams(packets())), None).0;
    // The last sweep has one packet, and is closed by the silence.
    for (live, captured) in live.by_ref().take(5).zip(&captured[6..]) {
        let live = live.unwrap();
        assert_eq!((&live.name, &live.cloud), (&captured.name, &captured.cloud));
    }
    assert_eq!((live.skipped().dropped, live.skipped().lost), (6, 0));
}

#[test]
fn a_silent_sensor_can_be_stopped_and_its_port_is_then_free() {
    let mut live = open("udp://127.0.0.1:0").unwrap();
    let (stopper, url) = (live.stopper(), format!("udp://{}", live.local_address().unwrap()));
    assert_fails_with(open(&url), &url);
    assert!(!live.wait(Duration::from_millis(5)));
    let waiting = std::thread::spawn(move || live.next().is_none());
    std::thread::sleep(Duration::from_millis(20));
    stopper.stop();
    assert!(waiting.join().unwrap() && open(&url).unwrap().is_live());
    assert_fails_with(open("udp://2368"), "as in udp://");
}

proptest! {
    #![proptest_config(cases(1000))]

    #[test]
    fn no_damage_to_a_capture_causes_a_panic_or_turns_time_back(
        (is_ouster, is_next_generation) in any::<(bool, bool)>(),
        edits in prop::collection::vec((any::<Index>(), any::<u8>()), 1..200),
    ) {
        let packets = datagrams((0..12).map(|n| if is_ouster { ouster(n) } else { velodyne(20 * n) }));
        let mut bytes = if is_next_generation { pcapng(&packets) } else { pcap(&packets) };
        for (place, byte) in edits {
            *place.get_mut(&mut bytes) = byte;
        }
        let scratch = Scratch::new();
        scratch.file("a.json", ouster_metadata([0, 63]));
        let frames = open(scratch.file("a.pcap", bytes)).into_iter().flatten().flatten();
        prop_assert!(frames.map(|frame| frame.time).is_sorted());
    }
}
