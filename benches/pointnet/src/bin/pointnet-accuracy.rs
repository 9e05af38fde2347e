//! Prints a network's accuracy figures.
//!
//! `classifier|segmenter [--weights FILE] [--plot FILE.svg]`. With `PERCEPTION_DATA` set, a
//! classifier is also scored on the real objects.

use std::path::Path;

use anyhow::{Result, bail};
use perception::Class;
use perception::metrics::ConfusionMatrix;
use perception::pointnet::{PointClassifier, Segmenter};
use perception_bench_pointnet::accuracy::{self, Tally};
use perception_bench_pointnet::{plot, real};

/// Each class's score at each point count.
struct Curves {
    title: &'static str,
    counts: &'static [usize],
    lines: Vec<(String, Vec<f64>)>,
}

fn per_class(classes: &[Class], scores: &[Vec<f64>]) -> Vec<(String, Vec<f64>)> {
    let line = |(place, class): (usize, &Class)| {
        (class.to_string(), scores.iter().map(|row| row[place]).collect())
    };
    classes.iter().enumerate().map(line).collect()
}

fn classifier(weights: Option<&str>) -> Result<Curves> {
    let mut classifier =
        weights.map_or_else(|| Ok(PointClassifier::embedded()), PointClassifier::load)?;
    let (classes, objects) =
        (classifier.description().classes.clone(), accuracy::test_objects(&classifier)?);
    let matrix = accuracy::classify(&mut classifier, &objects, usize::MAX)?;
    println!(
        "simulated: accuracy {:.4}, confusion {:?}",
        matrix.accuracy(),
        &matrix.rows()[..classes.len()]
    );

    if let Some(data) = std::env::var_os("PERCEPTION_DATA") {
        let objects = real::objects(Path::new(&data))?;
        for (name, half) in [("development", Some(false)), ("held out", Some(true)), ("all", None)]
        {
            let chosen =
                objects.iter().filter(|object| half.is_none_or(|half| object.held_out == half));
            let scans = accuracy::tally_by_scan(&mut classifier, chosen)?;
            let (tally, interval) = (Tally::sum(&scans), accuracy::interval(&scans));
            let recalls: Vec<_> = real::CLASSES
                .iter()
                .zip(tally.0)
                .map(|(class, (right, all))| format!("{class} {right}/{all}"))
                .collect();
            println!(
                "real, {name}: mean recall {:.3}, 95% in {interval:.3?}; {}",
                tally.mean_recall(),
                recalls.join(", ")
            );
        }
    }

    let counts = &[10, 15, 20, 30, 40, 50];
    let recalls =
        |matrix: ConfusionMatrix| matrix.per_class().map(|class| class.recall()).collect();
    let scores = counts
        .iter()
        .map(|&count| accuracy::classify(&mut classifier, &objects, count).map(recalls));
    let lines = per_class(&classes, &scores.collect::<Result<Vec<_>>>()?);
    Ok(Curves { title: "Recall on simulated objects thinned at random", counts, lines })
}

fn segmenter(weights: Option<&str>) -> Result<Curves> {
    let mut segmenter = weights.map_or_else(|| Ok(Segmenter::embedded()), Segmenter::load)?;
    let (counts, scenes) = (&[128, 256, 512, 1024, 2048], accuracy::test_scenes());
    let matrices = counts.iter().map(|&count| accuracy::segment(&mut segmenter, &scenes, count));
    let matrices = matrices.collect::<Result<Vec<_>>>()?;
    let whole = &matrices[counts.len() - 1];
    println!(
        "simulated: accuracy {:.4}, macro F1 {:.4}, confusion {:?}",
        whole.accuracy(),
        whole.macro_f1(),
        whole.rows()
    );

    let scores: Vec<_> = matrices
        .iter()
        .map(|matrix| matrix.per_class().map(|class| class.f1()).collect())
        .collect();
    let mut lines = per_class(&segmenter.description().classes, &scores);
    lines.push(("macro".to_owned(), matrices.iter().map(ConfusionMatrix::macro_f1).collect()));
    Ok(Curves { title: "F1 on simulated scenes thinned at random", counts, lines })
}

fn main() -> Result<()> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let option = |name: &str| args.iter().skip_while(|arg| *arg != name).nth(1).map(String::as_str);
    let Curves { title, counts, lines } = match args.first().map(String::as_str) {
        Some("classifier") => classifier(option("--weights"))?,
        Some("segmenter") => segmenter(option("--weights"))?,
        _ => bail!("usage: classifier|segmenter [--weights FILE] [--plot FILE.svg]"),
    };
    println!("{title} to {counts:?} points");
    lines.iter().for_each(|(name, scores)| println!("  {name:<10} {scores:.3?}"));
    if let Some(path) = option("--plot") {
        std::fs::write(path, plot::curves(title, counts, &lines)?)?;
    }
    Ok(())
}
