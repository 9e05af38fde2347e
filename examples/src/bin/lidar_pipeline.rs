//! Tracks a simulated street, and prints who is in it after ten seconds.

use perception::LidarPipeline;
use perception::sim::LidarSim;

fn main() -> anyhow::Result<()> {
    let mut pipeline = LidarPipeline::builder().build()?;
    let mut tracks = Vec::new();
    // For a recording, take the frames from `perception::io::open(path)?`.
    for simulated in LidarSim::new(Default::default())?.take(100) {
        tracks = pipeline.process(&simulated.frame)?.tracks().to_vec();
    }
    for track in tracks {
        println!("{:3} {:10} {:4.1} m/s", track.id, track.class, track.speed());
    }
    Ok(())
}
