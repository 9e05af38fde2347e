//! `perception eval`

mod common;

use std::fs;

use approx::assert_abs_diff_eq;
use common::{data, failure, json};
use serde_json::Value;
use tempfile::TempDir;

fn folder_with(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

fn kitti_car(frame: u32, id: i32, depth: f64) -> String {
    format!("{frame} {id} Car 0 0 0 100 100 200 180 1.5 1.8 4 0 1.6 {depth} 0\n")
}

#[test]
fn kitti_scores_only_the_sequences_with_results_and_adds_a_3d_score() {
    let truth = kitti_car(0, 1, 20.0) + &kitti_car(1, 1, 20.0);
    let results = kitti_car(0, 5, 20.0) + &kitti_car(1, 6, 24.0);
    let files = [
        ("t/label_02/0000.txt", &*truth),
        ("t/label_02/0001.txt", &truth),
        ("r/0001.txt", &results),
    ];
    let report = json(folder_with(&files).path(), &["eval", "kitti", "t", "r", "--switches"]);
    let car = &report["classes"]["car"];
    assert_eq!([&car["mota"], &car["3d"]["mota"], &car["mean_offset"]], [0.5, 0.0, 2.0]);
    let switches = &report["sequences"]["0001"]["car"]["switch_events"];
    assert_eq!(*switches, serde_json::json!([{"frame": 1, "truth": 1, "from": 5, "to": 6}]));
}

#[test]
fn the_mot_rules_follow_the_truth_and_files_or_folders_will_do() {
    // The second object is a vehicle, which only MOT20 ignores.
    let truth = "1,1,0,0,10,20,1,1,1\n1,2,50,0,10,20,0,6,1\n";
    let results = "1,7,0,0,10,20,-3.5,-1,-1,-1\n1,8,50,0,10,20,12,-1,-1,-1\n";
    let folder = folder_with(&[
        ("t/MOT17-02/gt/gt.txt", truth),
        ("t/MOT20-01/gt/gt.txt", truth),
        ("r/MOT17-02.txt", results),
        ("r/MOT20-01.txt", results),
    ]);
    let false_positives = |args: &[&str]| {
        let report = json(folder.path(), &[&["eval", "mot"], args].concat());
        report["classes"]["pedestrian"]["false_positives"].clone()
    };
    assert_eq!(false_positives(&["t", "r"]), 1);
    assert_eq!(false_positives(&["t", "r", "--rules", "mot17"]), 2);
    assert_eq!(false_positives(&["t/MOT20-01", "r"]), 0);
    assert_eq!(false_positives(&["t/MOT17-02/gt/gt.txt", "r/MOT17-02.txt"]), 1);
}

#[test]
fn tracks_are_scored_together_and_by_class_and_hidden_truth_is_ignored() {
    let folder = folder_with(&[
        ("t.csv", "frame,id,class,state,x,y\n0,1,car,seen,0,0\n0,2,car,coasting,30,0\n"),
        ("r.csv", "frame,id,class,x,y\n0,4,cyclist,0.5,0\n0,5,car,30,0\n"),
    ]);
    let classes = &json(folder.path(), &["eval", "tracks", "t.csv", "r.csv"])["classes"];
    assert_eq!(
        [&classes["all"]["mota"], &classes["all"]["mean_offset"], &classes["car"]["mota"]],
        [1.0, 0.5, 0.0]
    );
    let strict =
        json(folder.path(), &["eval", "tracks", "t.csv", "r.csv", "--max-distance", "0.4"]);
    assert_eq!(strict["classes"]["all"]["mota"], -1.0);
}

#[test]
fn results_that_cannot_be_scored_are_refused_with_their_cause() {
    let folder = folder_with(&[
        ("gt.txt", "1,1,0,0,10,20,1,-1,-1,-1\n"),
        ("twice.txt", "1,7,0,0,10,20\n1,7,5,0,10,20\n"),
        ("zero.txt", "0,7,0,0,10,20\n"),
        ("det.txt", "1,-1,0,0,10,20\n"),
        ("labels/0000.txt", &kitti_car(0, 1, 20.0)),
        ("other/0007.txt", &kitti_car(0, 1, 20.0)),
        ("detections/0000.txt", &kitti_car(0, -1, 20.0)),
    ]);
    for (args, cause) in [
        ("mot gt.txt twice.txt", "twice.txt, line 2: id 7 appears twice in frame 1"),
        ("mot gt.txt zero.txt", "counts frames from 1"),
        ("mot gt.txt det.txt", "det.txt, line 1: the id is negative"),
        ("mot gt.txt gt.txt --rules mot17", "the class is missing"),
        ("mot gt.txt absent.txt", "absent.txt"),
        ("kitti labels other", "no truth for a sequence `0007`"),
        ("kitti labels detections", "detections, not tracks"),
        ("tracks a b --max-distance nan", "`max_distance` is NaN"),
    ] {
        let args: Vec<_> = ["eval"].into_iter().chain(args.split(' ')).collect();
        let message = failure(folder.path(), &args);
        assert!(message.contains(cause), "{message}");
    }
}

fn assert_equals_trackeval(ours: &Value, theirs: &Value) {
    for (name, expected) in theirs.as_object().unwrap() {
        let key = match name.as_str() {
            "DetA" => "det_a",
            "AssA" => "ass_a",
            "LocA" => "loc_a",
            "IDSW" => "switches",
            "Frag" => "fragments",
            "MT" => "mostly_tracked",
            "PT" => "partly_tracked",
            "ML" => "mostly_lost",
            "CLR_TP" => "true_positives",
            "CLR_FN" => "false_negatives",
            "CLR_FP" => "false_positives",
            other => &other.to_lowercase(),
        };
        assert_abs_diff_eq!(
            ours[key].as_f64().unwrap(),
            expected.as_f64().unwrap(),
            epsilon = 1e-9
        );
    }
}

#[test]
#[ignore = "needs PERCEPTION_DATA"]
fn every_figure_equals_trackeval() {
    let expected: Value =
        serde_json::from_slice(&fs::read(data("trackeval-expected.json")).unwrap()).unwrap();
    let eval = |format, truth: &str, results: &str| {
        json(".".as_ref(), &["eval", format, &data(truth), &data(results)])
    };
    let kitti = eval("kitti", "kitti-tracking/label_02", "kitti-tracking/ciwt-results");
    for (name, classes) in expected["kitti-tracking/ciwt-results"].as_object().unwrap() {
        let ours =
            if name == "COMBINED_SEQ" { &kitti["classes"] } else { &kitti["sequences"][name] };
        for class in ["car", "pedestrian"] {
            assert_equals_trackeval(&ours[class], &classes[class]);
        }
    }
    for name in ["mot15/TUD-Campus", "mot15/TUD-Stadtmitte"] {
        let ours = eval("mot", &format!("{name}/gt.txt"), &format!("{name}/test.txt"));
        assert_equals_trackeval(&ours["classes"]["pedestrian"], &expected[name]);
    }
    let mot17 = eval("mot", "mot17/gt", "mot17/mpntrack-results");
    for name in ["MOT17-02-SDP", "MOT17-09-SDP"] {
        let theirs = &expected[format!("mot17/{name}")];
        assert_equals_trackeval(&mot17["sequences"][name]["pedestrian"], theirs);
    }
}
