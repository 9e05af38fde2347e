//! Prints as JSON each tracker's milliseconds a frame on the same simulated image boxes, and the
//! number of tracks that it gives out a frame, which shows that it did the work.

use kalman_assoc::{Detection, ImageBox, ImageTracker};
use norfair_rs::TrackerConfig;
use perception_bench_tracking::{FRAMES, best_ms, image_crowd, track};
use serde_json::{Value, json};
use similari::prelude::{BoundingBox, PositionalMetricType, Sort};

type Frames = [Vec<Detection<ImageBox>>];

fn norfair(
    frames: &Frames,
    distance: &str,
    threshold: f64,
    points: fn(&ImageBox) -> Vec<f64>,
) -> usize {
    let mut config = TrackerConfig::from_distance_name(distance, threshold);
    config.initialization_delay = 2;
    let mut tracker = norfair_rs::Tracker::new(config).unwrap();
    let convert = |seen: &Detection<ImageBox>| {
        let values = points(&seen.shape);
        norfair_rs::Detection::from_slice(&values, 1, values.len()).unwrap()
    };
    frames
        .iter()
        .map(|frame| tracker.update(frame.iter().map(convert).collect(), 1, None).len())
        .sum()
}

fn similari(frames: &Frames) -> usize {
    let mut tracker =
        Sort::new(1, 1, 10, PositionalMetricType::IoU(0.3), 0.05, None, 0.05, 0.00625);
    let convert = |Detection { shape, .. }: &Detection<ImageBox>| {
        let [left, top, width, height] =
            [shape.left, shape.top, shape.width(), shape.height()].map(|value| value as f32);
        (BoundingBox::new(left, top, width, height).into(), None)
    };
    frames
        .iter()
        .map(|frame| tracker.predict(&Vec::from_iter(frame.iter().map(convert))).len())
        .sum()
}

fn timed(mut run: impl FnMut() -> usize) -> Value {
    let mut tracks = 0;
    let ms = best_ms(|| tracks = run());
    json!({"ms": ms / FRAMES as f64, "tracks": tracks / FRAMES})
}

fn main() {
    let cases = [100, 1000].map(|objects| {
        let frames = image_crowd(objects);
        let corners = |shape: &ImageBox| vec![shape.left, shape.top, shape.right, shape.bottom];
        let center = |shape: &ImageBox| shape.center().as_slice().to_vec();
        json!({
            "objects": objects,
            "ours": timed(|| track(ImageTracker::default(), &frames, 10.0)),
            "peers": {
                "norfair-rs, IoU": timed(|| norfair(&frames, "iou", 0.7, corners)),
                "norfair-rs, centres": timed(|| norfair(&frames, "euclidean", 30.0, center)),
                "Similari SORT": timed(|| similari(&frames)),
            },
        })
    });
    println!("{}", json!(cases));
}
