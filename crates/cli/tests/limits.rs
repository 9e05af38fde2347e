//! Input past a stated limit is refused before it costs memory or time.
#![cfg(target_os = "linux")]

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

/// Runs a command that has 1.5 GB of address space and 20 s of processor time. It must fail with a
/// message that names the limit.
fn assert_refused(folder: &Path, command: &str, limit: &str) {
    let script = format!("ulimit -v 1500000; ulimit -t 20; exec \"$0\" {command} --threads 1");
    let mut shell = Command::new("sh");
    shell.current_dir(folder).args(["-c", &script, env!("CARGO_BIN_EXE_perception")]);
    let output = shell.output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(1) && message.contains(limit), "{command}: {message}");
}

#[test]
fn a_header_that_claims_too_many_points_or_pixels() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, bytes: &[u8]| fs::write(folder.path().join(name), bytes).unwrap();
    write(
        "a.pcd",
        b"FIELDS x y z\nSIZE 4 4 4\nTYPE F F F\nPOINTS 33554433\nDATA binary_compressed\n",
    );
    let properties = "property float x\nproperty float y\nproperty float z";
    write(
        "a.ply",
        format!("ply\nformat ascii 1.0\nelement vertex 4000000000\n{properties}\nend_header\n")
            .as_bytes(),
    );
    for name in ["a.pcd", "a.ply"] {
        assert_refused(folder.path(), &format!("info {name}"), "33554432");
    }
    // A JPEG's header has no checksum. This one says 60,000 by 60,000.
    let frame = [0xff, 0xd8, 0xff, 0xc0, 0, 11, 8, 0xea, 0x60, 0xea, 0x60, 1, 1, 0x11, 0];
    write("a.jpg", &[&frame[..], &[0xff, 0xda, 0, 8, 1, 1, 0, 0, 63, 0, 0, 0xff, 0xd9]].concat());
    assert_refused(folder.path(), "disparity a.jpg a.jpg --out out", "67108864");
}

#[test]
fn a_file_of_three_gigabytes_in_any_role() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("small.csv"), "x,y,z\n1,2,3\n").unwrap();
    for name in ["a.bin", "a.csv", "a.laz", "a.png"] {
        File::create(folder.path().join(name)).unwrap().set_len(3 << 30).unwrap();
    }
    for command in [
        "info a.bin",
        "info a.laz",
        "track a.csv --out b.csv",
        "eval tracks a.csv a.csv",
        "disparity a.png a.png --out out",
        "lidar small.csv --config a.bin",
        "lidar small.csv --state a.bin",
        "classify small.csv --weights a.bin",
    ] {
        assert_refused(folder.path(), command, "2147483648");
    }
}

#[test]
fn tens_of_thousands_of_objects_in_one_place() {
    let folder = tempfile::tempdir().unwrap();
    let rows: String = (0..60_000).map(|row| format!("{},{row},1,2,3\n", row / 30_000)).collect();
    fs::write(folder.path().join("a.csv"), format!("frame,id,x,y,z\n{rows}")).unwrap();
    assert_refused(folder.path(), "track a.csv --out b.csv", "16777216");
    assert_refused(folder.path(), "eval tracks a.csv a.csv", "4194304");
}
