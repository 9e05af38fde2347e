//! `perception track`, on small files made here and on real detections.

mod common;

use std::fs;
use std::path::Path;

use approx::assert_abs_diff_eq;
use common::{data, failure, json};
use perception::detections::TrackSettings;
use perception::io::{detections_csv, kitti, mot};
use perception::{Box3, Class, ImageSize, StereoCalibration};
use serde_json::Value;
use tempfile::{TempDir, tempdir};

const TRACK: [&str; 4] = ["track", "in", "--out", "out"];

fn folder_with(detections: &str) -> TempDir {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("in"), detections).unwrap();
    folder
}

fn track(folder: &TempDir, flags: &[&str]) -> Value {
    json(folder.path(), &[&TRACK, flags].concat())
}

fn lines(
    header: &str,
    frames: impl IntoIterator<Item = u64>,
    row: impl Fn(u64) -> String,
) -> String {
    frames.into_iter().fold(header.to_owned(), |text, frame| text + &row(frame) + "\n")
}

/// One point that moves half a metre a frame.
fn walker(frames: impl IntoIterator<Item = u64>) -> TempDir {
    folder_with(&lines("frame,x,y,z\n", frames, |frame| {
        format!("{frame},{},2,1", frame as f64 / 2.0)
    }))
}

fn csv_rows(folder: &TempDir) -> Vec<detections_csv::Row> {
    detections_csv::read(folder.path().join("out")).unwrap()
}

fn csv_frames(folder: &TempDir) -> Vec<u64> {
    csv_rows(folder).iter().map(|row| row.frame).collect()
}

#[test]
fn points_come_back_with_ids_and_speeds_at_the_given_rate() {
    let folder = walker(0..20);
    let report = track(&folder, &["--rate", "4"]);
    assert_eq!([&report["frames"], &report["detections"], &report["tracks"]], [20, 20, 1]);
    assert!(report["ms"]["total"].is_f64() && report["ms_p99"]["track"].is_f64());
    let last = csv_rows(&folder).pop().unwrap();
    assert_eq!((last.frame, last.id), (19, Some(1)));
    assert_abs_diff_eq!(last.velocity.unwrap().x, 2.0, epsilon = 0.01);
}

#[test]
fn rows_in_any_order_give_the_same_tracks() {
    let (sorted, reversed) = (walker(0..20), walker((0..20).rev()));
    for folder in [&sorted, &reversed] {
        track(folder, &[]);
    }
    assert_eq!(csv_rows(&sorted), csv_rows(&reversed));
}

#[test]
fn missing_frames_are_coasted_through_online_and_filled_offline() {
    let folder = walker((0..10).chain(13..20));
    track(&folder, &[]);
    assert_eq!(csv_frames(&folder), Vec::from_iter((2..=10).chain(13..20)));
    track(&folder, &["--offline"]);
    assert_eq!(csv_frames(&folder), Vec::from_iter(0..20));
}

#[test]
fn a_detector_that_runs_on_every_fifth_frame_is_not_taken_to_miss_the_others() {
    let folder = walker((0..100).step_by(5));
    track(&folder, &[]);
    assert_eq!(csv_frames(&folder), Vec::from_iter((5..100).step_by(5)));
}

#[test]
fn a_leap_of_billions_of_frames_ends_the_track_at_once() {
    let folder = walker((0..10).chain(9_000_000_000..9_000_000_010));
    assert_eq!(track(&folder, &[])["tracks"], 2);
}

#[test]
fn stated_times_are_used_and_written_back() {
    let folder = folder_with(&lines("time,x,y\n", 0..9, |step| {
        format!("{},{step},0", 1_700_000_000 + step)
    }));
    track(&folder, &[]);
    let last = csv_rows(&folder).pop().unwrap();
    assert_eq!(last.time.unwrap().to_string(), "1700000008");
    assert_abs_diff_eq!(last.velocity.unwrap().x, 1.0, epsilon = 0.01);
}

#[test]
fn image_boxes_keep_their_class_and_depth() {
    let header = "frame,label,x1,y1,x2,y2,depth_m\n";
    let folder =
        folder_with(&lines(header, 0..9, |frame| format!("{frame},forklift,10,20,50,120,7.5")));
    track(&folder, &[]);
    let last = csv_rows(&folder).pop().unwrap();
    assert_eq!(
        (last.class.name(), last.depth, last.image_box.unwrap().right),
        ("forklift", Some(7.5), 50.0)
    );
}

#[test]
fn motchallenge_rows_come_back_as_such_at_the_sequences_own_rate() {
    let folder = tempdir().unwrap();
    // Two and a half seconds at the default rate, and so too long to live through.
    let frames = (1..40).chain(65..100);
    fs::create_dir(folder.path().join("det")).unwrap();
    let rows = lines("", frames, |frame| format!("{frame},-1,{frame},50,40,100,0.9,-1,-1,-1"));
    fs::write(folder.path().join("det/det.txt"), rows).unwrap();
    let command = ["track", "det/det.txt", "--out", "new/out"];
    assert_eq!(json(folder.path(), &command)["tracks"], 2);
    fs::write(folder.path().join("seqinfo.ini"), "[Sequence]\nframeRate=30\n").unwrap();
    assert_eq!(json(folder.path(), &command)["tracks"], 1);
    let last = mot::read(folder.path().join("new/out")).unwrap().pop().unwrap();
    assert_abs_diff_eq!(last.image_box.left, 99.0, epsilon = 0.1);
}

#[test]
fn kitti_image_boxes_are_projections_narrowed_for_pedestrians_unless_a_detector_drew_them() {
    let folder = tempdir().unwrap();
    let calibration = StereoCalibration::ideal(ImageSize { width: 1242, height: 375 }, 720.0, 0.5);
    perception::io::camera::write_kitti_calibration(folder.path().join("calib"), &calibration)
        .unwrap();
    let objects =
        [(Class::Car, 4.0, 1.0), (Class::Pedestrian, 0.0, 1.0), (Class::Pedestrian, -4.0, 0.6)];
    let row = |frame, (class, y, tightness): (Class, f64, f64)| {
        let shape = Box3::new([12.0, y, -0.8], [0.8, 0.8, 1.7], 0.0);
        let mut image_box = calibration.left_camera().project_box(&shape).unwrap();
        image_box.right = image_box.left + tightness * image_box.width();
        kitti::Row {
            frame,
            class,
            image_box,
            box3: Some(shape),
            score: Some(0.9),
            ..Default::default()
        }
    };
    let rows: Vec<_> =
        (0..9).flat_map(|frame| objects.clone().map(|object| row(frame, object))).collect();
    kitti::write(folder.path().join("in"), &rows).unwrap();
    for (flags, shares) in [(&["--calib", "calib"][..], [1.0, 0.72, 1.0]), (&[], [1.0; 3])] {
        track(&folder, flags);
        let tracks = kitti::read(folder.path().join("out")).unwrap();
        for ((track, seen), share) in tracks[tracks.len() - 3..].iter().zip(&rows).zip(shares) {
            assert_abs_diff_eq!(
                track.image_box.width(),
                share * seen.image_box.width(),
                epsilon = 1e-3
            );
            assert_abs_diff_eq!(track.box3.unwrap().iou(&seen.box3.unwrap()), 1.0, epsilon = 1e-4);
        }
    }
}

#[test]
fn each_tracker_and_the_settings_file_take_effect() {
    let folder = walker((0..10).chain(11..20));
    for (name, tracks) in
        [("kalman", 1), ("acceleration", 1), ("kalman-hu", 2), ("kalman_hu_adj", 1)]
    {
        assert_eq!(track(&folder, &["--tracker", name])["tracks"], tracks, "{name}");
    }
    fs::write(folder.path().join("config"), "[life]\nlifetime = 0\n").unwrap();
    assert_eq!(track(&folder, &["--config", "config"])["tracks"], 2);
}

#[test]
fn the_settings_in_the_manual_are_the_defaults() {
    let listing = include_str!("../../../docs/tracking.md").split("```toml").nth(1).unwrap();
    let documented: TrackSettings = toml::from_str(listing.split("```").next().unwrap()).unwrap();
    assert_eq!(documented, TrackSettings::default());
}

#[test]
fn an_empty_file_gives_an_empty_file() {
    let folder = folder_with("");
    assert_eq!(track(&folder, &["--offline"])["rows"], 0);
    assert_eq!(fs::read(folder.path().join("out")).unwrap(), b"");
}

#[test]
fn raw_scores_are_refused_until_they_are_called_logits() {
    let folder =
        folder_with(&lines("frame,x,y,score\n", 0..9, |frame| format!("{frame},0,0,{frame}")));
    let message = failure(folder.path(), &TRACK);
    assert!(
        message.contains("line 4: the score 2") && message.contains("--scores logit"),
        "{message}"
    );
    assert_eq!(track(&folder, &["--scores", "logit"])["tracks"], 1);
}

#[test]
fn bad_input_is_named_and_leaves_earlier_output_whole() {
    for (detections, flags, cause) in [
        ("frame,x,y\n0,1,1\n1,one,1\n", &[][..], "line 3"),
        ("frame,time,x,y\n0,5,1,1\n1,4.5,1,1\n", &[], "line 3: frame 1 at time 4.5 s"),
        ("time,x,y\n5,1,1\n6,1,1\n5,1,1\n", &[], "line 4"),
        ("1,-1,5,5,20,40,1\n2,-1,5,5,-20,40,1\n", &[], "line 2: the detection has a negative size"),
        ("frame,x,y\n0,1,1\n", &["--rate", "0"], "`rate` is 0"),
        ("1,-1,5,5,20,40,1\n", &["--tracker", "acceleration"], "image boxes"),
    ] {
        let folder = folder_with(detections);
        fs::write(folder.path().join("out"), "earlier").unwrap();
        let message = failure(folder.path(), &[&TRACK, flags].concat());
        assert!(message.contains(cause), "{message}");
        assert_eq!(fs::read(folder.path().join("out")).unwrap(), b"earlier");
    }
}

#[test]
fn no_input_is_overwritten() {
    let folder = walker(0..3);
    fs::write(folder.path().join("config"), "").unwrap();
    for out in ["./in", "config"] {
        let message = failure(folder.path(), &["track", "in", "--config", "config", "--out", out]);
        assert!(message.contains("would be overwritten"), "{message}");
    }
}

const TRAIN: [u32; 10] = [0, 2, 3, 4, 5, 7, 9, 11, 17, 20];
const VAL: [u32; 11] = [1, 6, 8, 10, 12, 13, 14, 15, 16, 18, 19];

/// Prints a class's scores as percentages, and returns its HOTA.
fn hota(case: &str, scores: &Value, class: &str) -> f64 {
    let percent = |figure: &Value| 100.0 * figure.as_f64().unwrap();
    let scores = &scores["classes"][class];
    let [hota, mota, idf1] = ["hota", "mota", "idf1"].map(|name| percent(&scores[name]));
    let in_3d = scores.get("3d").map(|scores| format!(", 3D HOTA {:.1}", percent(&scores["hota"])));
    println!(
        "{case}, {class}: HOTA {hota:.1}, MOTA {mota:.1}, IDF1 {idf1:.1}{}",
        in_3d.unwrap_or_default()
    );
    hota
}

/// The HOTA of cars and of pedestrians.
fn kitti_hota(detections: &str, sequences: &[u32], flags: &[&str]) -> [f64; 2] {
    let folder = tempdir().unwrap();
    for name in sequences.iter().map(|sequence| format!("{sequence:04}.txt")) {
        let [input, calib] =
            [detections, "calib"].map(|kind| data(&format!("kitti-tracking/{kind}/{name}")));
        json(
            folder.path(),
            &[&["track", &input, "--calib", &calib, "--out", &name], flags].concat(),
        );
    }
    let scores = json(folder.path(), &["eval", "kitti", &data("kitti-tracking/label_02"), "."]);
    ["car", "pedestrian"]
        .map(|class| hota(&format!("{detections} {sequences:?} {flags:?}"), &scores, class))
}

fn mot_hota(sequence: &str, flags: &[&str]) -> f64 {
    let (folder, sequence) = (tempdir().unwrap(), data(sequence));
    json(
        folder.path(),
        &[&["track", &format!("{sequence}/det.txt"), "--out", "out.txt"], flags].concat(),
    );
    let scores = json(folder.path(), &["eval", "mot", &format!("{sequence}/gt.txt"), "out.txt"]);
    hota(
        &format!("{} {flags:?}", Path::new(&sequence).file_name().unwrap().display()),
        &scores,
        "pedestrian",
    )
}

#[test]
#[ignore = "needs PERCEPTION_DATA"]
fn kitti_3d_detections_are_tracked_better_than_by_the_published_trackers() {
    let [car, pedestrian] = kitti_hota("detections-3d", &VAL, &[]);
    assert!(car >= 77.5 && pedestrian >= 52.0);
    let [refined_car, refined_pedestrian] = kitti_hota("detections-3d", &VAL, &["--offline"]);
    assert!(refined_car >= 79.5 && refined_pedestrian >= 54.0);
    assert!(kitti_hota("detections-3d", &TRAIN, &[])[0] >= 76.0);
    for baseline in ["kalman-hu", "kalman-hu-adj"] {
        assert!(kitti_hota("detections-3d", &VAL, &["--tracker", baseline])[0] < car);
    }
}

#[test]
#[ignore = "needs PERCEPTION_DATA"]
fn kitti_image_detections_are_tracked_better_than_by_bytetrack() {
    assert!(kitti_hota("detections-2d", &[16, 17], &[])[1] >= 57.0);
    assert!(kitti_hota("detections-2d", &[16, 17], &["--offline"])[1] >= 58.0);
    assert!(kitti_hota("detections-2d", &VAL, &[])[0] >= 80.0);
}

#[test]
#[ignore = "needs PERCEPTION_DATA"]
fn people_seen_by_fixed_cameras_are_tracked_with_the_same_defaults() {
    assert!(mot_hota("pets09", &["--rate", "7"]) >= 41.0);
    assert!(mot_hota("pets09", &[]) >= 41.0);
    assert!(mot_hota("pets09", &["--rate", "7", "--offline"]) >= 45.0);
    assert!(mot_hota("mot15/TUD-Campus", &["--rate", "25"]) >= 53.0);
    assert!(mot_hota("mot15/TUD-Stadtmitte", &["--rate", "25"]) >= 53.0);
}

#[test]
#[ignore = "needs PERCEPTION_DATA"]
fn the_learned_tracker_is_within_a_point_of_the_default_on_kitti_3d_detections() {
    let [kalman, learned] =
        ["kalman", "learned"].map(|name| kitti_hota("detections-3d", &VAL, &["--tracker", name]));
    assert!(kalman.iter().zip(learned).all(|(kalman, learned)| learned >= kalman - 1.0));
}
