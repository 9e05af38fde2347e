//! `perception disparity`, run as a user would.

mod common;

use std::path::Path;

use common::{failure, json};
use perception::io::camera::{read_kitti_disparity, read_pfm, write_gray, write_kitti_calibration};
use perception::{Image, ImageSize, StereoCalibration};
use tempfile::TempDir;

const SIZE: ImageSize = ImageSize::new(300, 60);

fn write_wall(path: &Path, size: ImageSize, shift: usize) {
    let speck = |x: usize, y: usize| (((x * 7919 + y * 104_729) as u64).pow(2) % 65_521) as u8;
    write_gray(path, Image::from_fn(size, |x, y| speck(x + shift, y)).view()).unwrap();
}

/// Folders `left` and `right` with frames 2 and 10, whose disparities are their numbers plus ten.
fn recording() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for side in ["left", "right"] {
        std::fs::create_dir(folder.path().join(side)).unwrap();
        for frame in [2, 10] {
            let shift = if side == "left" { 0 } else { frame + 10 };
            write_wall(&folder.path().join(format!("{side}/{frame}.png")), SIZE, shift);
        }
    }
    std::fs::write(folder.path().join("left/times.txt"), "0\n0.1\n").unwrap();
    folder
}

#[test]
fn folders_give_one_kitti_map_for_each_pair() {
    let folder = recording();
    let report = json(folder.path(), &["disparity", "left", "right", "--out", "maps"]);
    assert_eq!(report["pairs"], 2);
    assert!(
        report["ms"]["total"].as_f64().unwrap() > 0.0 && report["density"].as_f64().unwrap() > 0.85
    );
    for frame in [2, 10] {
        let map = read_kitti_disparity(folder.path().join(format!("maps/{frame}.png"))).unwrap();
        assert_eq!(map.known(150, 30).map(f32::round), Some(frame as f32 + 10.0));
        assert_eq!(map.known(2, 30), None);
    }
}

#[test]
fn a_range_that_png_cannot_hold_needs_pfm() {
    let folder = recording();
    let args = [
        "disparity",
        "left/2.png",
        "right/2.png",
        "--out",
        "maps",
        "--disparities",
        "300",
        "--fill",
    ];
    assert!(failure(folder.path(), &args).contains("add --pfm"));
    json(folder.path(), &[&args[..], &["--pfm"]].concat());
    assert_eq!(read_pfm(folder.path().join("maps/2.pfm")).unwrap().density(), 1.0);
}

#[test]
fn raw_images_are_rectified_by_a_ros_calibration() {
    let folder = recording();
    // The right principal point is moved by four pixels in rectification, which takes four off the disparity.
    for (side, cx, tx) in [("left", 150, 0), ("right", 154, -30)] {
        let text = format!(
            "image_width: 300\nimage_height: 60\ncamera_matrix:\n  data: [300, 0, 150, 0, 300, 30, 0, 0, 1]\n\
             distortion_coefficients:\n  data: [0, 0, 0, 0, 0]\nrectification_matrix:\n  data: [1, 0, 0, 0, 1, 0, 0, 0, 1]\n\
             projection_matrix:\n  data: [300, 0, {cx}, {tx}, 0, 300, 30, 0, 0, 0, 1, 0]\n"
        );
        std::fs::write(folder.path().join(format!("{side}.yaml")), text).unwrap();
    }
    json(
        folder.path(),
        &[
            "disparity",
            "left",
            "right",
            "--out",
            "maps",
            "--calib",
            "left.yaml",
            "--calib",
            "right.yaml",
        ],
    );
    let map = read_kitti_disparity(folder.path().join("maps/10.png")).unwrap();
    assert_eq!(map.known(150, 30).map(f32::round), Some(16.0));
}

#[test]
fn each_mistake_is_named_and_the_images_stay_whole() {
    let folder = recording();
    let at = |name: &str| folder.path().join(name);
    let before = std::fs::read(at("left/2.png")).unwrap();
    write_wall(&at("small.png"), ImageSize::new(200, 60), 0);
    write_kitti_calibration(
        at("vga.txt"),
        &StereoCalibration::ideal(ImageSize::new(640, 480), 500.0, 0.1),
    )
    .unwrap();
    std::fs::write(at("typo.toml"), "disparites = 64").unwrap();
    for (args, cause) in [
        ("right left --out maps", "seem to be swapped"),
        ("left/2.png small.png --out maps", "300x60 but the right one is 200x60"),
        ("left small.png --out maps", "holds 2 image(s), but small.png holds 1"),
        ("left right --out left", "would be overwritten"),
        ("left/times.txt small.png --out maps", "not a PNG or JPEG image"),
        ("left right --out maps --calib vga.txt", "the calibration is for 640x480"),
        ("left right --out maps --disparities 0", "`disparities` is 0"),
        ("left right --out maps --config typo.toml", "disparites"),
    ] {
        let args: Vec<_> = std::iter::once("disparity").chain(args.split(' ')).collect();
        let message = failure(folder.path(), &args);
        assert!(message.contains(cause), "{message}");
    }
    assert_eq!(std::fs::read(at("left/2.png")).unwrap(), before);
}
