//! `perception simulate`: labelled data from the simulator.

mod lidar;
mod objects;
mod stereo;

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};
use perception::StageTimes;
use perception::sim::Sensor;
use serde::Deserialize;
use serde::de::value::{Error, StrDeserializer};
use serde_json::json;

use crate::context::Context;
use crate::report::Report;

/// Frames are named with six digits.
const MAX_COUNT: i64 = 1_000_000;

#[derive(clap::Args)]
pub struct Args {
    /// The folder to write to
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// How many frames to write
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..=MAX_COUNT))]
    frames: u32,
    /// Decides the street, the traffic and the noise [default: 0]
    #[arg(long)]
    seed: Option<u64>,
    /// The LiDAR: hydra, spinning16, spinning32, spinning64, spinning128 or rosette [default: hydra]
    #[arg(long, value_parser = sensor, conflicts_with_all = ["stereo", "objects"])]
    sensor: Option<Sensor>,
    /// Write stereo pairs instead of LiDAR frames
    #[arg(long)]
    stereo: bool,
    /// With --stereo: people who cross and hide each other, instead of the street's traffic
    #[arg(long, requires = "stereo")]
    crossings: bool,
    /// With --stereo: how fast the camera moves, in metres a second [default: 0]
    #[arg(long, requires = "stereo")]
    speed: Option<f64>,
    /// Write this many single objects of each class instead, one folder a class
    #[arg(long, value_name = "N", conflicts_with_all = ["stereo", "frames"], value_parser = clap::value_parser!(u32).range(1..=MAX_COUNT))]
    objects: Option<u32>,
}

fn sensor(name: &str) -> Result<Sensor, Error> {
    Sensor::deserialize(StrDeserializer::new(name))
}

pub fn run(args: Args, context: &Context) -> Result<Report> {
    let mut times = StageTimes::default();
    let (count, unit) = match args.objects {
        Some(each) => (objects::write(each, &args, context, &mut times)?, "objects"),
        None if args.stereo => (stereo::write(&args, context, &mut times)?, "frames"),
        None => (lidar::write(&args, context, &mut times)?, "frames"),
    };
    let out = args.out.display().to_string();
    let text = format!("Wrote {count} simulated {unit} to {out}");
    Ok(Report::new(text, json!({ unit: count, "out": out })).with_times(&times))
}

/// A folder of files numbered from zero.
struct Series {
    folder: PathBuf,
    extension: &'static str,
}

impl Series {
    /// Refuses a folder where the end of a longer run would be left behind the `count` new files.
    fn create(folder: &Path, extension: &'static str, count: u32) -> Result<Self> {
        let series = Self { folder: folder.to_owned(), extension };
        ensure!(
            !series.path(count).exists(),
            "{} holds more than {count} numbered files from an earlier run: empty it or choose another --out",
            folder.display()
        );
        std::fs::create_dir_all(folder).with_context(|| folder.display().to_string())?;
        Ok(series)
    }

    fn path(&self, number: u32) -> PathBuf {
        self.folder.join(format!("{number:06}.{}", self.extension))
    }
}
