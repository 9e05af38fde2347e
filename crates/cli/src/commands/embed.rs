//! `perception embed`: one embedding for every image of a person.

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use perception::io::{TextCell, camera, write_file};
use perception::reid::ColourStripes;
use perception::{Detection, Embedder, StageTimes, models};
use serde_json::json;

use super::detect::for_each_image;
use crate::context::Context;
use crate::report::Report;

#[derive(clap::Args)]
pub struct Args {
    /// An image of one person, or a folder of them
    images: PathBuf,
    /// An ONNX file, weights from `train reid`, or a ResNet's folder or hub name [default: colour stripes]
    #[arg(long, value_name = "MODEL")]
    embedder: Option<PathBuf>,
    /// Where to write CSV without a header: the file's name, then its embedding
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

pub fn run(args: Args, context: &Context) -> Result<Report> {
    context.no_settings()?;
    let images = camera::list_images(&args.images)?;
    context.output_file(&args.out, images.iter().chain(&args.embedder))?;
    let mut embedder: Box<dyn Embedder> = match &args.embedder {
        Some(model) => models::embedder(model)?,
        None => Box::new(ColourStripes),
    };

    let (mut embeddings, mut times) = (Vec::new(), StageTimes::default());
    for_each_image(&images, context, |_, image| {
        let person = Detection::new(image.size().bounds()).into();
        let embedding = times.time("total", || embedder.embed(image.view(), &[&person]));
        embeddings.extend(embedding.map_err(|error| anyhow!(error))?);
        Ok(())
    })?;
    write_file(&args.out, |file| {
        images.iter().zip(&embeddings).try_for_each(|(path, embedding)| {
            write!(file, "{}", TextCell(&path.file_name().unwrap_or_default().to_string_lossy()))?;
            embedding.iter().try_for_each(|value| write!(file, ",{value}"))?;
            writeln!(file)
        })
    })?;

    let length = embeddings.first().map_or(0, Vec::len);
    let text = format!(
        "{} embedding(s) of {length} numbers; written to {}",
        images.len(),
        args.out.display()
    );
    Ok(Report::new(text, json!({ "images": images.len(), "length": length })).with_times(&times))
}
