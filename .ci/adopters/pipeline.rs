use perception::LidarPipeline;
use perception::sim::LidarSim;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (mut pipeline, mut tracks) = (LidarPipeline::builder().build()?, 0);
    for simulated in LidarSim::new(Default::default())?.take(300) {
        tracks = pipeline.process(&simulated.frame)?.tracks().len();
    }
    assert!(tracks > 0);
    let total = pipeline.times().iter().find(|time| time.stage == "total").ok_or("no frame")?;
    println!("{tracks} tracks at the end, {:.2} ms a frame", total.mean_ms);
    Ok(())
}
