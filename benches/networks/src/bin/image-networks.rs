//! Prints the image networks' answers, timings and scores as JSON.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use clap::Parser;
use perception::image_detect::DetectorSettings;
use perception::io::camera::read_rgb;
use perception::metrics::PrecisionRecall;
use perception::reid::ColourStripes;
use perception::reid::networks::OnnxEmbedder;
use perception::{Detection, Embedder, ImageBox, Sighting, models};
use perception_bench_networks::{crowd, data, detector, people};
use serde_json::{Value, json};

/// Low enough for the whole precision-recall curve.
const CURVE_SCORE: f32 = 0.01;

#[derive(Parser)]
enum Run {
    /// A detector's sightings in one image, and its times
    Detect {
        model: PathBuf,
        image: PathBuf,
        repeats: usize,
        /// Settings as JSON
        #[arg(default_value = "{}")]
        settings: String,
    },
    /// An ONNX embedder's answers for boxes, given as JSON rows of left, top, right, bottom, and its times
    Embed { model: PathBuf, image: PathBuf, repeats: usize, boxes: String },
    /// A detector's precision, recall and AP for the pedestrians of KITTI 0016
    Crowd {
        model: PathBuf,
        /// Settings as JSON
        #[arg(default_value = "{}")]
        settings: String,
    },
    /// Writes rendered people to train on
    People { folder: PathBuf, count: usize },
    /// An embedder's rank-1 and mAP on 100 other rendered people; without one, the colour stripes'
    Rank { model: Option<PathBuf> },
}

/// The times of the fastest of several runs; `work` gives the time in the network so far.
fn fastest(repeats: usize, mut work: impl FnMut() -> Result<Duration>) -> Result<Value> {
    let (mut runs, mut before) = (Vec::new(), Duration::ZERO);
    for _ in 0..repeats.max(1) {
        let start = Instant::now();
        let so_far = work()?;
        runs.push([start.elapsed(), so_far - std::mem::replace(&mut before, so_far)]);
    }
    let [total, network] =
        runs.into_iter().min().unwrap_or_default().map(|time| time.as_secs_f64() * 1e3);
    Ok(json!({ "total": total, "network": network }))
}

fn describe(Sighting { detection, mask, .. }: &Sighting) -> Value {
    let ImageBox { left, top, right, bottom } = detection.shape;
    let mask = mask.as_ref().map(|mask| mask.pixels().collect::<Vec<_>>());
    json!({ "box": [left, top, right, bottom], "score": detection.score, "class": detection.class, "mask": mask })
}

fn figures(at_threshold: &PrecisionRecall, whole: &PrecisionRecall) -> Value {
    let last = at_threshold.curve().pop();
    let (precision, recall) = last.map_or((0.0, 0.0), |point| (point.precision, point.recall));
    json!({ "precision": precision, "recall": recall, "ap": whole.average_precision() })
}

fn main() -> Result<()> {
    let answer = match Run::parse() {
        Run::Detect { model, image, repeats, settings } => {
            let mut detector = detector(&model, &serde_json::from_str(&settings)?)?;
            let (image, mut found) = (read_rgb(image)?, Vec::new());
            let ms = fastest(repeats, || {
                found = detector.find(image.view())?;
                Ok(detector.time_in_network())
            })?;
            json!({ "ms": ms, "found": found.iter().map(describe).collect::<Value>() })
        }
        Run::Embed { model, image, repeats, boxes } => {
            let (mut embedder, image) = (OnnxEmbedder::open(model)?, read_rgb(image)?);
            let boxes: Vec<ImageBox> = serde_json::from_str(&boxes)?;
            let objects: Vec<Sighting> =
                boxes.into_iter().map(|area| Detection::new(area).into()).collect();
            let (objects, mut embeddings) = (Vec::from_iter(&objects), Vec::new());
            let ms = fastest(repeats, || {
                embeddings =
                    embedder.embed(image.view(), &objects).map_err(|error| anyhow!(error))?;
                Ok(embedder.time_in_network())
            })?;
            json!({ "ms": ms, "embeddings": embeddings })
        }
        Run::Crowd { model, settings } => {
            let settings: DetectorSettings = serde_json::from_str(&settings)?;
            let usual = crowd::score(&mut detector(&model, &settings)?, &data()?)?;
            let settings = DetectorSettings { min_score: Some(CURVE_SCORE), ..settings };
            let whole = crowd::score(&mut detector(&model, &settings)?, &data()?)?;
            json!({ "kitti": figures(&usual.kitti, &whole.kitti), "strict": figures(&usual.strict, &whole.strict) })
        }
        Run::People { folder, count } => {
            let crops = people::render(1, count)?;
            people::write(&crops, &folder)?;
            json!({ "crops": crops.len() })
        }
        Run::Rank { model } => {
            let mut embedder =
                model.map(models::embedder).transpose()?.unwrap_or(Box::new(ColourStripes));
            let scores = people::rank(&mut *embedder, &people::render(2, 100)?)?;
            json!({ "rank_1": scores.rank(1), "map": scores.mean_average_precision() })
        }
    };
    println!("{answer}");
    Ok(())
}
