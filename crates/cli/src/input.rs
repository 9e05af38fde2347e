//! The flags that say how to read clouds.

use std::net::IpAddr;
use std::path::{Path, PathBuf};

use anyhow::Result;
use perception::io::{Coordinates, OpenOptions, Recording, Unit};

/// Decoding keeps up with any pipeline on this many threads, and each one holds frames in memory.
const MAX_READERS: usize = 8;

/// How to read an input, for every command that takes clouds.
#[derive(clap::Args)]
pub struct Input {
    /// Frames a second, for frames that carry no time
    #[arg(long, value_name = "HZ", default_value_t = OpenOptions::default().rate, allow_negative_numbers = true)]
    pub rate: f64,
    /// The unit of length in the files: m, cm, mm or ft
    #[arg(long, default_value = "m")]
    unit: Unit,
    /// Where the sensor stood, in the files' coordinates; needed for clouds in map coordinates
    #[arg(long, value_name = "X,Y,Z", value_parser = position, allow_hyphen_values = true)]
    sensor_position: Option<[f64; 3]>,
    /// The topic to read from a bag, if several hold PointCloud2
    #[arg(long)]
    topic: Option<String>,
    /// An Ouster's JSON metadata [default: the capture's name with .json]
    #[arg(long, value_name = "FILE")]
    metadata: Option<PathBuf>,
    /// The sensor whose packets to read [default: the first one heard]
    #[arg(long, value_name = "IP")]
    sender: Option<IpAddr>,
}

fn position(text: &str) -> Result<[f64; 3]> {
    let numbers: Vec<f64> = text.split(',').map(|n| n.trim().parse()).collect::<Result<_, _>>()?;
    numbers.try_into().map_err(|_| anyhow::anyhow!("expected three numbers"))
}

impl Input {
    /// The options that the flags give, reading ahead on as many threads as the command computes on.
    pub fn options(&self) -> OpenOptions {
        OpenOptions {
            rate: self.rate,
            coordinates: Coordinates { unit: self.unit, sensor_position: self.sensor_position },
            read_ahead: rayon::current_num_threads().min(MAX_READERS),
            topic: self.topic.clone(),
            metadata: self.metadata.clone(),
            sender: self.sender,
            ..OpenOptions::default()
        }
    }

    /// Opens `path` for tracking, which needs metres.
    pub fn open(&self, path: &Path) -> Result<Recording> {
        Ok(OpenOptions { require_metres: true, ..self.options() }.open(path)?)
    }
}
