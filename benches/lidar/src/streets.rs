//! Tracking scores on busy streets, and false tracks on empty ones, for each sensor.

use std::collections::BTreeSet;

use anyhow::Result;
use perception::LidarPipeline;
use perception::lidar::StreetScore;
use perception::metrics::{Summary, TrackingScores};
use perception::sim::{LidarConfig, LidarSim, Sensor, WorldConfig};

use crate::FRAMES_A_MINUTE;

pub fn busy(first_seed: u64, minutes: usize) -> Result<()> {
    println!("{:12}{}", "", Summary::HEADER);
    for sensor in Sensor::ALL {
        let mut total = TrackingScores::default();
        for seed in first_seed..first_seed + 2 {
            let (mut pipeline, mut score) =
                (LidarPipeline::builder().build()?, StreetScore::default());
            for frame in LidarSim::new(LidarConfig { seed, sensor, ..Default::default() })?
                .take(minutes * FRAMES_A_MINUTE)
            {
                score.push(&frame, pipeline.process(&frame.frame)?.tracks())?;
            }
            total += &score.scores();
        }
        println!("{:12}{}", format!("{sensor:?}"), total.summary());
    }
    Ok(())
}

pub fn storm(seed: u64, minutes: usize) -> Result<()> {
    for sensor in Sensor::ALL {
        let world = WorldConfig { wind: 10.0, ..WorldConfig::empty_street() };
        let scene = LidarConfig {
            seed,
            sensor,
            world,
            rain: 10.0,
            sway: 0.3f64.to_radians(),
            ..Default::default()
        };
        let (mut pipeline, mut ids) = (LidarPipeline::builder().build()?, BTreeSet::new());
        for frame in LidarSim::new(scene)?.take(minutes * FRAMES_A_MINUTE) {
            for track in
                pipeline.process(&frame.frame)?.tracks().iter().filter(|track| ids.insert(track.id))
            {
                println!("  at {} s: {:.1?}", frame.frame.time, track.shape);
            }
        }
        println!("{sensor:?}: {} false tracks in {minutes} minutes", ids.len());
    }
    Ok(())
}
