//! A million frames through one pipeline, to see that memory and frame time stay flat.

use std::time::{Duration, Instant};

use anyhow::Result;
use perception::sim::{self, LidarSim, Sensor};
use perception::{CountingLine, LidarConfig, LidarPipeline, Point, Timestamp, Zone};

const ROUNDS: usize = 10;
const FRAMES_A_ROUND: usize = 100_000;
/// The frames of this many are played over and over; at each seam everybody is lost and new people appear.
const CLIP: usize = 3000;

pub fn run(seed: u64) -> Result<()> {
    let street = LidarSim::new(sim::LidarConfig {
        seed,
        sensor: Sensor::Spinning16,
        rain: 5.0,
        ..Default::default()
    })?;
    let mut clip: Vec<_> = street.take(CLIP).map(|frame| frame.frame).collect();
    for frame in &mut clip {
        frame.cloud.intensity = None;
        frame.cloud.points.retain(|&[x, y, _]: &Point| y.abs() < 0.4 * x);
        frame.cloud.points.shrink_to_fit();
    }
    let mut config = LidarConfig::default();
    config
        .events
        .zones
        .push(Zone::new("zone", [[8.0, -5.0], [20.0, -5.0], [20.0, 5.0], [8.0, 5.0]]));
    config.events.lines.push(CountingLine::new("line", [15.0, -20.0], [15.0, 20.0]));
    let mut pipeline = LidarPipeline::builder().config(config).build()?;
    let mut times = vec![Duration::ZERO; FRAMES_A_ROUND];
    println!("{} points a frame", clip[0].cloud.points.len());
    for round in 0..ROUNDS {
        for (number, time) in (round * FRAMES_A_ROUND..).zip(&mut times) {
            let frame = &mut clip[number % CLIP];
            frame.time = Timestamp::from_seconds(number as f64 / 10.0);
            let start = Instant::now();
            pipeline.process(frame)?;
            *time = start.elapsed();
        }
        let p99 = *times.select_nth_unstable(FRAMES_A_ROUND * 99 / 100).1;
        // Only Linux has this file.
        let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
        let memory = status.lines().find(|line| line.starts_with("VmRSS")).unwrap_or_default();
        println!("{:8} frames, p99 {p99:.0?}, {memory}", pipeline.frames());
    }
    Ok(())
}
