//! Times a frame of the learned trackers on one thread.

use anyhow::Result;
use deep_tracker::LearnedTracker;
use deep_tracker::published::{PublishedNetwork, PublishedTracker};
use kalman_assoc::{BoxTracker, Tracker};
use perception_bench_tracking::{FRAMES, best_ms, crowd, track};

fn frame_ms(tracker: &(impl Tracker + Clone), people: usize) -> f64 {
    let frames = crowd(people);
    best_ms(|| track(tracker.clone(), &frames, 10.0)) / FRAMES as f64
}

fn main() -> Result<()> {
    let network = PublishedNetwork::new(&PublishedNetwork::blank_weights())?;
    let published = frame_ms(&PublishedTracker::new(network), 10);
    println!("published network, 10 objects: {published:.4} ms");
    let [ten, hundred, thousand, _] = [10, 100, 1000, 10_000].map(|people| {
        let learned = frame_ms(&LearnedTracker::default(), people);
        let kalman = frame_ms(&BoxTracker::default(), people);
        println!("{people} objects: learned {learned:.4} ms, Kalman {kalman:.4} ms");
        learned
    });
    println!("published over learned at 10 objects: {:.1}", published / ten);
    println!("1,000 objects over 100: {:.1}", thousand / hundred);
    Ok(())
}
