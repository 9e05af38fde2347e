//! Files as real tools wrote them, from the folder that `PERCEPTION_DATA` names.

use std::path::PathBuf;

use approx::assert_abs_diff_eq;
use perception_core::{Origin, is_finite};
use perception_io::{Coordinates, OpenOptions, detections_csv, kitti, mot, open, read_cloud};

fn data(name: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("PERCEPTION_DATA").expect("PERCEPTION_DATA is not set"))
        .join(name)
}

#[test]
#[ignore = "needs PERCEPTION_DATA"]
fn every_sample_gives_its_expected_counts_and_means() {
    for folder in ["pcd", "ply", "las", "bin"].map(|format| data("formats").join(format)) {
        for line in std::fs::read_to_string(folder.join("expected.csv")).unwrap().lines().skip(1) {
            let (file, figures) = line.split_once(',').unwrap();
            let figures: Vec<f64> =
                figures.split(',').filter_map(|figure| figure.parse().ok()).collect();
            let cloud = read_cloud(folder.join(file), &Coordinates::default()).unwrap();
            let finite: Vec<usize> =
                (0..cloud.points.len()).filter(|&i| is_finite(cloud.points[i])).collect();
            assert_eq!([cloud.points.len() as f64, finite.len() as f64], figures[..2], "{file}");
            for (axis, &expected) in figures[2..].iter().enumerate() {
                let sum: f64 = finite.iter().map(|&index| cloud.position(index)[axis]).sum();
                assert_abs_diff_eq!(sum / finite.len() as f64, expected, epsilon = 1e-5);
            }
        }
    }
}

#[test]
#[ignore = "needs PERCEPTION_DATA"]
fn the_recordings_are_in_metres_around_their_sensor() {
    let options = OpenOptions { read_ahead: 2, require_metres: true, ..OpenOptions::default() };
    for (name, frames) in [("lidar/indoor-two-people", 200), ("lidar/street-queue", 24)] {
        let origins: Vec<Origin> =
            options.open(data(name)).unwrap().map(|frame| frame.unwrap().cloud.origin).collect();
        assert_eq!(origins, vec![Origin::default(); frames]);
    }
}

#[test]
#[ignore = "needs PERCEPTION_DATA"]
fn every_line_of_the_benchmarks_becomes_a_row() {
    let files = |folder| data(folder).read_dir().unwrap().map(|entry| entry.unwrap().path());
    let lines = |path| std::fs::read_to_string(path).unwrap().lines().count();
    for path in files("kitti-tracking/label_02") {
        let rows = kitti::read(&path).unwrap();
        assert!(rows.iter().all(|row| row.box3.is_none() == row.is_dont_care()));
        assert_eq!(rows.len(), lines(path));
    }
    for path in files("kitti-tracking/ciwt-results").chain(files("kitti-tracking/detections-3d")) {
        assert_eq!(kitti::read(&path).unwrap().len(), lines(path));
    }
    for path in files("mot15/TUD-Stadtmitte").chain(files("mot17/mpntrack-results")) {
        assert_eq!(mot::read(&path).unwrap().len(), lines(path));
    }
    for path in files("kitti-tracking/stereo-depth") {
        assert_eq!(detections_csv::read(&path).unwrap().len() + 1, lines(path));
    }
}

/// The number of returns and their mean, and the figures of each row of `expected.csv` in `folder`.
fn compare(folder: &str, frames: usize, check: impl Fn(&str, [f64; 4], &[f64])) {
    let folder = data(folder);
    for line in std::fs::read_to_string(folder.join("expected.csv")).unwrap().lines().skip(1) {
        let (file, figures) = line.split_once(',').unwrap();
        let figures: Vec<f64> = figures.split(',').map(|figure| figure.parse().unwrap()).collect();
        let mut recording = open(folder.join(file)).unwrap();
        let clouds = recording.by_ref().take(frames).map(|frame| frame.unwrap().cloud);
        let points: Vec<_> = clouds.flat_map(|cloud| cloud.points).collect();
        let count = points.len() as f64;
        let mean =
            |axis: usize| points.iter().map(|point| f64::from(point[axis])).sum::<f64>() / count;
        let found = [count, mean(0), mean(1), mean(2)];
        println!("{file}: {found:.4?}");
        check(file, found, &figures);
        assert_eq!((recording.skipped().lost, recording.skipped().late), (0, 0), "{file}");
    }
}

#[test]
#[ignore = "needs PERCEPTION_DATA"]
fn every_bag_gives_its_expected_counts_and_means() {
    compare("formats/ros", 1, |file, found, expected| {
        assert_eq!(
            open(data("formats/ros").join(file)).unwrap().flatten().count() as f64,
            expected[0]
        );
        assert_abs_diff_eq!(found[..], expected[1..], epsilon = 1e-4);
    });
    let frames = |name| open(data(name)).unwrap().map(Result::unwrap).collect::<Vec<_>>();
    assert_eq!(frames("formats/ros/mcap/test.mcap").len(), 2);
    assert_eq!(frames("formats/ros/cdr/dds_message.bin")[0].cloud.points.len(), 59_422);
}

#[test]
#[ignore = "needs PERCEPTION_DATA"]
fn every_capture_gives_its_expected_counts_and_means() {
    compare("formats/pcap", usize::MAX, |file, found, expected| {
        assert_eq!(found[0], expected[0], "{file}");
        assert_abs_diff_eq!(found[1..], expected[1..], epsilon = 1e-4);
    });
}

#[test]
#[ignore = "needs PERCEPTION_DATA"]
#[cfg(all(feature = "ouster", feature = "pcap", feature = "udp", feature = "velodyne"))]
fn a_capture_replayed_on_loopback_gives_the_same_clouds() {
    for name in ["velodyne/sample_velodyne_hdl32", "ouster/OS-1-32-G_v2.1.1_1024x10"] {
        let file = |extension| data(&format!("formats/pcap/{name}.{extension}"));
        let metadata = Some(file("json")).filter(|path| path.exists());
        let mut live =
            OpenOptions { metadata, ..OpenOptions::default() }.open("udp://127.0.0.1:0").unwrap();
        // These captures hold packets of one size, behind 58 bytes of headers.
        let bytes = std::fs::read(file("pcap")).unwrap();
        let size = 16 + usize::from(u16::from_le_bytes([bytes[32], bytes[33]]));
        crate::packets::replay(&live, bytes[24..].chunks(size).map(|record| record[58..].to_vec()));
        for captured in open(file("pcap")).unwrap() {
            assert!(live.next().unwrap().unwrap().cloud == captured.unwrap().cloud);
        }
    }
}
