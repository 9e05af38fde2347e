//! Files as real tools wrote them, from the folder that `PERCEPTION_DATA` names.

use std::path::PathBuf;

use approx::assert_abs_diff_eq;
use perception_core::{Origin, is_finite};
use perception_io::{Coordinates, OpenOptions, detections_csv, kitti, mot, read_cloud};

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
