//! `perception simulate`, and the commands that read what it writes.

mod common;

use std::fs;

use approx::assert_abs_diff_eq;
use common::{failure, json};
use perception::io::{camera, kitti};

#[test]
fn the_folder_is_a_recording_and_its_truth_can_be_scored() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let report = json(folder, &["simulate", "--out", "street", "--frames", "5"]);
    assert!(report["ms"]["total"].as_f64().unwrap() > 0.0);
    assert_eq!(json(folder, &["info", "street"])["frames"], 5);
    let clustered = json(folder, &["cluster", "street", "--out", "labels"]);
    assert_eq!([&clustered["frames"], &clustered["skipped"]["files"]], [5, 1]);
    let scores = json(folder, &["eval", "tracks", "street/truth.csv", "street/truth.csv"]);
    assert_abs_diff_eq!(scores["classes"]["pedestrian"]["idf1"].as_f64().unwrap(), 1.0);
}

#[test]
fn the_files_are_the_same_at_any_thread_count() {
    let folder = tempfile::tempdir().unwrap();
    let [one, two] = ["1", "2"].map(|threads| {
        json(
            folder.path(),
            &[
                "simulate",
                "--out",
                threads,
                "--frames",
                "2",
                "--sensor",
                "rosette",
                "--threads",
                threads,
            ],
        );
        ["000001.pcd", "truth.csv"]
            .map(|name| fs::read(folder.path().join(threads).join(name)).unwrap())
    });
    assert!(one == two);
}

#[test]
fn a_config_file_scripts_the_scene() {
    let folder = tempfile::tempdir().unwrap();
    let config = "[world]\ntraffic = 0\n[[world.actors]]\nkind = \"deer\"\nwaypoints = [[0, 15, 0], [5, 15, 5]]\n";
    fs::write(folder.path().join("deer.toml"), config).unwrap();
    json(folder.path(), &["simulate", "--out", "deer", "--frames", "3", "--config", "deer.toml"]);
    let truth = fs::read_to_string(folder.path().join("deer/truth.csv")).unwrap();
    assert_eq!((truth.lines().count(), truth.matches(",1,animal,seen,").count()), (4, 3));
}

#[test]
fn a_bad_setting_or_the_remains_of_a_longer_run_are_refused_and_nothing_is_touched() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    json(folder, &["simulate", "--out", "street", "--frames", "3"]);
    let truth = fs::read(folder.join("street/truth.csv")).unwrap();
    fs::write(folder.join("bad.toml"), "rain = -1").unwrap();
    assert!(
        failure(folder, &["simulate", "--out", "street", "--config", "bad.toml"])
            .contains("`rain` is -1")
    );
    assert!(
        failure(folder, &["simulate", "--out", "street", "--frames", "2"]).contains("earlier run")
    );
    assert_eq!(fs::read(folder.join("street/truth.csv")).unwrap(), truth);
}

#[test]
fn objects_go_into_one_folder_a_class() {
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(
        json(folder.path(), &["simulate", "--out", "objects", "--objects", "4"])["objects"],
        20
    );
    assert_eq!(json(folder.path(), &["info", "objects/cyclist"])["frames"], 4);
}

#[test]
fn a_stereo_sequence_comes_in_kittis_formats() {
    let folder = tempfile::tempdir().unwrap();
    json(
        folder.path(),
        &["simulate", "--out", ".", "--frames", "2", "--stereo", "--crossings", "--speed", "1"],
    );
    let path = |name| folder.path().join(name);
    let left = camera::read_calibration(path("calib.txt")).unwrap().left_camera();
    assert_eq!(camera::read_rgb(path("right/000001.png")).unwrap().width(), 1242);
    let labels = kitti::read(path("labels.txt")).unwrap();
    assert!(labels.len() >= 10);
    for label in labels {
        let projected = left.project_box(&label.box3.unwrap()).unwrap();
        assert!(projected.intersection(&label.image_box).area() > 0.8 * label.image_box.area());
    }
    let poses = fs::read_to_string(path("poses.txt")).unwrap();
    let forward: Vec<f64> =
        poses.lines().map(|line| line.split(' ').nth(11).unwrap().parse().unwrap()).collect();
    assert_abs_diff_eq!(forward[1] - forward[0], 0.1, epsilon = 1e-6);
}
