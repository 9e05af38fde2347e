use perception_core::{Frame, Origin};
use perception_io::{Coordinates, OpenOptions, Recording, Unit, open};

use crate::scratch::{Scratch, assert_fails_with, floats};

fn folder(names: &[&str]) -> Scratch {
    let scratch = Scratch::new();
    for name in names {
        scratch.file(name, if name.ends_with(".bin") { floats(&[1.0; 4]) } else { "1,2,3".into() });
    }
    scratch
}

fn names_and_times(recording: Recording) -> Vec<String> {
    recording.map(Result::unwrap).map(|frame| format!("{} at {}", frame.name, frame.time)).collect()
}

#[test]
fn frames_come_in_natural_order_and_strays_are_counted() {
    let scratch = folder(&[
        "10.bin", "2.bin", "1.bin", "._1.bin", "map.bin", "1.txt", "2.txt", "10.txt", "a.jpg",
    ]);
    std::fs::create_dir(scratch.path().join("3.bin")).unwrap();
    let recording =
        OpenOptions { rate: 4.0, ..OpenOptions::default() }.open(scratch.path()).unwrap();
    assert_eq!((recording.frame_count(), recording.skipped().files), (Some(3), 7));
    assert!(!recording.has_times());
    assert_eq!(names_and_times(recording), ["1 at 0", "2 at 0.25", "10 at 0.5"]);
}

#[test]
fn a_collection_keeps_every_cloud() {
    let scratch = folder(&["car.csv", "person1.bin", "person2.bin", "tree.bin", "notes.txt"]);
    let recording =
        OpenOptions { collection: true, ..OpenOptions::default() }.open(scratch.path()).unwrap();
    assert_eq!((recording.frame_count(), recording.skipped().files), (Some(4), 1));
    assert_eq!(
        perception_io::cloud_files(scratch.path()).unwrap()[3],
        scratch.path().join("tree.bin")
    );
}

#[test]
fn a_table_beside_numbered_frames_is_not_part_of_a_collection() {
    let scratch = folder(&["000000.bin", "000001.bin", "2.csv", "truth.csv"]);
    let frames = ["000000.bin", "000001.bin", "2.csv"].map(|name| scratch.path().join(name));
    assert_eq!(perception_io::cloud_files(scratch.path()).unwrap(), frames);
}

#[test]
fn times_in_names_are_used() {
    for (first, second, times) in [
        ("1617181723.25", "1617181723.5", ["1617181723.25", "1617181723.5"]),
        ("1617181723250", "1617181723500", ["1617181723.25", "1617181723.5"]),
        ("b_1617181723000001", "a_1617181724000000", ["1617181723.000001", "1617181724"]),
        (
            "os1_1617181723000000001",
            "os1_1617181723100000000",
            ["1617181723.000000001", "1617181723.1"],
        ),
        ("1617181723_50000000", "1617181723_150000000", ["1617181723.05", "1617181723.15"]),
        ("2024-02-29T23-59-59.900", "2024-03-01T00-00-00.000", ["1709251199.9", "1709251200"]),
        (
            "pole2_20230301_000000_100",
            "pole2_20230301_000000_200",
            ["1677628800.1", "1677628800.2"],
        ),
        ("9.900000000", "10.050000000", ["9.9", "10.05"]),
        // Counters, however long, and counters behind a fixed stamp, are not times.
        ("0000000007", "0000000008", ["0", "0.1"]),
        ("1617181723_001", "1617181723_002", ["0", "0.1"]),
        ("2014-11-10-11-32-17 (Frame 9)", "2014-11-10-11-32-17 (Frame 10)", ["0", "0.1"]),
    ] {
        let scratch = folder(&[&format!("{first}.csv"), &format!("{second}.csv")]);
        let expected = [format!("{first} at {}", times[0]), format!("{second} at {}", times[1])];
        assert_eq!(names_and_times(open(scratch.path()).unwrap()), expected);
    }
}

#[test]
fn whole_frames_come_before_the_error_at_any_thread_count() {
    let scratch = Scratch::new();
    for frame in 0..20 {
        scratch.file(&format!("{frame}.bin"), floats(&[frame as f32; 400]));
    }
    scratch.file("20.bin", [0; 21]);
    for read_ahead in [0, 1, 3, 64] {
        let mut recording =
            OpenOptions { read_ahead, ..OpenOptions::default() }.open(scratch.path()).unwrap();
        let whole: Vec<Frame> = recording.by_ref().take(20).map(Result::unwrap).collect();
        assert!(
            (0..).zip(&whole).all(|(index, frame)| frame.cloud.points == [[index as f32; 3]; 100])
        );
        assert_fails_with(recording.next().unwrap(), "20.bin: cut off");
        assert!(recording.next().is_none());
    }
}

#[test]
fn reading_ahead_stays_near_the_consumer() {
    let names: Vec<String> = (0..30).map(|frame| format!("{frame}.bin")).collect();
    let scratch = folder(&names.iter().map(String::as_str).collect::<Vec<_>>());
    let recording =
        OpenOptions { read_ahead: 2, ..OpenOptions::default() }.open(scratch.path()).unwrap();
    std::thread::sleep(std::time::Duration::from_millis(50));
    names[4..].iter().for_each(|name| std::fs::remove_file(scratch.path().join(name)).unwrap());
    assert_eq!(recording.filter(Result::is_ok).count(), 4);
}

#[test]
fn millimetres_are_named_as_the_cause_and_a_unit_cures_them() {
    let scratch = Scratch::new();
    let path = scratch.file("a.csv", "12000,500,-1500\n-8000,3000,-1500\n400,-9000,250\n");
    let first = |options: &OpenOptions| options.open(&path).unwrap().next().unwrap();
    let strict = OpenOptions { require_metres: true, ..OpenOptions::default() };
    assert_fails_with(first(&strict), "millimetres");
    assert_eq!(first(&OpenOptions::default()).unwrap().cloud.origin, Origin::default());
    let coordinates = Coordinates { unit: Unit::Millimetres, ..Coordinates::default() };
    assert_eq!(
        first(&OpenOptions { coordinates, ..strict }).unwrap().cloud.points[0],
        [12.0, 0.5, -1.5]
    );
}

#[test]
fn nothing_to_read_and_bad_options_fail_at_once() {
    let scratch = folder(&["a.jpg"]);
    assert_fails_with(open(scratch.path()), "holds no cloud files");
    assert_fails_with(open(scratch.path().join("absent")), "absent");
    assert_fails_with(
        OpenOptions { rate: f64::NAN, ..OpenOptions::default() }.open("."),
        "`rate` is NaN",
    );
}
