use std::collections::HashSet;

use approx::assert_abs_diff_eq;
use perception_core::nalgebra::{Point3, Vector3};
use perception_core::{Box3, TrackState};
use perception_sim::{
    Actor, Kind, LidarConfig, LidarFrame, LidarSim, Mishap, Mount, Sensor, WorldConfig,
};

/// A flawless sensor two metres above bare ground.
fn flawless(actors: Vec<Actor>) -> LidarConfig {
    LidarConfig {
        range_noise: 0.0,
        dropout: 0.0,
        mount: Mount::at_height(2.0),
        world: WorldConfig::open_ground(actors),
        ..LidarConfig::default()
    }
}

fn frames(config: LidarConfig, count: usize) -> Vec<LidarFrame> {
    LidarSim::new(config).unwrap().take(count).collect()
}

fn in_world(sweep: &LidarFrame) -> impl Iterator<Item = Point3<f64>> {
    sweep.frame.cloud.points.iter().map(|&point| sweep.pose * Point3::from(point).cast::<f64>())
}

#[test]
fn a_seed_gives_the_same_frames_and_another_gives_others() {
    let run = |seed| frames(LidarConfig { seed, rain: 10.0, ..LidarConfig::default() }, 3);
    assert!(run(1) == run(1) && run(1) != run(2));
}

#[test]
fn every_sensor_sees_a_busy_first_frame_whose_points_lie_in_their_objects_boxes() {
    for sensor in Sensor::ALL {
        let world = WorldConfig { slope: [0.03, 0.01], ..WorldConfig::default() };
        let sweep = &frames(LidarConfig { sensor, world, ..LidarConfig::default() }, 1)[0];
        assert!(
            sweep.objects.iter().filter(|object| object.points >= 10).count() >= 3,
            "{sensor:?}"
        );
        for (&point, object) in sweep.frame.cloud.points.iter().zip(sweep.point_objects()) {
            let outside =
                object.map(|object| object.track.shape.distance_to()(Vector3::from(point).cast()));
            assert!(outside.unwrap_or(0.0) < 0.3, "{sensor:?}: {outside:?} m from {object:?}");
        }
    }
}

#[test]
fn a_tilted_swaying_sensor_reports_the_pose_that_puts_its_points_on_the_slope() {
    let mut config = LidarConfig { sway: 0.005, ..flawless(vec![]) };
    (config.mount.tilt, config.world.slope) = (0.3, [0.05, -0.02]);
    let sweeps = frames(config, 3);
    assert!(sweeps[0].pose != sweeps[2].pose && sweeps[2].owners.len() > 50_000);
    for point in in_world(&sweeps[2]) {
        assert_abs_diff_eq!(point.z, 0.05 * point.x - 0.02 * point.y, epsilon = 0.002);
    }
}

#[test]
fn a_scripted_actor_appears_hides_behind_an_obstacle_and_vanishes() {
    let mut config = flawless(vec![Actor::new(Kind::Adult, [[1.0, 15.0, -3.0], [5.0, 15.0, 3.0]])]);
    config.world.obstacles.push(Box3::new([10.0, 0.0, 1.5], [0.2, 1.5, 3.0], 0.0));
    let sweeps = frames(config, 52);
    let states =
        [9, 10, 30, 50, 51].map(|index| sweeps[index].truth(5).first().map(|track| track.state));
    let (seen, hidden) = (Some(TrackState::Seen), Some(TrackState::Coasting));
    assert_eq!(states, [None, seen, hidden, seen, None]);
    let track = &sweeps[30].objects[0].track;
    assert_abs_diff_eq!(track.shape.center.xy(), [15.0, 0.0].into(), epsilon = 1e-9);
    assert_abs_diff_eq!(track.velocity, Vector3::y() * 1.5, epsilon = 1e-9);
}

#[test]
fn only_the_rosette_never_repeats() {
    for sensor in Sensor::ALL {
        let sweeps = frames(LidarConfig { sensor, ..flawless(vec![]) }, 2);
        let near = |index: usize| -> HashSet<_> {
            let points = sweeps[index].frame.cloud.points.iter();
            points
                .filter(|[x, y, _]| x.hypot(*y) < 30.0)
                .map(|point| point.map(f32::to_bits))
                .collect()
        };
        let repeated = near(0).intersection(&near(1)).count();
        assert_eq!(repeated, if sensor == Sensor::Rosette { 0 } else { near(0).len() });
    }
}

#[test]
fn wind_moves_leaves_and_nothing_else() {
    let changed = |wind| {
        let world = WorldConfig { wind, ..WorldConfig::empty_street() };
        let sweeps = frames(LidarConfig { world, mount: Mount::default(), ..flawless(vec![]) }, 6);
        assert!(sweeps[5].objects.is_empty());
        let before: HashSet<_> =
            sweeps[0].frame.cloud.points.iter().map(|point| point.map(f32::to_bits)).collect();
        sweeps[5]
            .frame
            .cloud
            .points
            .iter()
            .filter(|point| !before.contains(&point.map(f32::to_bits)))
            .count()
    };
    // Without wind, only faint returns come and go.
    assert!(changed(0.0) < 300 && (changed(0.0) + 500..15_000).contains(&changed(8.0)));
}

#[test]
fn rain_dropouts_lost_sectors_and_dual_returns_change_the_points_as_stated() {
    let sweep = |config| frames(config, 1).remove(0);
    let all = sweep(flawless(vec![])).owners.len() as f64;
    let share = |config| sweep(config).owners.len() as f64 / all;
    assert_abs_diff_eq!(
        share(LidarConfig { dropout: 0.3, ..flawless(vec![]) }),
        0.7,
        epsilon = 0.01
    );
    assert_abs_diff_eq!(
        share(LidarConfig { dual_returns: true, ..flawless(vec![]) }),
        2.0,
        epsilon = 0.01
    );
    assert!((0.65..0.98).contains(&share(LidarConfig { lost_sectors: 1.0, ..flawless(vec![]) })));
    let wet = sweep(LidarConfig { rain: 20.0, ..flawless(vec![]) });
    assert!((100..200).contains(&in_world(&wet).filter(|point| point.z > 0.01).count()));
}

#[test]
fn a_bump_stays_and_a_cover_comes_off() {
    let mishaps = vec![
        Mishap::Bump { time: 0.1, turn: [0.0, 0.0, 0.05] },
        Mishap::Cover { from: 0.2, until: 0.3, share: 1.0 },
    ];
    let sweeps = frames(LidarConfig { mishaps, ..flawless(vec![]) }, 4);
    assert_eq!(
        sweeps.iter().map(|sweep| sweep.owners.is_empty()).collect::<Vec<_>>(),
        [false, false, true, false]
    );
    assert_abs_diff_eq!(
        sweeps[0].pose.rotation.angle_to(&sweeps[3].pose.rotation),
        0.05,
        epsilon = 1e-9
    );
}

#[test]
fn a_bad_setting_is_named() {
    let field = |config| LidarSim::new(config).unwrap_err().field;
    assert_eq!(field(LidarConfig { rate: f64::NAN, ..LidarConfig::default() }), "rate");
    let backwards = Actor::new(Kind::Dog, [[2.0, 0.0, 0.0], [1.0, 5.0, 0.0]]);
    assert_eq!(field(flawless(vec![backwards])), "world.actors.waypoints");
}
