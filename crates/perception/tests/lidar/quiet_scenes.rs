use perception::sim::{self, Actor, Kind, Sensor, WorldConfig};
use perception::{EventKind, LidarConfig};

use crate::{open_ground, run};

fn stormy_street(sensor: Sensor) -> sim::LidarConfig {
    sim::LidarConfig {
        sensor,
        rain: 10.0,
        world: WorldConfig { wind: 10.0, ..WorldConfig::empty_street() },
        ..Default::default()
    }
}

fn assert_quiet(scene: sim::LidarConfig, seconds: f64) {
    for (frame, output) in run(scene, LidarConfig::default(), seconds) {
        assert_eq!(output.tracks(), [], "at {} s", frame.frame.time);
        let is_alarm = |kind: &EventKind| {
            matches!(kind, EventKind::Health { .. }) && frame.frame.time.seconds() > 3.0
        };
        assert!(
            !output.events().iter().any(|event| is_alarm(&event.kind)),
            "{:?}",
            output.events()
        );
    }
}

#[test]
fn ten_minutes_of_wind_and_rain_in_an_empty_street_confirm_no_track() {
    assert_quiet(stormy_street(Sensor::Hydra), 600.0);
}

#[test]
fn a_pole_that_sways_0_3_degrees_makes_no_track_along_depth_edges() {
    for sensor in Sensor::ALL {
        assert_quiet(sim::LidarConfig { sway: 0.3f64.to_radians(), ..stormy_street(sensor) }, 20.0);
    }
}

#[test]
fn a_car_that_was_there_from_the_start_leaves_no_ghost() {
    for seed in 0..4 {
        let car = Actor::new(
            Kind::Car,
            [[0.0, 12.0, 0.0], [10.0, 12.0, 0.0], [12.0, 12.0, 4.0], [16.0, 12.0, 30.0]],
        );
        for (frame, output) in
            run(sim::LidarConfig { seed, ..open_ground(vec![car]) }, LidarConfig::default(), 22.0)
        {
            let time = frame.frame.time.seconds();
            assert!(
                time < 13.0 || output.tracks().iter().all(|track| track.shape.center.y > 4.0),
                "{time} s: {:?}",
                output.tracks()
            );
        }
    }
}
