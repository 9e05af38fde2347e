//! Real paths, seen by a simulated detector.

use std::path::PathBuf;

use anyhow::{Context, Result};
use deep_tracker::LearnedModel;
use kalman_assoc::nalgebra::Vector2;
use kalman_assoc::{BoxModel, BoxMotion, BoxTracker, Class};
use perception_metrics::TrackingScores;
use perception_sim::tracks::{Observer, Path};

use crate::constant_velocity::ConstantVelocity;
use crate::forecast::{Scene, known_association, own_association, shared_means};

fn data(name: &str) -> Result<PathBuf> {
    Ok(PathBuf::from(std::env::var_os("PERCEPTION_DATA").context("PERCEPTION_DATA is not set")?)
        .join(name))
}

/// The four recordings of walkers in ETH and UCY.
pub fn eth_ucy(observer: &Observer) -> Result<Vec<Scene>> {
    let scene = |(seed, name)| {
        let text = perception_io::read_text(&data(&format!("eth-ucy/{name}.txt"))?)?;
        let numbers = text.split_whitespace().map(str::parse).collect::<Result<Vec<f64>, _>>()?;
        let rows = numbers.as_chunks().0.iter();
        let sightings =
            rows.map(|&[frame, id, x, y]| (id as u64, 0.04 * frame, Vector2::new(x, y)));
        Scene::new(Path::gather(sightings), observer, seed)
    };
    (0..).zip(["biwi_eth", "biwi_hotel", "crowds_zara01", "students001"]).map(scene).collect()
}

/// KITTI's training sequences, as the project splits them.
pub const KITTI_TRAIN: [u64; 10] = [0, 2, 3, 4, 5, 7, 9, 11, 17, 20];
/// The other eleven.
pub const KITTI_VAL: [u64; 11] = [1, 6, 8, 10, 12, 13, 14, 15, 16, 18, 19];

/// The labelled cars, pedestrians and cyclists of KITTI's `sequences`, in the moving car's axes.
pub fn kitti(sequences: &[u64], observer: &Observer) -> Result<Vec<Scene>> {
    let scene = |&sequence: &u64| {
        let rows = perception_io::kitti::read(data(&format!(
            "kitti-tracking/label_02/{sequence:04}.txt"
        ))?)?;
        let sightings = (rows.iter())
            .filter(|row| [Class::Car, Class::Pedestrian, Class::Cyclist].contains(&row.class))
            .filter_map(|row| Some((row.id?, 0.1 * row.frame as f64, row.box3?.center.xy())));
        Scene::new(Path::gather(sightings), observer, sequence)
    };
    sequences.iter().map(scene).collect()
}

/// The learned tracker beside its rivals on one set of scenes.
#[derive(Debug)]
pub struct Comparison {
    /// The mean error a second ahead of the tuned filter, the Kalman default and the learned default,
    /// with the association known.
    pub known: [f64; 3],
    /// The same with each one's own association.
    pub own: [f64; 3],
    /// The HOTA of the Kalman default and of the learned default.
    pub hota: [f64; 2],
}

impl Comparison {
    /// Runs all three over `scenes`.
    pub fn new(tuned: &ConstantVelocity, learned: &LearnedModel, scenes: &[Scene]) -> Result<Self> {
        let kalman = BoxModel::<6>::new(BoxMotion::default())?;
        let mut scores = [TrackingScores::default(), TrackingScores::default()];
        for Scene { frames, .. } in scenes {
            let tracker = crate::default_tracker(learned.clone())?;
            scores[0] += &crate::score(BoxTracker::default(), frames)?;
            scores[1] += &crate::score(tracker, frames)?;
        }
        Ok(Self {
            known: shared_means([
                known_association(tuned, scenes),
                known_association(&kalman, scenes),
                known_association(learned, scenes),
            ]),
            own: shared_means([
                own_association(tuned, scenes)?,
                own_association(&kalman, scenes)?,
                own_association(learned, scenes)?,
            ]),
            hota: scores.map(|scores| scores.summary().hota),
        })
    }
}
