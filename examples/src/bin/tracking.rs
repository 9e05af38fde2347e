//! Tracks two people whose paths cross while one is hidden, first online and then with hindsight.

use perception::tracking::{BoxTracker, RefineSettings, Refiner};
use perception::{Box3, Detection, Timestamp};

fn main() -> anyhow::Result<()> {
    let mut tracker = BoxTracker::default();
    let mut refiner = Refiner::new(RefineSettings::default())?;
    let mut online_rows = 0;
    for frame in 0..40 {
        let seconds = f64::from(frame) / 10.0;
        let mut detections = vec![Detection::new(Box3::point([1.5 * seconds, 0.0, 0.9]))];
        if !(18..23).contains(&frame) {
            detections.push(Detection::new(Box3::point([6.0 - 1.5 * seconds, 0.8, 0.9])));
        }
        online_rows += tracker.update(Timestamp::from_seconds(seconds), &detections)?.len();
        refiner.record(&tracker);
    }
    let refined = refiner.finish(&tracker);
    println!("{online_rows} of 80 positions online, {} refined", refined.iter().flatten().count());
    for track in &refined[20] {
        println!("at 2 s, {} is {} at x = {:.1} m", track.id, track.state, track.shape.center.x);
    }
    Ok(())
}
