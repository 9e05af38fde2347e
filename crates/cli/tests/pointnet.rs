//! `classify`, `segment` and `train`.

mod common;

use std::fs;
use std::path::Path;

use approx::assert_abs_diff_eq;
use common::{failure, json};
use perception::io::write_pcd;
use perception::sim::{ObjectConfig, ObjectGenerator};
use perception::{Class, Point, PointCloud};

/// A clear view of a simulated object.
fn object(class: &Class, seed: u64) -> Vec<Point> {
    let config = ObjectConfig {
        min_points: 200,
        hidden_share: 0.0,
        flawed_share: 0.0,
        ..ObjectConfig::default()
    };
    ObjectGenerator::new(config).unwrap().generate(class, seed).points
}

fn write(path: &Path, points: Vec<Point>) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    write_pcd(path, &PointCloud::new(points), &[]).unwrap();
}

#[test]
fn classify_names_each_file_s_class_and_says_unknown_of_a_speck() {
    let folder = tempfile::tempdir().unwrap();
    for class in &ObjectGenerator::CLASSES {
        write(&folder.path().join(format!("{class}.pcd")), object(class, 1));
    }
    fs::write(folder.path().join("unknown.csv"), "x,y,z\n1,2,3\n").unwrap();

    let answer = json(folder.path(), &["classify", "."]);
    let objects = answer["objects"].as_array().unwrap();
    assert_eq!(objects.len(), 6);
    for object in objects {
        assert_eq!(object["file"].as_str().unwrap().split('.').next(), object["class"].as_str());
    }
    let shares = objects[0]["probabilities"]
        .as_object()
        .unwrap()
        .values()
        .map(|share| share.as_f64().unwrap());
    assert_abs_diff_eq!(shares.sum::<f64>(), 1.0, epsilon = 1e-5);
    assert!(answer["ms"]["total"].as_f64().unwrap() > 0.0);
    assert_eq!(
        json(folder.path(), &["classify", ".", "--threads", "1"])["objects"],
        answer["objects"]
    );
}

#[test]
fn classify_names_bad_weights_and_millimetres() {
    let folder = tempfile::tempdir().unwrap();
    let millimetres =
        object(&Class::Car, 1).into_iter().map(|point| point.map(|metres| 1000.0 * metres));
    write(&folder.path().join("car.pcd"), millimetres.collect());
    let giant = &json(folder.path(), &["classify", "car.pcd"])["objects"][0];
    assert!(giant["class"] == "unknown" && giant["note"].as_str().unwrap().contains("--unit"));
    assert_eq!(
        json(folder.path(), &["classify", "car.pcd", "--unit", "mm"])["objects"][0]["class"],
        "car"
    );
    let message = failure(folder.path(), &["classify", "car.pcd", "--weights", "car.pcd"]);
    assert!(message.contains("car.pcd: not a safetensors file"), "{message}");
}

#[test]
fn segment_writes_a_class_for_each_point_in_order() {
    let folder = tempfile::tempdir().unwrap();
    let (car, person) = (object(&Class::Car, 1), object(&Class::Pedestrian, 1));
    write(&folder.path().join("scene.pcd"), [&car[..], &person[..]].concat());

    let answer = json(folder.path(), &["segment", "scene.pcd", "--out", "labels"]);
    let text = fs::read_to_string(folder.path().join("labels/scene.txt")).unwrap();
    let labels: Vec<&str> = text.lines().collect();
    assert_eq!((labels.len(), &answer["frames"]), (car.len() + person.len(), &1.into()));
    for (labels, class) in [(&labels[..car.len()], "car"), (&labels[car.len()..], "pedestrian")] {
        assert!(
            labels.iter().filter(|label| **label == class).count() > labels.len() * 8 / 10,
            "{class}"
        );
    }
}

#[test]
fn segment_does_not_write_over_its_input() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("scene.txt"), "1 2 3\n").unwrap();
    for input in [".", "scene.txt"] {
        assert!(failure(folder.path(), &["segment", input, "--out", "."]).contains("overwritten"));
    }
}

#[test]
#[cfg(not(feature = "full"))]
fn train_says_that_it_needs_the_full_build() {
    assert!(failure(Path::new("."), &["train", "classifier"]).contains("`full` feature"));
}

#[test]
#[cfg(feature = "full")]
fn a_classifier_learns_a_user_s_classes_and_resumes() {
    let folder = tempfile::tempdir().unwrap();
    let here = folder.path();
    for (name, class) in [("visitor", Class::Pedestrian), ("fork lift", Class::Car)] {
        (0..20).for_each(|seed| {
            write(&here.join(format!("site/{name}/{seed}.pcd")), object(&class, seed))
        });
    }
    write(&here.join("new.pcd"), object(&Class::Car, 99));
    fs::write(here.join("recipe.toml"), "batch = 16\n[schedule]\nsteps_per_epoch = 40\n").unwrap();
    let train = ["train", "classifier", "--data", "site", "--config", "recipe.toml", "--epochs"];

    json(here, &[&train[..], &["1"]].concat());
    assert!(failure(here, &[&train[..], &["3"]].concat()).contains("--resume"));
    let resumed = json(here, &[&train[..], &["3", "--resume"]].concat());
    assert_eq!((&resumed["epochs"], &resumed["score"]), (&3.into(), &1.0.into()));
    let answer = json(here, &["classify", "new.pcd", "--weights", "classifier.safetensors"]);
    assert_eq!(answer["objects"][0]["class"], "fork lift");
}

#[test]
#[cfg(feature = "full")]
fn a_thesis_segmenter_trains_on_the_simulator_and_then_segments() {
    let folder = tempfile::tempdir().unwrap();
    let train = "train segmenter --architecture small-segmenter --thesis-recipe --epochs 1 --steps 2 --out w/small";
    json(folder.path(), &train.split(' ').collect::<Vec<_>>());
    write(&folder.path().join("scene.pcd"), object(&Class::Car, 1));
    let answer =
        json(folder.path(), &["segment", "scene.pcd", "--out", "labels", "--weights", "w/small"]);
    assert_eq!(answer["frames"], 1);
    assert!(
        failure(folder.path(), &["classify", "scene.pcd", "--weights", "w/small"])
            .contains("point segmenter")
    );
}

#[test]
#[cfg(feature = "full")]
fn train_names_what_is_wrong_before_it_starts() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("recipe.toml"), "[schedule]\nlearning_rat = 0.1\n").unwrap();
    for (args, cause) in [
        ("--architecture big-segmenter", "big-segmenter is not a classifier"),
        ("--config recipe.toml", "learning_rat"),
        ("--epochs 0", "`epochs` is 0"),
        ("--resume", "no classifier.safetensors.checkpoint"),
        ("--data .", "holds no labelled object"),
    ] {
        let args: Vec<&str> = ["train", "classifier"].into_iter().chain(args.split(' ')).collect();
        assert!(failure(folder.path(), &args).contains(cause), "{args:?}");
    }
}
