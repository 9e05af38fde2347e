//! `camera-accuracy rendered|pets|networks|depths|pairs`: prints the figures of docs/stereo.md.

use anyhow::{Result, bail};
use perception::camera::{CameraConfig, ImagePipeline};
use perception::detections::TrackJob;
use perception::metrics::Summary;
use perception::models;
use perception_bench_camera::pets::Pets;
use perception_bench_camera::{data, depths, pairs, rendered};

fn main() -> Result<()> {
    let third = CameraConfig { key_frames: 3, ..CameraConfig::default() };
    let configs = [
        ("default", CameraConfig::default()),
        ("every third", third),
        ("thesis", CameraConfig::thesis()),
    ];
    let row = |case: String, summary: Summary, rest: String| println!("{case:36}{summary}  {rest}");
    println!("{:36}{}", "", Summary::HEADER);
    match std::env::args().nth(1).as_deref() {
        Some("rendered") => {
            for (seed, speed) in rendered::SEQUENCES {
                let runs = rendered::run(
                    seed,
                    speed,
                    rendered::FRAMES,
                    &configs.clone().map(|(_, config)| config),
                )?;
                for ((name, _), scores) in configs.iter().zip(runs) {
                    for (when, score) in ["online", "repaired"].into_iter().zip(scores) {
                        row(
                            format!("{seed}, {speed} m/s, {name}, {when}"),
                            score.scores().summary(),
                            format!("{:.3} m", score.mean_offset()),
                        );
                    }
                }
            }
        }
        Some("pets") => {
            let pets = Pets::load()?;
            for (name, config) in configs {
                for start in 0..config.key_frames {
                    let scores =
                        pets.run(ImagePipeline::builder(), config.clone(), false, start)?;
                    row(format!("{name} from {start}, online"), scores.online, String::new());
                    row(format!("{name} from {start}, repaired"), scores.repaired, String::new());
                }
            }
        }
        Some("networks") => {
            let pets = Pets::load()?;
            for (name, has_detector) in [("OSNet", false), ("YOLOX and OSNet", true)] {
                let builder = ImagePipeline::builder()
                    .boxed_embedder(models::embedder(data("models/osnet_x0_25_msmt17.onnx")?)?)
                    .boxed_detector(models::detector(data("models/yolox_nano.onnx")?)?);
                let scores = pets.run(builder, CameraConfig::default(), has_detector, 0)?;
                row(format!("{name}, online"), scores.online, String::new());
                row(format!("{name}, repaired"), scores.repaired, String::new());
            }
        }
        Some("depths") => {
            for (name, offline) in [("online", false), ("offline", true)] {
                let (summary, error) = depths::run(TrackJob { offline, ..TrackJob::default() })?;
                row(name.into(), summary, format!("{error:.3} m"));
            }
        }
        Some("pairs") => {
            let config = CameraConfig::default();
            for frame in
                [pairs::pedestrian(config.clone())?].into_iter().chain(pairs::road(config)?)
            {
                let Some((track, metres)) =
                    frame.labels.first().and_then(|label| frame.nearest(label))
                else {
                    continue;
                };
                println!(
                    "{} {} is {metres:.2} m from the label; {} track(s) in all",
                    track.class,
                    track.id,
                    frame.tracks.len()
                );
            }
        }
        _ => bail!("usage: camera-accuracy rendered|pets|networks|depths|pairs"),
    }
    Ok(())
}
