//! Times a tracker, and a monitor on its tracks, in one run. Prints a Markdown table.

use std::error::Error;
use std::f64::consts::TAU;
use std::time::{Duration, Instant};

use kalman_assoc::{BoxTracker, Detection};
use scene_events::{Box3, Class, CountingLine, Health, Monitor, Settings, Timestamp, Zone};

const FRAMES: u32 = 300;
const SPACING: f64 = 10.0;

/// The middle of the cell numbered `index` in a square of `count`.
fn cell(index: usize, count: usize) -> [f64; 2] {
    let side = count.isqrt();
    [index % side, index / side].map(|step| SPACING * step as f64)
}

fn around([x, y]: [f64; 2], radius: f64, angle: f64) -> [f64; 2] {
    [x + radius * angle.cos(), y + radius * angle.sin()]
}

/// Octagons that cover most of the ground, and lines that lead out of them.
fn site(count: usize, lines: usize) -> Settings {
    let zone = |index| {
        let corners = (0..8).map(|k| around(cell(index, count), 5.0, TAU * f64::from(k) / 8.0));
        let zone = Zone::new(format!("zone {index}"), corners.collect::<Vec<_>>());
        Zone { classes: vec![Class::Pedestrian], min_dwell: 1.0, height: Some([0.0, 2.0]), ..zone }
    };
    let line = |index| {
        let from = cell(index, count);
        CountingLine::new(format!("line {index}"), from, around(from, 8.0, 0.3))
    };
    let (zones, lines) = ((0..count).map(zone).collect(), (0..lines).map(line).collect());
    Settings { zones, lines, ..Settings::default() }
}

/// Walks a circle at 1.5 m/s, in and out of the zones and over a line.
fn walker(index: usize, count: usize, seconds: f64) -> Detection {
    let [x, y] =
        around(around(cell(index, count), 3.0, 0.0), 3.5, index as f64 + seconds * 1.5 / 3.5);
    let shape = Box3::new([x, y, 0.9], [0.6, 0.6, 1.8], 0.0);
    Detection { class: Class::Pedestrian, ..Detection::new(shape) }
}

fn main() -> Result<(), Box<dyn Error>> {
    println!(
        "| Tracks and zones | Lines | Events | Monitor, ms | Tracker, ms | Ratio |\n|---|---|---|---|---|---|"
    );
    for (count, lines) in [(100, 0), (1000, 0), (1000, 1000), (10_000, 0)] {
        let (mut tracker, mut monitor) = (BoxTracker::default(), Monitor::new(site(count, lines))?);
        let (mut tracking, mut watching, mut events) = (Duration::ZERO, Duration::ZERO, 0);
        for frame in 0..FRAMES {
            let time = Timestamp::from_seconds(0.1 * f64::from(frame));
            let detections: Vec<_> = (0..count).map(|i| walker(i, count, time.seconds())).collect();
            let start = Instant::now();
            let tracks = tracker.update(time, &detections)?;
            let tracked = Instant::now();
            events += monitor.update(time, Health::Ready, &tracks)?.len();
            watching += tracked.elapsed();
            tracking += tracked - start;
        }
        let [ours, theirs] = [watching, tracking].map(|total| 1e3 * (total / FRAMES).as_secs_f64());
        println!(
            "| {count} | {lines} | {events} | {ours:.4} | {theirs:.4} | {:.1}x |",
            theirs / ours
        );
    }
    Ok(())
}
