//! Animals and those that they walk with, seen by a Hydra on a lamp post.

use perception::sim::{self, Actor, Kind, Mount, Sensor};
use perception::{Class, LidarConfig};

use crate::{open_ground, run};

/// For each of eight builds of these `kinds`, the classes of the tracks after they have walked across the
/// view in file, `apart` metres between their middles.
fn classes(kinds: &[Kind], apart: f64) -> Vec<Vec<Class>> {
    let scene = |seed| {
        let walk = |(place, &kind): (usize, &Kind)| {
            let behind = apart * place as f64;
            Actor::new(kind, [[1.0, 20.0, -5.0 - behind], [9.0, 20.0, 5.0 - behind]])
        };
        let mount = Mount { tilt: 0.25, ..Mount::at_height(6.0) };
        let actors = kinds.iter().enumerate().map(walk).collect();
        sim::LidarConfig { seed, sensor: Sensor::Hydra, mount, ..open_ground(actors) }
    };
    let at_the_end = |seed| {
        let (_, output) = run(scene(seed), LidarConfig::default(), 8.0).last().unwrap();
        let mut tracks = output.tracks().to_vec();
        tracks.sort_by(|a, b| b.shape.center.y.total_cmp(&a.shape.center.y));
        tracks.into_iter().map(|track| track.class).collect()
    };
    (0..8).map(at_the_end).collect()
}

#[test]
fn a_dog_at_its_owners_heel_has_a_track_of_its_own() {
    assert_eq!(
        classes(&[Kind::Adult, Kind::Dog], 0.9),
        vec![[Class::Pedestrian, Class::Animal]; 8]
    );
}

#[test]
fn an_animal_alone_is_not_parted_whatever_its_size() {
    for kind in [Kind::Dog, Kind::Sheep, Kind::Deer, Kind::Horse] {
        assert_eq!(classes(&[kind], 0.0), vec![[Class::Animal]; 8], "{kind:?}");
    }
}

#[test]
fn a_cyclist_at_walking_pace_is_not_taken_for_a_person_with_a_dog() {
    assert_eq!(classes(&[Kind::Bicycle], 0.0), vec![[Class::Cyclist]; 8]);
}

#[test]
fn the_background_leaves_a_small_dog_nearly_all_of_its_points() {
    let dog = Actor::new(Kind::Dog, [[5.0, 22.0, -4.0], [11.0, 22.0, 4.0]]);
    let mount = Mount { tilt: 0.25, ..Mount::at_height(6.0) };
    let scene = sim::LidarConfig { sensor: Sensor::Hydra, mount, ..open_ground(vec![dog]) };
    let (mut kept, mut all) = (0, 0);
    for (frame, output) in run(scene, LidarConfig::default(), 11.0) {
        kept += output
            .foreground()
            .iter()
            .filter(|&&index| frame.owners[index as usize].is_some())
            .count();
        all += frame.owners.iter().flatten().count();
    }
    assert!(all > 500 && 10 * kept > 9 * all, "{kept} of {all}");
}
