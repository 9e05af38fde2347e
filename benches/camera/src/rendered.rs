//! The stereo pipeline on rendered crossings.

use anyhow::Result;
use perception::camera::{CameraConfig, RenderedScore, RenderedTruth, StereoPair, StereoPipeline};
use perception::sim::{StereoConfig, StereoSim};

/// The seed and the camera's speed of each sequence that is reported. They were fixed before any
/// setting was chosen; settings were chosen on seeds 1 to 4.
pub const SEQUENCES: [(u64, f64); 4] = [(101, 0.0), (102, 0.0), (103, 1.0), (104, 1.0)];
/// The frames in each, at 10 Hz.
pub const FRAMES: usize = 200;

/// Renders one sequence once, and runs a pipeline with each of `configs` on it, without poses.
/// Gives each one's scores online and after repair.
pub fn run(
    seed: u64,
    speed: f64,
    frames: usize,
    configs: &[CameraConfig],
) -> Result<Vec<[RenderedScore; 2]>> {
    let camera = StereoSim::new(StereoConfig::crossings_at(seed, speed))?;
    let mut runs = Vec::new();
    for config in configs {
        let config = CameraConfig { offline: true, ..config.clone() };
        runs.push((
            StereoPipeline::builder(camera.calibration()).config(config).build()?,
            RenderedScore::default(),
        ));
    }
    let mut truths = Vec::new();
    for frame in camera.take(frames) {
        let truth = RenderedTruth::new(&frame, false);
        for (pipeline, score) in &mut runs {
            let output =
                pipeline.process(&StereoPair::new(frame.time, &frame.left, &frame.right))?;
            score.push(&truth, output.tracks())?;
        }
        truths.push(truth);
    }
    let repair = |(mut pipeline, online): (StereoPipeline, _)| {
        let mut repaired = RenderedScore::default();
        for (truth, output) in truths.iter().zip(pipeline.finish()?) {
            repaired.push(truth, output.tracks())?;
        }
        Ok([online, repaired])
    };
    runs.into_iter().map(repair).collect()
}
