//! Scores a tracker against the truth, in memory.

use perception::metrics::{GroundDistance, Sequence, Summary, Truth};
use perception::tracking::BoxTracker;
use perception::{Box3, Detection, Timestamp};

fn main() -> anyhow::Result<()> {
    let mut tracker = BoxTracker::default();
    let mut sequence = Sequence::new(GroundDistance::new(1.0)?);
    for frame in 0..200 {
        let seconds = frame as f64 / 10.0;
        let walker = |y: f64| Box3::new([1.4 * seconds, y, 0.9], [0.6, 0.6, 1.8], 0.0);
        // The second walker is behind a wall for six seconds, and need not be found there.
        let is_hidden = (8.0..14.0).contains(&seconds);
        let truth = [Truth::new(1, walker(0.0)), Truth::new(2, walker(5.0)).ignored_if(is_hidden)];
        let seen = &truth[..if is_hidden { 1 } else { 2 }];
        let detections: Vec<_> = seen.iter().map(|one| Detection::new(one.shape)).collect();
        let tracks = tracker.update(Timestamp::from_seconds(seconds), &detections)?;
        sequence.push(frame, &truth, &tracks)?;
    }
    let scores = sequence.score();
    println!("{}\n{}", Summary::HEADER, scores.summary());
    for switch in &scores.clear.switches {
        println!(
            "frame {}: walker {} came back as track {}",
            switch.frame, switch.truth, switch.to
        );
    }
    Ok(())
}
