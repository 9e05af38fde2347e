//! Tracks the people in two seconds of a rendered street, with no model file.

use perception::camera::{StereoPair, StereoPipeline};
use perception::sim::{StereoConfig, StereoSim};

fn main() -> anyhow::Result<()> {
    let camera = StereoSim::new(StereoConfig::crossings(0))?;
    let mut pipeline = StereoPipeline::builder(camera.calibration()).build()?;
    for frame in camera.take(20) {
        let output = pipeline.process(&StereoPair::new(frame.time, &frame.left, &frame.right))?;
        for (track, outline) in output.tracks().iter().zip(output.outlines()) {
            let (id, class, at, column) =
                (track.id, &track.class, track.shape.center, outline.left.center().x);
            println!(
                "{} s: {class} {id} at ({:.2}, {:.2}), {:.1} m/s, column {column:.0}",
                frame.time,
                at.x,
                at.y,
                track.speed()
            );
        }
    }
    Ok(())
}
