//! The built-in detector on KITTI's real pairs.

use anyhow::Result;
use perception::camera::{CameraConfig, StereoPair, StereoPipeline};
use perception::io::camera::{list_pairs, read_calibration, read_rgb};
use perception::io::kitti;
use perception::{Timestamp, Track};

use crate::data;

/// One frame's tracks and labels.
pub struct Labelled {
    /// The tracks.
    pub tracks: Vec<Track>,
    /// KITTI's labels.
    pub labels: Vec<kitti::Row>,
}

impl Labelled {
    /// The track of its class nearest to `label` on the ground, and how many metres from it.
    pub fn nearest(&self, label: &kitti::Row) -> Option<(&Track, f64)> {
        let place = label.box3?.center;
        let distances = self
            .tracks
            .iter()
            .filter(|track| track.class == label.class)
            .map(|track| (track, (track.shape.center - place).xy().norm()));
        distances.min_by(|a, b| a.1.total_cmp(&b.1))
    }
}

/// KITTI object 000000, with its one pedestrian. The pair is shown for half a second, so that tracks can be confirmed.
pub fn pedestrian(config: CameraConfig) -> Result<Labelled> {
    let pair = ["kitti-object/image_2/000000.png", "kitti-object/image_3/000000.png"];
    let tracks = run(config, pair, "kitti-object/calib/000000.txt", 5)?.pop().unwrap_or_default();
    Ok(Labelled { tracks, labels: kitti::read_objects(data("kitti-object/label_2/000000.txt")?)? })
}

/// The seven pairs of KITTI tracking 0010, in which label 0 is the car ahead.
pub fn road(config: CameraConfig) -> Result<Vec<Labelled>> {
    let folders = ["kitti-tracking/image_02/0010", "kitti-tracking/image_03/0010"];
    let frames = run(config, folders, "kitti-tracking/calib/0010.txt", 1)?;
    let labels = kitti::read(data("kitti-tracking/label_02/0010.txt")?)?;
    let of_frame = |frame| {
        labels.iter().filter(|row| row.frame == frame && row.id.is_some()).cloned().collect()
    };
    Ok((0..)
        .zip(frames)
        .map(|(frame, tracks)| Labelled { tracks, labels: of_frame(frame) })
        .collect())
}

fn run(
    config: CameraConfig,
    [left, right]: [&str; 2],
    calibration: &str,
    repeats: usize,
) -> Result<Vec<Vec<Track>>> {
    let mut pipeline =
        StereoPipeline::builder(read_calibration(data(calibration)?)?).config(config).build()?;
    let mut frames = Vec::new();
    for [left, right] in list_pairs(data(left)?, data(right)?)? {
        let (left, right) = (read_rgb(left)?, read_rgb(right)?);
        for _ in 0..repeats {
            let time = Timestamp::from_seconds(0.1 * frames.len() as f64);
            frames.push(pipeline.process(&StereoPair::new(time, &left, &right))?.tracks().to_vec());
        }
    }
    Ok(frames)
}
