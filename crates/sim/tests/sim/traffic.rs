use std::collections::BTreeMap;

use perception_core::{Box3, Class};
use perception_sim::{LidarConfig, LidarObject, LidarSim, Sensor, WorldConfig};

/// What one actor did over a run.
#[derive(Default)]
struct Life {
    class: Class,
    frames: (usize, usize),
    /// Its points in its first and last frame.
    points: (usize, usize),
    stood: usize,
    sides: [bool; 2],
    was_in_side_street: bool,
}

/// People's boxes hold their whole stride and what they carry, so only the middle must stay apart.
fn core(object: &LidarObject) -> Box3 {
    let shape = object.track.shape;
    let walks = matches!(object.track.class, Class::Pedestrian | Class::Animal);
    if walks { Box3::new(shape.center, [0.4, 0.4, 1.0], shape.yaw) } else { shape }
}

fn flows(seed: u64, traffic: f64, junction: bool, minutes: usize) {
    let frames = 120 * minutes;
    let world = WorldConfig { traffic, junction, ..WorldConfig::default() };
    let config = LidarConfig {
        seed,
        rate: 2.0,
        sensor: Sensor::Spinning16,
        world,
        ..LidarConfig::default()
    };
    let mut lives = BTreeMap::new();
    for (index, sweep) in LidarSim::new(config).unwrap().take(frames).enumerate() {
        for (rank, object) in sweep.objects.iter().enumerate() {
            for other in &sweep.objects[..rank] {
                assert!(
                    core(object).shared_area(&core(other)) < 1e-9,
                    "{object:?} meets {other:?}"
                );
            }
            let life = lives.entry(object.track.id).or_insert_with(|| Life {
                class: object.track.class.clone(),
                frames: (index, 0),
                points: (object.points, 0),
                ..Life::default()
            });
            (life.frames.1, life.points.1) = (index, object.points);
            life.stood += usize::from(object.track.speed() < 0.1);
            let place = object.track.shape.transformed(&sweep.pose).center;
            life.was_in_side_street |= (31.0..39.0).contains(&place.x) && place.y.abs() > 20.0;
            life.sides[usize::from(place.y > 0.0)] |= (0.0..40.0).contains(&place.x);
        }
    }
    for (id, life) in &lives {
        assert!(life.frames.0 == 0 || life.points.0 == 0, "{id} appears in view");
        assert!(life.frames.1 == frames - 1 || life.points.1 == 0, "{id} vanishes in view");
        assert!(life.frames.1 - life.frames.0 < 800, "{id}, a {}, is stuck", life.class);
    }
    let count = |class: Class, did: fn(&Life) -> bool| {
        lives.values().filter(|life| life.class == class && did(life)).count()
    };
    assert!(count(Class::Car, |life| life.stood > 4) >= minutes);
    assert!(count(Class::Pedestrian, |life| life.sides == [true; 2]) >= 20);
    assert_eq!(count(Class::Car, |life| life.was_in_side_street) > minutes, junction);
    assert!(count(Class::Cyclist, |_| true) >= 15 && count(Class::Animal, |_| true) >= 3);
}

#[test]
fn traffic_queues_crosses_and_moves_on_without_collisions_and_comes_and_goes_unseen() {
    flows(1, 1.0, false, 10);
    flows(2, 3.0, false, 10);
    flows(5, 1.0, true, 10);
}

#[test]
#[ignore = "simulates three hours"]
fn nobody_collides_or_gets_stuck_in_an_hour_even_in_a_jam() {
    flows(3, 1.5, false, 60);
    flows(4, 5.0, false, 60);
    flows(6, 1.0, true, 60);
}
