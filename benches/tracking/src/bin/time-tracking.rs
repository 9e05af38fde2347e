//! Prints milliseconds a frame as JSON: `time-tracking MOT_DETECTIONS RATE`.

use anyhow::Context;
use kalman_assoc::{BoxTracker, Detection, ImageTracker};
use perception_bench_tracking::{FRAMES, best_ms, crowd, image_crowd, track};
use serde_json::json;

fn main() -> anyhow::Result<()> {
    let argument =
        |index| std::env::args().nth(index).context("give a MOTChallenge file and its rate");
    let (rows, rate) = (perception_io::mot::read(argument(1)?)?, argument(2)?.parse()?);
    let frames: Vec<Vec<_>> = (rows.chunk_by(|a, b| a.frame == b.frame))
        .map(|rows| {
            rows.iter()
                .map(|row| Detection::new(row.image_box).with_score(row.score as f32))
                .collect()
        })
        .collect();
    let file = best_ms(|| track(ImageTracker::default(), &frames, rate)) / frames.len() as f64;
    let crowds = [100, 1000, 10_000].map(|objects| {
        let (boxes, images) = (crowd(objects), image_crowd(objects));
        json!({
            "objects": objects,
            "boxes": best_ms(|| track(BoxTracker::default(), &boxes, 10.0)) / FRAMES as f64,
            "images": best_ms(|| track(ImageTracker::default(), &images, 10.0)) / FRAMES as f64,
        })
    });
    println!("{}", json!({"file": file, "crowds": crowds}));
    Ok(())
}
