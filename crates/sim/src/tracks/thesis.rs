//! The track simulator of Bernståhle and Lind's LiDAR thesis (2022, sections 4.2.3 and 4.5.3).

use std::f32::consts::PI;

use perception_core::Timestamp;
use perception_core::nalgebra::{Isometry2, Point2, Vector2};

use super::observer::{normal, point};
use super::{Path, TrackFrame, crowd, driving};
use crate::dice::Dice;

const RATE: f64 = 10.0;
const MOST_OBJECTS: usize = 10;
const MOST_DETECTIONS: usize = 15;
const SPAWN_CHANCES: [f32; 5] = [0.1, 0.2, 0.5, 0.8, 0.9];
/// Each with its weight. The thesis prints the last weight as 0.95, which does not sum to one.
const DESPAWN_CHANCES: [(f32, f32); 3] = [(0.01, 0.75), (0.1, 0.2), (0.9, 0.05)];
const MISS_CHANCE: f32 = 0.01;
/// The chance of a false detection for each slot that no object needs.
const CLUTTER_CHANCE: f32 = 0.5;
/// Metres on each axis. The thesis gives no figure.
const NOISE: f64 = 0.1;
/// The seconds of each stored path.
const PATH_SECONDS: f64 = 100.0;

/// Stored paths, pieces of which are turned and dropped on a field of 95 by 200 m. Up to ten objects
/// are there at a time, and clutter fills half of what is left of fifteen detections.
#[derive(Clone, Debug)]
pub struct ThesisSim {
    paths: Vec<Path>,
}

struct Object<'a> {
    id: u64,
    path: &'a Path,
    /// What to add to the scene's time to get the path's.
    delay: f64,
    pose: Isometry2<f64>,
}

impl ThesisSim {
    /// With 150 simulated paths of people and 150 of vehicles, 100 s each.
    pub fn new(seed: u64) -> Self {
        let dice = &mut Dice::new(seed, 3);
        let mut paths = Vec::new();
        for _ in 0..15 {
            paths.extend(crowd::crowd(10, 10.0, PATH_SECONDS, dice));
            paths.extend(driving::traffic(10, 60.0, PATH_SECONDS, dice));
        }
        Self { paths }
    }

    /// With paths of your own.
    pub fn with_paths(paths: Vec<Path>) -> Self {
        Self { paths }
    }

    /// `frames` frames at 10 Hz. The chances of spawning and despawning are drawn once for the
    /// sequence. An object also leaves when its path ends.
    pub fn sequence(&self, frames: usize, seed: u64) -> Vec<TrackFrame> {
        let dice = &mut Dice::new(seed, 4);
        let (spawn, despawn) = (dice.pick(&SPAWN_CHANCES), dice.weighted(&DESPAWN_CHANCES));
        let mut objects: Vec<Object> = Vec::new();
        let frame = |number: usize| {
            let time = number as f64 / RATE;
            objects.retain(|_| !dice.chance(despawn));
            if objects.len() < MOST_OBJECTS && !self.paths.is_empty() && dice.chance(spawn) {
                let path = &self.paths[dice.count(0, self.paths.len() - 1)];
                let spare = path.end() - path.start() - (frames - number) as f64 / RATE;
                let start = path.start() + spare.max(0.0) * f64::from(dice.between(0.0, 1.0));
                let first = path.at(start).unwrap_or_default();
                let pose = Isometry2::new(anywhere(dice), dice.within(PI).into())
                    * Isometry2::new(-first, 0.0);
                objects.push(Object { id: number as u64, path, delay: start - time, pose });
            }
            let mut frame =
                TrackFrame { time: Timestamp::from_seconds(time), ..Default::default() };
            objects.retain(|Object { id, path, delay, pose }| {
                let Some(place) = path.at(time + delay) else { return false };
                let place = (pose * Point2::from(place)).coords;
                frame.objects.push((*id, place));
                if !dice.chance(MISS_CHANCE) {
                    frame.report(point(place + NOISE * normal(dice)), Some(*id), dice);
                }
                true
            });
            for _ in objects.len()..MOST_DETECTIONS {
                if dice.chance(CLUTTER_CHANCE) {
                    frame.report(point(anywhere(dice)), None, dice);
                }
            }
            frame
        };
        (0..frames).map(frame).collect()
    }
}

fn anywhere(dice: &mut Dice) -> Vector2<f64> {
    Vector2::new(dice.between(5.0, 100.0), dice.within(100.0)).cast()
}
