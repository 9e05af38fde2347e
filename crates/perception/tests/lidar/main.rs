//! What the LiDAR pipeline promises, in simulated scenes.

mod company;
mod identities;
mod quiet_scenes;
mod site;
mod stages;

use std::collections::BTreeMap;

use perception::lidar::LidarOutput;
use perception::sim::{self, Actor, LidarFrame, LidarSim, Mount, Sensor, WorldConfig};
use perception::{LidarConfig, LidarPipeline, Track, TrackId};

/// Bare ground with these actors on it, seen by 32 beams from 3 m above the origin.
fn open_ground(actors: Vec<Actor>) -> sim::LidarConfig {
    let world = WorldConfig::open_ground(actors);
    sim::LidarConfig {
        sensor: Sensor::Spinning32,
        mount: Mount::at_height(3.0),
        world,
        ..Default::default()
    }
}

fn run(
    scene: sim::LidarConfig,
    config: LidarConfig,
    seconds: f64,
) -> impl Iterator<Item = (LidarFrame, LidarOutput)> {
    let frames = (seconds * scene.rate) as usize;
    let mut pipeline = LidarPipeline::builder().config(config).build().unwrap();
    LidarSim::new(scene).unwrap().take(frames).map(move |frame| {
        let output = pipeline.process(&frame.frame).unwrap();
        (frame, output)
    })
}

/// Each id's tracks with their times.
fn paths(scene: sim::LidarConfig, config: LidarConfig, seconds: f64) -> Vec<Vec<(f64, Track)>> {
    let mut paths = BTreeMap::<TrackId, Vec<_>>::new();
    for (frame, output) in run(scene, config, seconds) {
        for track in output.tracks() {
            paths.entry(track.id).or_default().push((frame.frame.time.seconds(), track.clone()));
        }
    }
    paths.into_values().collect()
}
