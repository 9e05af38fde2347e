//! Scenes and timing that the tracking benchmarks share.

use std::hint::black_box;
use std::time::{Duration, Instant};

use kalman_assoc::{Box3, Detection, ImageBox, Timestamp, Tracker};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

/// The frames in a simulated scene, which runs at 10 Hz.
pub const FRAMES: usize = 50;

/// People who walk in straight lines, one to each 25 square metres, in no order. Each is missed in
/// 5% of the frames, and placed to within 0.1 m.
pub fn crowd(people: usize) -> Vec<Vec<Detection>> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let side = 5.0 * (people as f64).sqrt();
    let paths: Vec<[(f64, f64); 2]> = (0..people)
        .map(|_| [(); 2].map(|()| (rng.random_range(0.0..side), rng.random_range(-1.2..1.2))))
        .collect();
    let mut seen = |path: &[(f64, f64); 2], seconds: f64| {
        let [x, y] =
            path.map(|(start, speed)| start + speed * seconds + rng.random_range(-0.1..0.1));
        let person = Detection::new(Box3::new([x, y, 0.9], [0.6, 0.6, 1.8], 0.0));
        rng.random_bool(0.95).then(|| person.with_score(rng.random_range(0.8..0.95)))
    };
    (0..FRAMES)
        .map(|frame| paths.iter().filter_map(|path| seen(path, frame as f64 / 10.0)).collect())
        .collect()
}

/// The [`crowd`] as image boxes, at 40 pixels a metre.
pub fn image_crowd(people: usize) -> Vec<Vec<Detection<ImageBox>>> {
    let drawn = |person: &Detection| {
        Detection::new(ImageBox::from_center(40.0 * person.shape.center.xy(), 30.0, 72.0))
            .with_score(person.score)
    };
    crowd(people).iter().map(|frame| frame.iter().map(drawn).collect()).collect()
}

/// Runs `tracker` over `frames`, and counts the tracks that it gives out.
pub fn track<Shape>(
    mut tracker: impl Tracker<Shape>,
    frames: &[Vec<Detection<Shape>>],
    rate: f64,
) -> usize {
    let times = (0..).map(|frame| Timestamp::from_seconds(f64::from(frame) / rate));
    times
        .zip(frames)
        .map(|(time, frame)| tracker.update(time, frame).expect("the frame is valid").len())
        .sum()
}

/// The shortest run of `work` in milliseconds, of as many as start within a third of a second.
pub fn best_ms<T>(mut work: impl FnMut() -> T) -> f64 {
    let (first, mut best) = (Instant::now(), Duration::MAX);
    while best == Duration::MAX || first.elapsed() < Duration::from_millis(333) {
        let start = Instant::now();
        black_box(work());
        best = best.min(start.elapsed());
    }
    1e3 * best.as_secs_f64()
}
