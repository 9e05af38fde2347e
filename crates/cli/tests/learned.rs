//! `perception track --tracker learned` and `perception train tracker`, run as a user would.

mod common;

use std::fs;

use common::{failure, json};
use perception::deep_tracker::published::PublishedNetwork;
use tempfile::TempDir;

const TRACK: [&str; 6] = ["track", "points.csv", "--out", "tracks.csv", "--tracker", "learned"];

/// A folder with half a minute of one point that goes round a bend.
fn bend() -> TempDir {
    let row = |frame: i32| {
        let (sin, cos) = (f64::from(frame) / 100.0).sin_cos();
        format!("{frame},{},{},0\n", 20.0 * cos, 20.0 * sin)
    };
    let folder = tempfile::tempdir().unwrap();
    let text = "frame,x,y,z\n".to_owned() + &String::from_iter((0..300).map(row));
    fs::write(folder.path().join("points.csv"), text).unwrap();
    folder
}

#[test]
fn points_are_tracked_online_and_offline() {
    let folder = bend();
    assert_eq!(json(folder.path(), &TRACK)["tracks"], 1);
    assert_eq!(json(folder.path(), &[&TRACK[..], &["--offline"]].concat())["rows"], 300);
}

#[test]
fn image_boxes_and_the_wrong_weights_are_refused_with_the_reason() {
    let folder = bend();
    PublishedNetwork::blank_weights().save(folder.path().join("other")).unwrap();
    let message = failure(folder.path(), &[&TRACK[..], &["--weights", "other"]].concat());
    assert!(message.contains("other: the weights are of a published tracker"), "{message}");
    let message = failure(folder.path(), &[&TRACK[..4], &["--weights", "other"]].concat());
    assert!(message.contains("needs --tracker learned"), "{message}");
    fs::write(folder.path().join("points.csv"), "1,-1,5,5,20,40,1\n").unwrap();
    assert!(
        failure(folder.path(), &TRACK).contains("is learned, but must be one that takes image")
    );
}

#[test]
#[cfg(feature = "full")]
fn weights_trained_on_a_users_tracks_can_be_tracked_with() {
    use perception::{Box3, Timestamp, Track, TrackId};

    let folder = bend();
    for (name, frames) in [("long.csv", 300), ("short.csv", 5)] {
        let mut file = perception::io::tracks_csv::Writer::create(folder.path().join(name));
        for frame in 0..frames {
            let seconds = frame as f64 / 10.0;
            let walker = Track::new(TrackId(1), Box3::point([seconds, seconds.sin(), 0.0]));
            file.write(frame, Timestamp::from_seconds(seconds), &[walker]).unwrap();
        }
    }
    let train =
        |data| ["train", "tracker", "--fine-tune", "--epochs", "1", "--steps", "5", "--data", data];
    assert!(failure(folder.path(), &train("short.csv")).contains("short.csv: no track lasts 2 s"));
    assert_eq!(json(folder.path(), &train("long.csv"))["epochs"], 1);
    let report = json(folder.path(), &[&TRACK[..], &["--weights", "tracker.safetensors"]].concat());
    assert_eq!(report["tracks"], 1);
}
