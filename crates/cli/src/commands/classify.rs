//! `perception classify`: what each object is, one a file.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result};
use perception::io::{Coordinates, check_metres, cloud_files, read_cloud};
use perception::pointnet::{PointClassifier, decide};
use perception::{ClassScores, StageTimes};
use rayon::prelude::*;
use serde_json::{Value, json};

use crate::context::Context;
use crate::input::Input;
use crate::report::Report;

const NO_ANSWER: &str = "too few points, or too large for an object: is --unit right?";

#[derive(clap::Args)]
pub struct Args {
    /// A cloud file that holds one object, or a folder of such files
    input: PathBuf,
    /// A classifier from `perception train classifier` [default: the built-in one]
    #[arg(long, value_name = "FILE")]
    weights: Option<PathBuf>,
    #[command(flatten)]
    reading: Input,
}

fn classify(
    classifier: &mut PointClassifier,
    file: &Path,
    coordinates: &Coordinates,
) -> Result<(ClassScores, Duration)> {
    let cloud = read_cloud(file, coordinates)?;
    let named = || file.display().to_string();
    check_metres(&cloud).with_context(named)?;
    let start = Instant::now();
    let scores = classifier.cloud_scores(&cloud).with_context(named)?;
    Ok((scores, start.elapsed()))
}

pub fn run(args: Args, context: &Context) -> Result<Report> {
    context.no_settings()?;
    let classifier =
        args.weights.map_or_else(|| Ok(PointClassifier::embedded()), PointClassifier::load)?;
    let (files, coordinates) = (cloud_files(&args.input)?, args.reading.options().coordinates);
    let progress = context.progress(Some(files.len()), "objects");
    let answers: Vec<_> = (files.par_iter())
        .map_with(classifier, |classifier, file| classify(classifier, file, &coordinates))
        .inspect(|_| progress.inc(1))
        .collect();

    let (mut lines, mut objects, mut times) = (Vec::new(), Vec::new(), StageTimes::default());
    for (file, answer) in files.iter().zip(answers) {
        let (scores, elapsed) = answer?;
        times.record("classify", elapsed);
        times.record("total", elapsed);
        let (file, class) =
            (file.file_name().unwrap_or_default().to_string_lossy(), decide(&scores));
        let sureness = scores.best().map_or("   -".to_owned(), |(_, best)| format!("{best:.2}"));
        let note = scores.best().is_none().then_some(NO_ANSWER);
        lines.push(
            format!("{class:<10}  {sureness}  {file}  {}", note.unwrap_or_default())
                .trim_end()
                .to_owned(),
        );
        let probabilities: Value =
            scores.probabilities.iter().map(|(class, share)| (class.name(), *share)).collect();
        objects.push(
            json!({ "file": file, "class": class, "probabilities": probabilities, "note": note }),
        );
    }
    Ok(Report::new(lines.join("\n"), json!({ "objects": objects })).with_times(&times))
}
