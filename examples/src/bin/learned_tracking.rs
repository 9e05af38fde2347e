//! Follows a simulated street with the learned tracker and the Kalman one, and compares how well
//! they foresee the next second.

use anyhow::{Result, anyhow};
use perception::Tracker;
use perception::deep_tracker::LearnedTracker;
use perception::sim::tracks::{Observer, Scenery};
use perception::tracking::BoxTracker;

fn main() -> Result<()> {
    let paths = Scenery::Street.paths(60.0, 1);
    let frames = Observer::default().watch(&paths, 1)?;
    let trackers: [(_, Box<dyn Tracker>); 2] = [
        ("Kalman", Box::new(BoxTracker::default())),
        ("learned", Box::new(LearnedTracker::default())),
    ];
    for (name, mut tracker) in trackers {
        let mut errors = Vec::new();
        for frame in &frames {
            let tracks = tracker.update(frame.time, &frame.detections).map_err(|it| anyhow!(it))?;
            let later = frame.time.after(1.0);
            errors.extend(tracker.predict(later).iter().filter_map(|forecast| {
                let track = tracks.iter().find(|track| Some(track.id) == forecast.id)?;
                let truth = paths[frame.sources[track.detection?]? as usize].at(later.seconds())?;
                Some((forecast.shape.center.xy() - truth).norm())
            }));
        }
        let mean = errors.iter().sum::<f64>() / errors.len() as f64;
        println!("{name}: {mean:.2} m off a second ahead");
    }
    Ok(())
}
