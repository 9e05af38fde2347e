//! `lidar` and `cluster`, as a user runs them.

mod common;

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use common::{data, failure, json};
use perception::io::tracks_csv::{self, Row};
use perception::{Class, TrackId};

const SITE: &str = "[[events.line]]\nname = 'gate'\nfrom = [15, -20]\nto = [15, 20]\n";

/// A folder with `frames` simulated frames in `frames/`.
fn recording(frames: usize) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    json(
        folder.path(),
        &["simulate", "--out", "frames", "--sensor", "spinning16", "--frames", &frames.to_string()],
    );
    folder
}

fn paths(file: &Path) -> Vec<Vec<Row>> {
    let mut paths = BTreeMap::<TrackId, Vec<Row>>::new();
    tracks_csv::read(file)
        .unwrap()
        .into_iter()
        .for_each(|row| paths.entry(row.track.id).or_default().push(row));
    paths.into_values().collect()
}

#[test]
fn with_no_input_it_scores_a_simulated_street_and_writes_its_files() {
    let folder = tempfile::tempdir().unwrap();
    let report = json(folder.path(), &["lidar"]);
    assert!(report["scores"]["mota"].as_f64().unwrap() > 0.85);
    for stage in ["filter", "cluster", "track", "classify", "total"] {
        assert!(report["ms"][stage].as_f64().unwrap() > 0.0 && report["ms_p99"][stage].is_number());
    }
    for name in ["tracks.csv", "events.jsonl", "replay.html", "overview.png"] {
        assert!(fs::metadata(folder.path().join("out").join(name)).unwrap().len() > 50, "{name}");
    }
}

#[test]
fn a_bad_frame_is_named_and_the_tracks_before_it_are_kept() {
    let folder = recording(40);
    fs::write(folder.path().join("frames/000030.pcd"), "not a cloud").unwrap();
    assert!(failure(folder.path(), &["lidar", "frames"]).contains("000030.pcd"));
    let written = || fs::read(folder.path().join("out/tracks.csv")).unwrap();
    assert_eq!(
        tracks_csv::read(folder.path().join("out/tracks.csv")).unwrap().last().unwrap().frame,
        29
    );

    let before = written();
    fs::write(folder.path().join("frames/000000.pcd"), "not a cloud").unwrap();
    failure(folder.path(), &["lidar", "frames"]);
    assert_eq!(written(), before);
}

#[test]
fn a_run_that_fails_halfway_leaves_an_earlier_runs_files_and_puts_its_own_beside_them() {
    let folder = recording(40);
    let read = |name: &str| fs::read(folder.path().join("out").join(name)).unwrap();
    let files = || ["tracks.csv", "events.jsonl", "replay.html", "overview.png"].map(read);
    (0..2).for_each(|_| drop(json(folder.path(), &["lidar", "frames"])));
    assert_eq!(fs::read_dir(folder.path().join("out")).unwrap().count(), 4);
    let before = files();
    fs::write(folder.path().join("frames/000030.pcd"), "not a cloud").unwrap();
    failure(folder.path(), &["lidar", "frames"]);
    assert!(files() == before);
    let partial = read("tracks.partial-1.csv");
    assert!(
        partial.len() > 200 && partial.len() < before[0].len() && before[0].starts_with(&partial)
    );
}

#[test]
#[cfg(unix)]
fn a_run_that_is_interrupted_or_killed_goes_on_to_what_one_run_writes() {
    use std::process::{Command, Stdio};
    let folder = recording(700);
    let at = |name: &str| folder.path().join(name);
    fs::write(at("site.toml"), SITE).unwrap();
    let arguments =
        |out, state| ["lidar", "frames", "--config", "site.toml", "--out", out, "--state", state];

    // Frames without times count as new, so they are named by their times.
    for frame in 0..700 {
        let timed = format!("frames/{}.{}00000000.pcd", 1_600_000_000 + frame / 10, frame % 10);
        fs::rename(at(&format!("frames/{frame:06}.pcd")), at(&timed)).unwrap();
    }
    let timed = json(folder.path(), &arguments("timed", "timed.state"));

    // A run cannot get far ahead of whoever reads its stream, so each signal finds it under way. The
    // last comes around the second save of the state.
    for (signal, lines) in [("-KILL", 30), ("-INT", 20), ("-KILL", 599)] {
        let mut child = Command::new(env!("CARGO_BIN_EXE_perception"));
        child.current_dir(&folder).args(arguments("parts", "parts.state")).arg("--stream");
        let mut child = child.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut stream =
            std::io::BufRead::lines(std::io::BufReader::new(child.stdout.take().unwrap()));
        stream.nth(lines);
        Command::new("sh").args(["-c", &format!("kill {signal} {}", child.id())]).status().unwrap();
        stream.for_each(drop);
        let has_finished = child.wait().unwrap().success();
        assert!(signal != "-INT" || has_finished && at("parts/replay.html").exists());
    }
    assert_eq!(json(folder.path(), &arguments("parts", "parts.state"))["counts"], timed["counts"]);
    assert!(at("parts/tracks.unsaved-1.csv").exists());
    for name in ["tracks.csv", "events.jsonl"] {
        assert!(
            fs::read(at("parts").join(name)).unwrap() == fs::read(at("timed").join(name)).unwrap()
        );
    }
}

#[test]
#[cfg(unix)]
fn a_run_that_dies_inside_a_save_leaves_the_last_state_whole() {
    const LIMIT: u64 = 32 * 512;
    let folder = recording(30);
    let at = |name: &str| folder.path().join(name);
    fs::create_dir(at("rest")).unwrap();
    fs::create_dir(at("states")).unwrap();
    let arguments = |input, out, state| ["lidar", input, "--out", out, "--state", state];
    json(folder.path(), &arguments("frames", "whole", "whole.state"));
    for name in (20..30).map(|frame| format!("{frame:06}.pcd")) {
        fs::rename(at("frames").join(&name), at("rest").join(&name)).unwrap();
    }
    json(folder.path(), &arguments("frames", "parts", "states/parts"));
    let saved = fs::read(at("states/parts")).unwrap();

    // The system kills a process at the write that takes a file past the limit. Only the state is so large.
    let script = format!("ulimit -c 0; ulimit -f {}; exec \"$0\" \"$@\"", LIMIT / 512);
    let mut shell = std::process::Command::new("sh");
    shell.current_dir(&folder).args(["-c", &script, env!("CARGO_BIN_EXE_perception")]);
    let killed = shell.args(arguments("rest", "parts", "states/parts")).output().unwrap();
    assert_eq!(killed.status.code(), None);
    let sizes = fs::read_dir(at("states")).unwrap().map(|it| it.unwrap().metadata().unwrap().len());
    let half_written = Vec::from_iter(sizes.filter(|&size| size != saved.len() as u64));
    // Some shells count the limit in blocks of twice the size.
    assert!(half_written == [LIMIT] || half_written == [2 * LIMIT], "{half_written:?}");

    assert!(fs::read(at("states/parts")).unwrap() == saved);
    json(folder.path(), &arguments("rest", "parts", "states/parts"));
    for name in ["tracks.csv", "events.jsonl"] {
        let [parts, whole] = ["parts", "whole"].map(|out| fs::read(at(out).join(name)).unwrap());
        assert!(parts == whole, "{name}");
    }
}

#[test]
fn two_runs_that_share_a_state_write_what_one_run_does() {
    let folder = recording(120);
    let at = |name: &str| folder.path().join(name);
    fs::write(at("site.toml"), SITE).unwrap();
    let lidar = |input, out: &str| {
        json(
            folder.path(),
            &[
                "lidar",
                input,
                "--config",
                "site.toml",
                "--out",
                out,
                "--state",
                &format!("{out}.state"),
            ],
        )
    };
    let whole = lidar("frames", "whole");
    fs::create_dir(at("rest")).unwrap();
    for name in (70..120).map(|frame| format!("{frame:06}.pcd")) {
        fs::rename(at("frames").join(&name), at("rest").join(&name)).unwrap();
    }
    lidar("frames", "parts");
    assert_eq!(lidar("rest", "parts")["counts"], whole["counts"]);
    assert!(!whole["counts"].as_array().unwrap().is_empty());
    for name in ["tracks.csv", "events.jsonl"] {
        assert_eq!(
            fs::read_to_string(at("parts").join(name)).unwrap(),
            fs::read_to_string(at("whole").join(name)).unwrap()
        );
    }
}

#[test]
fn a_misspelt_setting_is_named_with_its_line() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("site.toml"), "[filter.adaptive]\nmargim = 0.2\n").unwrap();
    let message = failure(folder.path(), &["lidar", "--config", "site.toml"]);
    assert!(message.contains("site.toml, line 2") && message.contains("margim"), "{message}");
}

#[test]
fn a_command_without_settings_does_not_ignore_a_settings_file() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.toml"), "unit = 'mm'\n").unwrap();
    for command in ["info a", "classify a", "segment a --out b", "embed a --out b", "eval mot a b"]
    {
        let args: Vec<_> = command.split(' ').chain(["--config", "a.toml"]).collect();
        let message = failure(folder.path(), &args);
        assert!(message.contains("a.toml, line 1") && message.contains("`unit`"), "{message}");
    }
}

#[test]
fn cluster_writes_one_label_a_point_and_never_over_its_input() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("yard.txt"), "x,y,z\n9,9,9\n0,0,0\n0.3,0,0\nnan,0,0\n0.6,0,0\n")
        .unwrap();
    json(
        folder.path(),
        &["cluster", "yard.txt", "--eps", "0.5", "--min-points", "3", "--out", "labels"],
    );
    assert_eq!(
        fs::read_to_string(folder.path().join("labels/yard.txt")).unwrap(),
        "-1\n0\n0\n-1\n0\n"
    );
    assert!(failure(folder.path(), &["cluster", "yard.txt", "--out", "."]).contains("overwritten"));
    assert!(
        failure(folder.path(), &["cluster", "yard.txt", "--eps", "-1", "--out", "labels"])
            .contains("`eps` is -1")
    );
}

#[test]
fn two_clouds_of_one_name_do_not_share_a_file_of_labels() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["yard.csv", "yard.xyz"] {
        fs::write(folder.path().join(name), "1 2 3\n").unwrap();
    }
    for command in ["cluster", "segment"] {
        let message = failure(folder.path(), &[command, ".", "--out", "labels"]);
        assert!(message.contains("two inputs are named yard"), "{message}");
    }
}

fn real_paths(recording: &str) -> Vec<Vec<Row>> {
    let folder = tempfile::tempdir().unwrap();
    json(folder.path(), &["lidar", &data(recording)]);
    paths(&folder.path().join("out/tracks.csv"))
}

#[test]
#[ignore = "needs PERCEPTION_DATA"]
fn the_two_people_indoors_are_two_pedestrians_from_their_first_steps_to_the_end() {
    let paths = real_paths("lidar/indoor-two-people");
    assert_eq!(paths.len(), 2);
    for (path, [start, end]) in
        paths.iter().zip([[[6.0, -3.0], [0.3, -6.0]], [[6.6, -1.8], [3.0, -2.8]]])
    {
        let from = |row: &Row, [x, y]: [f64; 2]| {
            (row.track.shape.center.x - x).hypot(row.track.shape.center.y - y)
        };
        assert!(
            from(&path[0], start) < 1.2 && from(path.last().unwrap(), end) < 0.7,
            "{:?}",
            path[0]
        );
        assert!(path.iter().map(|row| row.frame).eq(path[0].frame..200));
        assert!(path[5..].iter().all(|row| row.track.class == Class::Pedestrian));
    }
}

#[test]
#[ignore = "needs PERCEPTION_DATA"]
fn each_passing_car_has_one_id_at_its_speed_and_nothing_that_stands_has_any() {
    let paths = real_paths("lidar/street-queue");
    let (passing, others): (Vec<_>, Vec<_>) = paths.iter().partition(|path| {
        (path[0].track.shape.center.y - 20.5).abs() < 1.5 && path[0].track.shape.center.x < 40.0
    });
    assert_eq!(passing.len(), 2);
    for row in passing.into_iter().flatten() {
        assert!((row.track.speed() / 11.0 - 1.0).abs() < 0.15, "{row:?}");
    }
    // Nobody is on foot here, though a car that creeps shows in pieces of a person's size.
    assert!(
        paths
            .iter()
            .flatten()
            .all(|row| ![Class::Pedestrian, Class::Animal].contains(&row.track.class))
    );
    // What else moves: the car behind, the trucks in the lane to the right, and traffic on the far ramp.
    for path in others {
        let [x, y, _] = path[0].track.shape.center.into();
        assert!(
            (-10.0..-3.0).contains(&x) && y.abs() < 1.5 || (-6.0..-2.0).contains(&y) || x > 50.0,
            "{:?}",
            path[0]
        );
    }
}
