//! The readers, each given the bytes as a file of its format.

use std::path::PathBuf;
use std::sync::LazyLock;

use perception::io::{
    self, Coordinates, DetectionFormat, camera, detections_csv, kitti, mot, tracks_csv,
};

use crate::wire;

/// What parts a database from its write-ahead log in an input.
pub(crate) const LOG_FOLLOWS: &[u8] = b"--log--";

fn file(name: &str, bytes: &[u8]) -> PathBuf {
    static FOLDER: LazyLock<tempfile::TempDir> = LazyLock::new(|| tempfile::tempdir().unwrap());
    let path = FOLDER.path().join(name);
    std::fs::write(&path, bytes).unwrap();
    path
}

/// The value, if there is one. An error must be one line.
fn checked<T>(result: io::Result<T>) -> Option<T> {
    result.inspect_err(|error| assert!(!error.to_string().contains('\n'), "{error}")).ok()
}

fn recording(path: PathBuf) {
    for frame in checked(io::open(path)).into_iter().flatten().filter_map(checked) {
        let cloud = frame.cloud;
        assert!(cloud.intensity.as_ref().is_none_or(|values| values.len() == cloud.points.len()));
        let _ = io::check_metres(&cloud);
    }
}

pub fn pcd(bytes: &[u8]) {
    recording(file("a.pcd", bytes));
}

pub fn ply(bytes: &[u8]) {
    recording(file("a.ply", bytes));
}

pub fn las(bytes: &[u8]) {
    recording(file("a.laz", bytes));
}

pub fn cloud_table(bytes: &[u8]) {
    checked(io::read_cloud(file("a.csv", bytes), &Coordinates::default()));
}

/// What is no message in CDR is read as KITTI's or nuScenes's floats.
pub fn point_cloud2(bytes: &[u8]) {
    recording(file("a.bin", bytes));
}

pub fn rows(bytes: &[u8]) {
    let path = &file("a.txt", bytes);
    checked(DetectionFormat::of(path));
    checked(kitti::read(path));
    checked(kitti::read_objects(path));
    checked(mot::read(path));
    checked(mot::read_sequence_info(path));
    checked(detections_csv::read(path));
    checked(tracks_csv::read(path));
    checked(camera::read_poses(path));
    checked(camera::read_mots(path)).iter().flatten().take(2).for_each(|row| drop(row.mask()));
}

pub fn calibration(bytes: &[u8]) {
    let path = &file("a.txt", bytes);
    checked(camera::read_calibration(path));
    checked(camera::read_calibration_pair(path, path));
}

pub fn float_maps(bytes: &[u8]) {
    let path = &file("a", bytes);
    checked(camera::read_pfm(path));
    checked(camera::read_flo(path));
}

pub fn images(bytes: &[u8]) {
    let path = &file("a.png", bytes);
    checked(camera::read_rgb(path));
    checked(camera::read_kitti_disparity(path));
    checked(camera::read_kitti_flow(path));
}

pub fn ros1(bytes: &[u8]) {
    recording(file("a.bag", bytes));
}

pub fn mcap(bytes: &[u8]) {
    recording(file("a.mcap", bytes));
}

pub fn sqlite(bytes: &[u8]) {
    let end = bytes.windows(LOG_FOLLOWS.len()).position(|run| run == LOG_FOLLOWS);
    file("a.db3-wal", end.map_or(&[], |end| &bytes[end + LOG_FOLLOWS.len()..]));
    recording(file("a.db3", &bytes[..end.unwrap_or(bytes.len())]));
}

/// Live packets go through the same decoders.
pub fn capture(bytes: &[u8]) {
    recording(file("velodyne.pcap", bytes));
    file("ouster.json", wire::ouster_metadata([0, 63]).as_bytes());
    recording(file("ouster.pcap", bytes));
}

pub fn ouster_metadata(bytes: &[u8]) {
    static CAPTURE: LazyLock<PathBuf> =
        LazyLock::new(|| file("a.pcap", &wire::pcap(&wire::datagrams((0..6).map(wire::ouster)))));
    file("a.json", bytes);
    recording(CAPTURE.clone());
}
