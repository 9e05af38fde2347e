//! `perception stereo` and `perception track --images`, run as a user would.

mod common;

use std::fs;
use std::path::Path;

use common::{data, failure, json};
use perception::io::camera::write_kitti_calibration;
use perception::io::{kitti, tracks_csv};
use perception::{Class, ImageSize, StereoCalibration};
use tempfile::TempDir;

const FILES: [&str; 5] = ["stereo", "left", "right", "--calib", "calib.txt"];

/// A folder with this many rendered pairs from a moving camera, and their truth.
fn recording(frames: &str) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    json(
        folder.path(),
        &["simulate", "--stereo", "--crossings", "--speed", "1", "--frames", frames, "--out", "."],
    );
    folder
}

fn mota(folder: &Path, args: &[&str], class: &str) -> f64 {
    json(folder, args)["classes"][class]["mota"].as_f64().unwrap()
}

#[test]
fn with_no_input_a_rendered_sequence_is_tracked_and_scored() {
    let folder = tempfile::tempdir().unwrap();
    let report = json(folder.path(), &["stereo", "--frames", "8"]);
    assert!(report["scores"]["mota"].as_f64().unwrap() > 0.6, "{report}");
    assert!(report["ms"]["total"].as_f64() > report["ms"]["match"].as_f64());
    assert!(!kitti::read(folder.path().join("out/kitti.txt")).unwrap().is_empty());
    assert!(
        fs::read_to_string(folder.path().join("out/replay.html"))
            .unwrap()
            .contains("\"jpeg\":\"/9j/")
    );
}

#[test]
fn stored_detections_are_tracked_in_the_world_and_through_one_camera() {
    let recording = recording("8");
    let folder = recording.path();
    let mut labels = kitti::read(folder.join("labels.txt")).unwrap();
    labels.retain(|row| row.occluded < Some(2.0));
    kitti::write(folder.join("seen.txt"), &labels).unwrap();
    json(
        folder,
        &[
            &FILES[..],
            &["--detections", "seen.txt", "--poses", "poses.txt", "--key-frames", "3", "--offline"],
        ]
        .concat(),
    );
    assert!(mota(folder, &["eval", "tracks", "world-truth.csv", "out/tracks.csv"], "all") > 0.5);
    json(folder, &["track", "seen.txt", "--images", "left", "--out", "one.txt"]);
    assert!(mota(folder, &["eval", "kitti", "seen.txt", "one.txt"], "pedestrian") > 0.9);
}

#[test]
fn the_replay_does_not_give_away_the_folders_above_the_input() {
    let recording = recording("1");
    let (folder, left) = (recording.path(), recording.path().join("left"));
    json(folder, &["stereo", left.to_str().unwrap(), "right", "--calib", "calib.txt"]);
    let page = fs::read_to_string(folder.join("out/replay.html")).unwrap();
    assert!(!page.contains(folder.file_name().unwrap().to_str().unwrap()));
}

#[test]
fn input_that_does_not_fit_together_is_named_and_leaves_earlier_results_whole() {
    let recording = recording("2");
    let folder = recording.path();
    json(folder, &FILES);
    let earlier = fs::read(folder.join("out/tracks.csv")).unwrap();
    let says = |args: &[&str], cause: &str| {
        let message = failure(folder, args);
        assert!(message.contains(cause), "{message}");
    };
    says(&["stereo", "right", "left", "--calib", "calib.txt"], "swapped");
    says(&[&FILES[..], &["--detections", "out/kitti.txt"]].concat(), "would be overwritten");
    fs::write(folder.join("few.txt"), "1 0 0 0 0 1 0 0 0 0 1 0\n").unwrap();
    says(
        &[&FILES[..], &["--poses", "few.txt"]].concat(),
        "holds 1 pose(s), but there are 2 pair(s)",
    );
    write_kitti_calibration(
        folder.join("calib.txt"),
        &StereoCalibration::ideal(ImageSize::new(640, 480), 500.0, 0.2),
    )
    .unwrap();
    says(&FILES, "the images are 1242x375, but the calibration");
    fs::remove_file(fs::read_dir(folder.join("left")).unwrap().next().unwrap().unwrap().path())
        .unwrap();
    says(&FILES, "holds 1 image(s), but right holds 2");
    says(
        &["track", "labels.txt", "--images", "left", "--out", "one.txt"],
        "detections in 1 later frame(s)",
    );
    assert_eq!(fs::read(folder.join("out/tracks.csv")).unwrap(), earlier);
}

#[test]
#[ignore = "needs PERCEPTION_DATA"]
fn kitti_masks_place_the_car_ahead() {
    let folder = tempfile::tempdir().unwrap();
    let [left, right, calibration, masks] =
        ["image_02/0010", "image_03/0010", "calib/0010.txt", "masks/0010.txt"]
            .map(|name| data(&format!("kitti-tracking/{name}")));
    json(
        folder.path(),
        &["stereo", &left, &right, "--calib", &calibration, "--detections", &masks],
    );
    let mut rows = tracks_csv::read(folder.path().join("out/tracks.csv")).unwrap();
    rows.retain(|row| {
        (row.track.shape.center.x - 20.7).hypot(row.track.shape.center.y + 0.5) < 1.2
    });
    assert_eq!(rows.len(), 7);
    assert!(
        rows.iter().all(|row| row.track.id == rows[0].track.id && row.track.class == Class::Car)
    );
}

#[test]
fn the_learned_tracker_can_be_chosen_in_the_settings() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("learned.toml"), "[track.learned]\n").unwrap();
    let report = json(folder.path(), &["stereo", "--frames", "8", "--config", "learned.toml"]);
    assert!(report["scores"]["mota"].as_f64().unwrap() > 0.6, "{report}");
}
