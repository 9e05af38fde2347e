use perception::lidar::{FilterChoice, StreetScore};
use perception::sim::{self, Actor, Kind, Mount, Sensor};
use perception::{Box3, Class, LidarConfig, Track};

use crate::{open_ground, paths, run};

/// Checks that there is one track, and that it is reported in nine tenths of the frames from `from` to `until`.
#[track_caller]
fn held_throughout(scene: sim::LidarConfig, from: f64, until: f64) -> Vec<(f64, Track)> {
    let rate = scene.rate;
    let mut paths = paths(scene, LidarConfig::default(), until);
    assert_eq!(paths.len(), 1, "{:?}", paths.iter().map(|path| &path[0]).collect::<Vec<_>>());
    let held = paths[0].iter().filter(|(time, _)| *time >= from).count() as f64;
    assert!(held >= 0.9 * (until - from) * rate, "held in {held} frames, from {} s", paths[0][0].0);
    paths.remove(0)
}

#[test]
fn a_person_who_stands_still_for_ten_minutes_keeps_their_id() {
    let person = Actor::new(
        Kind::Adult,
        [[1.0, 9.0, -4.0], [5.0, 9.0, 1.0], [605.0, 9.0, 1.0], [609.0, 9.0, 6.0]],
    );
    held_throughout(sim::LidarConfig { rate: 2.0, ..open_ground(vec![person]) }, 4.0, 609.0);
}

#[test]
fn an_intruder_who_creeps_at_5_cm_a_second_does_not_fade() {
    for goal in [[10.0, 5.0], [5.0, 0.0]] {
        let intruder = Actor::new(Kind::Adult, [[45.0, 10.0, 0.0], [145.0, goal[0], goal[1]]]);
        held_throughout(sim::LidarConfig { rate: 4.0, ..open_ground(vec![intruder]) }, 62.0, 145.0);
    }
}

#[test]
fn one_walker_stays_one_across_the_seam_with_dual_returns_a_tilted_mount_and_sloping_ground() {
    let scene =
        || open_ground(vec![Actor::new(Kind::Adult, [[0.0, -10.0, -7.0], [10.0, -10.0, 7.0]])]);
    let mut sloping = scene();
    sloping.world.slope = [0.1, -0.08];
    let tilted = Mount { tilt: 0.4, yaw: 3.1, ..Mount::at_height(5.0) };
    for scene in [
        scene(),
        sloping,
        sim::LidarConfig { dual_returns: true, ..scene() },
        sim::LidarConfig { lost_sectors: 0.3, ..scene() },
        sim::LidarConfig { mount: tilted, ..scene() },
        sim::LidarConfig { mount: tilted, sensor: Sensor::Rosette, ..scene() },
    ] {
        held_throughout(scene, 2.0, 9.0);
    }
}

#[test]
fn a_walker_who_passes_along_the_sensors_own_axis_stays_one() {
    let scene = open_ground(vec![Actor::new(Kind::Adult, [[1.0, 0.0, -6.0], [11.0, 0.0, 6.0]])]);
    let looking_down = Mount { tilt: std::f64::consts::FRAC_PI_2, ..Mount::at_height(5.0) };
    held_throughout(
        sim::LidarConfig { sensor: Sensor::Spinning128, mount: looking_down, ..scene },
        2.5,
        10.0,
    );
}

#[test]
fn a_tilted_sensors_boxes_are_as_tall_as_their_objects() {
    let scene = open_ground(vec![Actor::new(Kind::Car, [[0.0, 25.0, 3.0], [5.0, 8.0, 3.0]])]);
    let mount = Mount { tilt: 0.3, ..Mount::at_height(5.0) };
    let (frame, output) = run(
        sim::LidarConfig { sensor: Sensor::Hydra, mount, ..scene },
        LidarConfig::default(),
        4.0,
    )
    .last()
    .unwrap();
    let (truth, track) = (frame.objects[0].track.shape, output.tracks()[0].shape);
    assert!(
        (track.size.z - truth.size.z).abs() < 0.4 && (track.center - truth.center).norm() < 0.7,
        "{track:?} {truth:?}"
    );
}

#[test]
fn two_people_keep_their_ids_side_by_side_and_when_they_cross() {
    let walk = |from: [f64; 2], to: [f64; 2]| {
        Actor::new(Kind::Adult, [[1.0, from[0], from[1]], [9.0, to[0], to[1]]])
    };
    let abreast = vec![walk([16.0, 0.0], [6.0, 0.0]), walk([16.0, 0.85], [6.0, 0.85])];
    let crossing = vec![walk([10.0, -5.0], [10.0, 5.0]), walk([10.5, 5.0], [10.5, -5.0])];
    for actors in [abreast, crossing] {
        let mut score = StreetScore::default();
        run(open_ground(actors), LidarConfig::default(), 9.0)
            .for_each(|(frame, output)| score.push(&frame, output.tracks()).unwrap());
        let scores = score.scores();
        assert!(
            scores.clear.switches.is_empty() && scores.summary().idf1 > 0.9,
            "{}",
            scores.summary()
        );
    }
}

#[test]
fn a_bus_cut_by_the_shadow_of_a_pole_is_one_track() {
    let mut scene =
        open_ground(vec![Actor::new(Kind::Bus, [[1.0, 14.0, -25.0], [9.0, 14.0, 25.0]])]);
    scene.world.obstacles.push(Box3::new([4.0, 0.0, 3.0], [0.4, 0.4, 6.0], 0.0));
    held_throughout(scene, 2.0, 9.0);
}

#[test]
fn a_car_that_drives_into_the_side_of_the_view_is_one_track_of_a_cars_width() {
    let mount = Mount { height: 6.0, tilt: 0.25, ..Default::default() };
    for (seed, speed) in (0..16).zip([5.0, 7.0, 9.0, 11.0].into_iter().cycle()) {
        let end = 2.0 + 30.0 / speed;
        let car = Actor::new(Kind::Car, [[2.0, 0.0, -2.0], [end, 30.0, -2.0]]);
        let scene =
            sim::LidarConfig { seed, sensor: Sensor::Hydra, mount, ..open_ground(vec![car]) };
        let (_, output) = run(scene, LidarConfig::default(), 2.0 + 22.0 / speed).last().unwrap();
        let [car] = output.tracks() else { panic!("{seed}: {:?}", output.tracks()) };
        assert!(car.shape.size.y < 3.0 && (car.speed() - speed).abs() < 1.5, "{seed}: {car:?}");
    }
}

#[test]
fn a_walker_gets_their_id_back_after_five_seconds_behind_a_hoarding() {
    let mut scene =
        open_ground(vec![Actor::new(Kind::Adult, [[1.0, 12.0, -9.0], [15.0, 12.0, 9.0]])]);
    scene.world.obstacles.push(Box3::new([9.0, 0.0, 2.0], [0.2, 5.0, 4.0], 0.0));
    let paths = paths(scene, LidarConfig::default(), 15.0);
    assert!(paths.len() == 1 && paths[0].last().unwrap().0 > 14.0);
}

#[test]
fn a_parked_car_that_is_slowly_uncovered_is_given_no_speed() {
    let car = Actor::new(
        Kind::Car,
        [[1.0, 14.0, -15.0], [4.0, 14.0, -2.0], [6.0, 14.0, 0.0], [45.0, 14.0, 0.0]],
    );
    let bus = Actor::new(
        Kind::Bus,
        [[1.0, 6.0, -40.0], [10.0, 6.0, -12.0], [22.0, 6.0, 0.0], [45.0, 6.0, 14.0]],
    );
    let paths = paths(open_ground(vec![car, bus]), LidarConfig::default(), 44.0);
    let parked: Vec<_> = paths
        .iter()
        .flatten()
        .filter(|(time, track)| *time > 9.0 && track.shape.center.x > 11.0)
        .collect();
    assert!(
        parked.last().unwrap().0 > 43.0
            && parked.iter().all(|(_, track)| track.id == parked[0].1.id)
    );
    let fastest = parked.iter().map(|(_, track)| track.speed()).fold(0.0, f64::max);
    let mean = parked.iter().map(|(_, track)| track.speed()).sum::<f64>() / parked.len() as f64;
    assert!(mean < 0.15 && fastest < 1.0, "mean {mean}, fastest {fastest}");
}

#[test]
fn a_car_that_parks_is_absorbed_after_the_set_time() {
    let car = Actor::new(
        Kind::Car,
        [[1.0, 12.0, -15.0], [4.0, 12.0, -2.0], [6.0, 12.0, 0.0], [99.0, 12.0, 0.0]],
    );
    let filter = FilterChoice::Adaptive(perception::filter::BackgroundConfig {
        absorb_after: 30.0,
        ..Default::default()
    });
    let paths = paths(
        sim::LidarConfig { rate: 5.0, ..open_ground(vec![car]) },
        LidarConfig { filter, ..Default::default() },
        90.0,
    );
    assert_eq!(paths.len(), 1);
    assert!((35.0..70.0).contains(&paths[0].last().unwrap().0), "{}", paths[0].last().unwrap().0);
}

#[test]
fn the_default_street_scores_nine_tenths() {
    let mut score = StreetScore::default();
    run(Default::default(), LidarConfig::default(), 180.0)
        .for_each(|(frame, output)| score.push(&frame, output.tracks()).unwrap());
    let scores = score.scores().summary();
    assert!(scores.mota >= 0.9 && scores.idf1 >= 0.9, "{scores}");
}

#[test]
fn a_car_that_was_there_from_the_start_and_creeps_is_never_a_pedestrian_or_an_animal() {
    for (seed, to) in (0..).zip([[6.5, 0.0], [9.5, 0.0], [8.0, 1.5], [8.0, -1.5]]) {
        let car = Actor::new(Kind::Car, [[0.0, 8.0, 0.0], [3.0, 8.0, 0.0], [6.0, to[0], to[1]]]);
        let scene = sim::LidarConfig { seed, ..open_ground(vec![car]) };
        for (time, track) in paths(scene, LidarConfig::default(), 6.0).concat() {
            assert!(
                ![Class::Pedestrian, Class::Animal].contains(&track.class),
                "{time} s: {track:?}"
            );
        }
    }
}
