use perception::lidar::{LidarError, LidarOutput};
use perception::sim::{self, Actor, Kind, LidarSim, Mishap, WorldConfig};
use perception::site::{Mount, read_state, write_state};
use perception::{
    CountingLine, EventKind, Frame, Health, LidarConfig, LidarPipeline, Timestamp, Zone,
};

use crate::{open_ground, run};

fn watched() -> LidarConfig {
    let mut config = LidarConfig::default();
    config
        .events
        .zones
        .push(Zone::new("all", [[-99.0, -99.0], [99.0, -99.0], [99.0, 99.0], [-99.0, 99.0]]));
    config.events.lines.push(CountingLine::new("gate", [15.0, -20.0], [15.0, 20.0]));
    config
}

/// The empty street, until somebody walks along it after `seconds`.
fn street_with(mishap: Mishap, seconds: f64) -> sim::LidarConfig {
    let walker = Actor::new(Kind::Adult, [[seconds, 10.0, 0.0], [seconds + 10.0, 24.0, 0.0]]);
    let world = WorldConfig { actors: vec![walker], ..WorldConfig::empty_street() };
    sim::LidarConfig { world, mishaps: vec![mishap], ..Default::default() }
}

fn events(scene: sim::LidarConfig, seconds: f64) -> Vec<(f64, EventKind)> {
    let events = run(scene, watched(), seconds).flat_map(|(_, output)| output.events().to_vec());
    events.map(|event| (event.time.seconds(), event.kind)).collect()
}

fn first(events: &[(f64, EventKind)], wanted: impl Fn(&EventKind) -> bool) -> f64 {
    events.iter().find(|(_, kind)| wanted(kind)).unwrap_or_else(|| panic!("{events:?}")).0
}

#[test]
fn a_bump_is_reported_within_a_second_raises_no_alarm_and_tracking_comes_back() {
    for degrees in
        [[0.0, 1.0, 0.0], [0.0, -3.0, 0.0], [3.0, 0.0, 0.0], [0.0, 0.0, 3.0], [0.0, 0.0, -5.0]]
    {
        let events = events(
            street_with(Mishap::Bump { time: 8.0, turn: degrees.map(f64::to_radians) }, 12.0),
            16.0,
        );
        assert!(
            (8.0..9.0).contains(
                &first(&events, |kind| *kind == EventKind::Health { state: Health::Moved })
            )
        );
        assert!(
            (12.0..14.0).contains(&first(&events, |kind| matches!(kind, EventKind::Enter { .. }))),
            "{events:?}"
        );
    }
}

#[test]
fn after_a_bump_tracks_are_in_the_coordinates_that_they_were_in() {
    let turns = [[0.0, -3.0, 0.0], [3.0, 0.0, 0.0], [0.0, 0.0, 3.0], [2.0, 2.0, -4.0]];
    for (sensor, degrees) in
        sim::Sensor::ALL.into_iter().flat_map(|sensor| turns.map(|turn| (sensor, turn)))
    {
        let bump = Mishap::Bump { time: 4.0, turn: degrees.map(f64::to_radians) };
        let scene = sim::LidarConfig { sensor, ..street_with(bump, 7.0) };
        let frames: Vec<_> = run(scene, watched(), 14.0).collect();
        let (last, output) = frames.last().unwrap();
        let truth =
            last.objects[0].track.shape.transformed(&(frames[0].0.pose.inverse() * last.pose));
        let miss = (output.tracks()[0].shape.center - truth.center).norm();
        assert!(miss < 0.3, "{sensor:?} {degrees:?}: {miss} m");

        let turned = frames[0].0.pose.rotation.angle_to(&last.pose.rotation);
        let mut events = frames.iter().flat_map(|(_, output)| output.events());
        let angle = events.find_map(|event| match event.kind {
            EventKind::Realigned { angle } => angle,
            _ => None,
        });
        assert!(
            angle.is_some_and(|angle| (angle - turned).abs() < 0.004),
            "{sensor:?} {degrees:?}: {angle:?}"
        );
    }
}

#[test]
fn a_sensor_that_is_carried_elsewhere_says_that_it_does_not_know_the_scene() {
    let mut pipeline = LidarPipeline::builder().build().unwrap();
    let here = sim::LidarConfig { world: WorldConfig::empty_street(), ..Default::default() };
    let mount = sim::Mount { position: [30.0, 3.0], height: 5.0, yaw: 2.5, ..Default::default() };
    let there = sim::LidarConfig { mount, ..here.clone() };
    let frames = LidarSim::new(here)
        .unwrap()
        .take(40)
        .chain(LidarSim::new(there).unwrap().take(80).skip(40));
    let events = frames.flat_map(|frame| pipeline.process(&frame.frame).unwrap().events().to_vec());
    assert_eq!(
        events.filter(|event| event.kind == EventKind::Realigned { angle: None }).count(),
        1
    );
}

#[test]
fn a_covered_sensor_never_reads_as_an_empty_scene() {
    for from in [0.0, 5.0] {
        let events =
            events(street_with(Mishap::Cover { from, until: 40.0, share: 1.0 }, 43.0), 47.0);
        assert!((from..from + 1.0).contains(
            &first(&events, |kind| *kind == EventKind::Health { state: Health::Blocked })
        ));
        let mut counts = events.iter().filter_map(|(time, kind)| match kind {
            EventKind::Occupancy { count, .. } if *time < 40.0 => Some(*count),
            _ => None,
        });
        assert_eq!(counts.next_back().flatten(), None);
        assert!(
            (43.0..45.0).contains(&first(&events, |kind| matches!(kind, EventKind::Enter { .. })))
        );
    }
}

#[test]
fn a_half_covered_sensor_is_blocked_until_the_cover_is_gone() {
    for sensor in sim::Sensor::ALL {
        let cover = Mishap::Cover { from: 4.0, until: 12.0, share: 0.5 };
        let events = events(sim::LidarConfig { sensor, ..street_with(cover, 99.0) }, 14.0);
        let healths: Vec<_> = (events.iter().filter(|(time, _)| *time > 3.0))
            .filter_map(|(time, kind)| match kind {
                EventKind::Health { state } => Some((time.round(), *state)),
                _ => None,
            })
            .collect();
        assert_eq!(healths, [(7.0, Health::Blocked), (13.0, Health::Ready)], "{sensor:?}");
    }
}

#[test]
fn missing_frames_are_reported_and_a_late_one_is_refused() {
    let frames: Vec<Frame> =
        LidarSim::new(open_ground(Vec::new())).unwrap().take(21).map(|frame| frame.frame).collect();
    let mut pipeline = LidarPipeline::builder().build().unwrap();
    frames[..10].iter().for_each(|frame| _ = pipeline.process(frame).unwrap());
    let output = pipeline.process(&frames[19]).unwrap();
    assert!(
        matches!(output.events()[0].kind, EventKind::FramesMissing { seconds } if (seconds - 0.9).abs() < 1e-6)
    );
    assert!(matches!(pipeline.process(&frames[12]), Err(LidarError::TimeOrder { .. })));
    pipeline.process(&frames[20]).unwrap();
    pipeline.finish();
    pipeline.process(&Frame { time: Timestamp::ZERO, ..frames[20].clone() }).unwrap();
}

#[test]
fn a_mount_puts_tracks_in_the_sites_coordinates() {
    let scene = open_ground(vec![Actor::new(Kind::Adult, [[0.0, 3.0, 12.0], [6.0, 10.0, 12.0]])]);
    let scene = sim::LidarConfig {
        mount: sim::Mount { position: [2.0, 1.0], height: 4.0, yaw: 1.0, tilt: 0.2, roll: 0.1 },
        ..scene
    };
    let mount = Mount { position: [500_002.0, 1.0, 4.0], roll: 0.1, pitch: 0.2, yaw: 1.0 };
    let (_, output) =
        run(scene, LidarConfig { mount: Some(mount), ..Default::default() }, 5.0).last().unwrap();
    let track = &output.tracks()[0];
    assert!(
        (track.shape.center - perception::nalgebra::Vector3::new(500_008.7, 12.0, 0.9)).norm()
            < 0.4,
        "{track:?}"
    );
    assert!((track.velocity.x - 7.0 / 6.0).abs() < 0.4 && track.velocity.y.abs() < 0.4);
}

#[test]
fn a_restart_from_a_saved_state_changes_nothing() {
    let path = tempfile::tempdir().unwrap();
    let path = path.path().join("state");
    let builder = || LidarPipeline::builder().config(watched());
    let (mut steady, mut restarted) = (builder().build().unwrap(), builder().build().unwrap());
    let told = |output: LidarOutput| {
        (output.tracks().to_vec(), output.events().to_vec(), output.foreground().to_vec())
    };
    for (index, frame) in LidarSim::new(Default::default()).unwrap().take(300).enumerate() {
        if index % 70 == 2 {
            write_state(&path, &restarted.snapshot().unwrap()).unwrap();
            restarted = builder().resume(read_state(&path).unwrap()).build().unwrap();
        }
        assert_eq!(
            told(restarted.process(&frame.frame).unwrap()),
            told(steady.process(&frame.frame).unwrap())
        );
    }
    assert!(!steady.monitor().counts().is_empty());
    assert_eq!(restarted.monitor().counts(), steady.monitor().counts());
}

#[test]
fn every_built_in_filter_and_a_chain_of_them_can_be_saved() {
    use perception::filter::{AdaptiveBackground, Chain, VoxelFilter};
    use perception::lidar::{FilterChoice, LidarBuilder};
    let choice =
        |filter| LidarPipeline::builder().config(LidarConfig { filter, ..Default::default() });
    let builders: [&dyn Fn() -> LidarBuilder; 3] = [
        &|| choice(FilterChoice::Ground(Default::default())),
        &|| choice(FilterChoice::MaxDistance(Default::default())),
        &|| {
            LidarPipeline::builder().filter(Chain::new(
                AdaptiveBackground::new(Default::default()).unwrap(),
                VoxelFilter::new(0.1).unwrap(),
            ))
        },
    ];
    let frames: Vec<_> =
        LidarSim::new(Default::default()).unwrap().take(8).map(|it| it.frame).collect();
    for (index, builder) in builders.iter().enumerate() {
        let mut steady = builder().build().unwrap();
        frames[..7].iter().for_each(|frame| drop(steady.process(frame).unwrap()));
        let saved = steady.snapshot().unwrap();
        assert!(builders[(index + 1) % 3]().resume(saved.clone()).build().is_err());
        let [restarted, steady] = [builder().resume(saved).build().unwrap(), steady]
            .map(|mut it| it.process(&frames[7]).unwrap());
        assert_eq!(
            (restarted.foreground(), restarted.tracks()),
            (steady.foreground(), steady.tracks())
        );
    }
}

#[test]
fn a_damaged_state_or_one_of_another_version_is_refused_with_the_reason() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("state");
    write_state(&path, &LidarPipeline::builder().build().unwrap().snapshot().unwrap()).unwrap();
    let whole = std::fs::read(&path).unwrap();
    let changed = |at: usize| [&whole[..at], &[whole[at] + 1], &whole[at + 1..]].concat();
    for (bytes, reason) in [
        (changed(0), "not a saved state"),
        (changed(17), "format version 2"),
        (changed(30), "damaged"),
        (whole[..whole.len() / 2].to_vec(), "damaged"),
        (whole[..19].to_vec(), "damaged"),
    ] {
        std::fs::write(&path, bytes).unwrap();
        assert!(read_state(&path).unwrap_err().to_string().contains(reason), "{reason}");
    }
}
