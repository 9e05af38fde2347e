//! Watches the simulated street in the rain, and prints who is in view after five seconds.

use perception::sim::{LidarConfig, LidarSim, Sensor};

fn main() -> anyhow::Result<()> {
    let config = LidarConfig { sensor: Sensor::Spinning64, rain: 10.0, ..LidarConfig::default() };
    for sweep in LidarSim::new(config)?.skip(50).take(1) {
        println!("{} points at {} s", sweep.frame.cloud.points.len(), sweep.frame.time);
        for object in sweep.objects.iter().filter(|object| object.points >= 10) {
            let track = &object.track;
            println!(
                "{} {} {:.1} m/s, {} points",
                track.id,
                track.class,
                track.speed(),
                object.points
            );
        }
    }
    Ok(())
}
