//! Line counts and zone alarms at a signalled junction, against those of the true paths.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use perception::lidar::StreetScore;
use perception::scene_events::{Monitor, Settings};
use perception::sim::{self, LidarSim};
use perception::site::Mount;
use perception::{Class, CountingLine, EventKind, Health, LidarConfig, LidarPipeline, Track, Zone};

use crate::FRAMES_A_MINUTE;

/// Where the counting line crosses the street.
const LINE: f64 = 15.0;

fn site() -> Settings {
    let pavement =
        Zone::new("pavement", [[12.0, -11.5], [20.0, -11.5], [20.0, -7.0], [12.0, -7.0]]);
    Settings {
        zones: vec![Zone { classes: vec![Class::Pedestrian], min_dwell: 1.0, ..pavement }],
        lines: vec![CountingLine::new("street", [LINE, -12.5], [LINE, 12.5])],
        ..Default::default()
    }
}

pub fn run(seed: u64, minutes: usize) -> Result<()> {
    let on_a_lamp_post = sim::Mount { height: 6.0, tilt: 0.25, ..Default::default() };
    let sim::Mount { position: [x, y], height, yaw, tilt, roll } = on_a_lamp_post;
    let mount = Mount { position: [x, y, height], roll, pitch: tilt, yaw };
    let config = LidarConfig { mount: Some(mount), events: site(), ..Default::default() };
    let (mut pipeline, mut truth) =
        (LidarPipeline::builder().config(config).build()?, Monitor::new(site())?);
    let (mut alarms, mut from_animals, mut animal_visits) = (0, 0, BTreeSet::new());
    // For each actor, the frames near the line in which it showed plainly, less those in which it did not.
    let (mut plainness, mut crossers) = (BTreeMap::<_, i32>::new(), Vec::new());
    let world = sim::WorldConfig { junction: true, ..Default::default() };
    let street = LidarSim::new(sim::LidarConfig {
        seed,
        world,
        mount: on_a_lamp_post,
        ..Default::default()
    })?;
    for frame in street.take(minutes * FRAMES_A_MINUTE) {
        let placed =
            |track: &Track| Track { shape: track.shape.transformed(&frame.pose), ..track.clone() };
        let actors: Vec<Track> = frame.objects.iter().map(|object| placed(&object.track)).collect();
        for event in truth.update(frame.frame.time, Health::Ready, &actors)? {
            if let EventKind::Cross(crossing) = &event.kind {
                crossers.push((crossing.id, crossing.class.clone()));
            }
        }
        for (actor, object) in actors.iter().zip(&frame.objects) {
            if (actor.shape.center.x - LINE).abs() <= 2.0 {
                *plainness.entry(actor.id).or_default() +=
                    if object.points >= StreetScore::MIN_POINTS { 1 } else { -1 };
            }
        }
        let is_on_pavement = |actor: &&Track| {
            (12.0..20.0).contains(&actor.shape.center.x) && actor.shape.center.y < -7.0
        };
        animal_visits.extend(
            actors
                .iter()
                .filter(is_on_pavement)
                .filter(|actor| actor.class == Class::Animal)
                .map(|actor| actor.id),
        );

        let output = pipeline.process(&frame.frame)?;
        for event in output.events() {
            let EventKind::Enter { id, .. } = event.kind else { continue };
            let Some(track) = output.tracks().iter().find(|track| track.id == id) else { continue };
            let distance = |actor: &Track| (actor.shape.center - track.shape.center).norm();
            let nearest = actors.iter().min_by(|a, b| distance(a).total_cmp(&distance(b)));
            alarms += 1;
            from_animals += usize::from(nearest.is_some_and(|actor| actor.class == Class::Animal));
        }
    }
    pipeline.finish();
    truth.finish();
    for class in Class::BUILT_IN {
        let [counted, crossed] = [pipeline.monitor(), &truth].map(|monitor| {
            monitor
                .counts()
                .iter()
                .filter(|total| total.class == class)
                .map(|total| total.count)
                .sum::<u64>()
        });
        let faint = crossers.iter().filter(|(id, its)| *its == class && plainness[id] < 0).count();
        println!(
            "{class:12}counted {counted:5} of {crossed:5}, of which {faint} mostly had under 10 points"
        );
    }
    println!(
        "{alarms} alarms, {from_animals} of them from the {} animals that came",
        animal_visits.len()
    );
    Ok(())
}
