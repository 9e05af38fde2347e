//! Watches a yard and counts at its gate while a few made-up objects pass, and draws the result.

use std::path::Path;

use perception::io::{camera::write_rgb, json_lines, write_file};
use perception::scene_events::{Monitor, Settings};
use perception::viz::{Moment, Replay};
use perception::{Box3, Class, CountingLine, Health, Scan, Timestamp, Track, TrackId, Zone};

fn main() -> anyhow::Result<()> {
    let yard = Zone::new("yard", [[2.0, -4.0], [12.0, -4.0], [14.0, 3.0], [2.0, 4.0]]);
    let zones = vec![Zone { classes: vec![Class::Pedestrian], min_dwell: 1.0, ..yard }];
    let lines = vec![CountingLine::new("gate", [-2.0, -5.0], [-2.0, 5.0])];
    let mut replay = Replay::new("Zones");
    replay.set_site(&zones, &lines, &[]);
    let mut monitor = Monitor::new(Settings { zones, lines, ..Settings::default() })?;

    let folder = Path::new("out/zones-example");
    std::fs::create_dir_all(folder)?;
    let mut log = json_lines::Writer::create(folder.join("events.jsonl"));
    for frame in 0..160 {
        let time = Timestamp::from_seconds(0.1 * frame as f64);
        let t = time.seconds();
        let tracks = [
            object(1, Class::Pedestrian, [1.4 * t - 6.0, 1.0], [0.6, 0.6, 1.8]),
            object(2, Class::Animal, [15.0 - 1.3 * t, -2.0], [0.9, 0.3, 0.6]),
        ];
        let events = monitor.update(time, Health::Ready, &tracks)?;
        events.iter().for_each(|event| println!("{t:5.1} s  {}", event.kind));
        log.events(frame, events)?;
        replay.push(&Moment::new(&Scan::new(&[], time), &tracks).with_events(events));
    }
    write_file(&folder.join("replay.html"), |file| replay.write_html(file))?;
    Ok(write_rgb(folder.join("overview.png"), replay.overview().view())?)
}

fn object(id: u64, class: Class, [x, y]: [f64; 2], size: [f64; 3]) -> Track {
    Track { class, ..Track::new(TrackId(id), Box3::new([x, y, size[2] / 2.0], size, 0.0)) }
}
