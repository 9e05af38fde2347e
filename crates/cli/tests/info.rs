//! `perception info`.

mod common;

use std::fs::write;

use approx::assert_abs_diff_eq;
use common::{data, failure, json};
use serde_json::json;

#[test]
fn the_first_frame_is_described_unless_all_are_asked_for() {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path().join("10.csv"), "x,y,z\n7,8,9\n").unwrap();
    write(folder.path().join("2.csv"), "X;Y;Z\n1,5;2;3\nnan;0;0\n0,5;2;3\n").unwrap();
    write(folder.path().join("notes.md"), "").unwrap();
    let figures = |args: &[&str]| {
        let report = json(folder.path(), args);
        json!(
            ["/frames", "/points", "/finite_points", "/mean", "/skipped/files"]
                .map(|key| report.pointer(key))
        )
    };
    assert_eq!(figures(&["info", "."]), json!([2, 3, 2, [1.0, 2.0, 3.0], 1]));
    assert_eq!(figures(&["info", ".", "--all"]), json!([2, 4, 3, [3.0, 4.0, 5.0], 1]));
}

#[test]
fn empty_clouds_map_coordinates_and_millimetres_are_all_reported() {
    let folder = tempfile::tempdir().unwrap();
    let info = |text, flags: &[&str]| {
        write(folder.path().join("a.csv"), text).unwrap();
        json(folder.path(), &[&["info", "a.csv"], flags].concat())
    };
    assert!(info("x,y,z\n", &[])["mean"].is_null());
    let map = info("500000.125,6000000.25,10\n", &[]);
    assert_eq!(
        (&map["coordinates"], &map["mean"]),
        (&json!("map"), &json!([500000.125, 6000000.25, 10.0]))
    );
    let placed = info("-500000,6000000,10\n", &["--sensor-position", "-500001,6000000,12"]);
    assert_eq!(placed["coordinates"], "sensor");

    let millimetres = "9000,0,0\n-9000,0,0\n0,6000,0\n";
    assert!(info(millimetres, &[])["warning"].as_str().unwrap().contains("--unit mm"));
    let scaled = info(millimetres, &["--unit", "mm"]);
    assert!(scaled["warning"].is_null());
    assert_abs_diff_eq!(scaled["mean"][1].as_f64().unwrap(), 2000.0, epsilon = 1e-3);
}

#[test]
fn a_bad_file_is_named_with_the_cause() {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path().join("a.pcd"), "FIELDS x y z\nPOINTS 9000000\nDATA binary\n").unwrap();
    assert!(failure(folder.path(), &["info", "a.pcd"]).contains("a.pcd: cut off"));
    assert!(failure(folder.path(), &["info", "absent.pcd"]).contains("absent.pcd"));
}

#[test]
#[ignore = "needs PERCEPTION_DATA"]
fn a_survey_in_map_coordinates_keeps_its_mean() {
    let report = json(".".as_ref(), &["info", &data("formats/las/pointcloudset/VZ6000_1.las")]);
    assert_eq!(report["points"], 157);
    assert_abs_diff_eq!(report["mean"][1].as_f64().unwrap(), 5_185_087.808_015, epsilon = 1e-4);
}

#[test]
fn a_bag_with_several_topics_needs_one_to_be_named() {
    let bags = concat!(env!("CARGO_MANIFEST_DIR"), "/../io/tests/bags").as_ref();
    assert!(failure(bags, &["info", "two-topics.mcap"]).contains("/points, /rear/points"));
    let report = json(bags, &["info", "two-topics.mcap", "--all", "--topic", "/rear/points"]);
    assert_eq!((&report["frames"], &report["points"]), (&json!(12), &json!(660)));
}

#[test]
#[ignore = "needs PERCEPTION_DATA"]
fn a_capture_is_read_with_the_metadata_given() {
    let [capture, metadata] = ["pcap", "json"]
        .map(|ending| data(&format!("formats/pcap/ouster/OS-0-128-U1_v2.3.0_1024x10.{ending}")));
    let folder = tempfile::tempdir().unwrap();
    std::fs::copy(capture, folder.path().join("a.pcap")).unwrap();
    assert!(failure(folder.path(), &["info", "a.pcap"]).contains("--metadata"));
    let report = json(folder.path(), &["info", "a.pcap", "--metadata", &metadata]);
    assert_eq!((&report["points"], &report["skipped"]["foreign"]), (&json!(97_299), &json!(10)));
}
