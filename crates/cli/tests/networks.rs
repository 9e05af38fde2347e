//! `detect`, `embed` and `train reid`.

mod common;

use std::path::Path;
use std::process::Command;

use common::{data, failure, json};
use perception::io::{camera, kitti};
use perception::reid::ColourStripes;
use perception::{Detection, ImageSize, RgbImage};
use tempfile::TempDir;

/// A folder that holds `crops`, a folder of plain images with these names.
fn crops<'a>(names: impl IntoIterator<Item = &'a str>) -> TempDir {
    let folder = TempDir::new().unwrap();
    std::fs::create_dir(folder.path().join("crops")).unwrap();
    for (name, shade) in names.into_iter().zip(0..) {
        let image = RgbImage::filled(ImageSize::new(16, 32), [250 - 30 * shade, 30 * shade, 40]);
        camera::write_rgb(folder.path().join("crops").join(name), image.view()).unwrap();
    }
    folder
}

/// Each row's name, as written, and its last `length` cells.
fn embeddings(path: &Path, length: usize) -> Vec<(String, Vec<f32>)> {
    let parse = |line: &str| {
        let mut cells: Vec<_> = line.rsplitn(length + 1, ',').collect();
        (
            cells.pop().unwrap().to_owned(),
            cells.iter().rev().map(|cell| cell.parse().unwrap()).collect(),
        )
    };
    std::fs::read_to_string(path).unwrap().lines().map(parse).collect()
}

#[test]
fn embed_needs_no_model_and_keeps_names_as_text_in_natural_order() {
    let folder = crops(["10.png", "2.png", "=A1.png", "b, c.png"]);
    let report = json(folder.path(), &["embed", "crops", "--out", "new/looks.csv"]);
    assert_eq!(report["length"], ColourStripes::LENGTH);
    let rows = embeddings(&folder.path().join("new/looks.csv"), ColourStripes::LENGTH);
    let names: Vec<_> = rows.iter().map(|(name, _)| name.as_str()).collect();
    assert_eq!(names[..2], ["2.png", "10.png"]);
    assert!(names[2].contains("'=A1.png") && names[3] == "\"b, c.png\"", "{names:?}");
    let image = camera::read_rgb(folder.path().join("crops/2.png")).unwrap();
    let person = Detection::new(image.size().bounds()).into();
    assert_eq!(rows[0].1, ColourStripes.describe(image.view(), &person));
}

#[test]
fn a_missing_model_is_named_and_an_input_is_never_the_output() {
    let folder = crops(["1.png"]);
    let message = failure(
        folder.path(),
        &["detect", "crops", "--detector", "models/yolox.onnx", "--out", "out.txt"],
    );
    assert!(message.starts_with("error: models/yolox.onnx: "), "{message}");
    assert!(
        failure(folder.path(), &["embed", "crops", "--out", "crops/1.png"])
            .contains("would be overwritten")
    );
}

#[test]
fn without_the_runtime_the_message_says_how_to_install_it() {
    let folder = crops(["1.png"]);
    std::fs::write(folder.path().join("model.onnx"), "").unwrap();
    let output = (Command::new(env!("CARGO_BIN_EXE_perception")).current_dir(&folder))
        .args(["detect", "crops", "--detector", "model.onnx", "--out", "out.txt"])
        .env("ORT_DYLIB_PATH", folder.path().join("absent.so"))
        .output()
        .unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(
        message.contains("absent.so") && message.contains("pip install onnxruntime"),
        "{message}"
    );
}

#[test]
fn a_folder_is_taken_for_a_detr_which_needs_the_full_build() {
    let folder = crops(["1.png"]);
    let message =
        failure(folder.path(), &["detect", "crops", "--detector", "crops", "--out", "out.txt"]);
    assert!(
        message.contains(if cfg!(feature = "full") { "config.json" } else { "`full` feature" }),
        "{message}"
    );
}

#[test]
#[ignore = "needs PERCEPTION_DATA and ONNX Runtime"]
fn detect_writes_the_same_kitti_rows_on_any_number_of_threads() {
    let (folder, images, model) = (
        TempDir::new().unwrap(),
        data("kitti-tracking/image_02/0016"),
        data("models/yolox_nano.onnx"),
    );
    let [one, three] = ["1", "3"].map(|threads| {
        let report = json(
            folder.path(),
            &["detect", &images, "--detector", &model, "--out", "out.txt", "--threads", threads],
        );
        assert!(
            report["classes"]["pedestrian"].as_u64() > Some(18) && report["ms"]["total"].is_f64(),
            "{report}"
        );
        kitti::read(folder.path().join("out.txt")).unwrap()
    });
    assert_eq!(one, three);
    assert_eq!(one.last().map(|row| (row.frame, row.id)), Some((2, None)));
}

#[cfg(feature = "full")]
#[test]
fn a_crop_that_does_not_say_who_it_shows_is_named() {
    let folder = crops(["0001_c1_1.png", "holiday.png"]);
    let message = failure(folder.path(), &["train", "reid", "--data", "crops"]);
    assert!(
        message.contains("holiday.png") && message.contains("the person and the camera"),
        "{message}"
    );
}

#[cfg(feature = "full")]
#[test]
#[ignore = "needs the hub"]
fn what_train_reid_writes_is_an_embedder() {
    let names = [
        "1_c1.png",
        "1_c2s1_9.png",
        "2_c1.png",
        "2_c2.png",
        "3_c1.png",
        "3_c2.png",
        "4_c1.png",
        "4_c2.png",
        "-1_c1.png",
    ];
    let folder = crops(names);
    let report = json(
        folder.path(),
        &[
            "train",
            "reid",
            "--data",
            "crops",
            "--architecture",
            "siamese",
            "--epochs",
            "2",
            "--steps",
            "3",
        ],
    );
    assert_eq!(report["epochs"], 2);
    json(
        folder.path(),
        &["embed", "crops", "--embedder", "reid.safetensors", "--out", "looks.csv"],
    );
    assert_eq!(embeddings(&folder.path().join("looks.csv"), 256).len(), names.len());
}
