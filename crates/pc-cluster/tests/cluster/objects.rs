use pc_cluster::{
    Box3, Clusterer, ObjectClusterer, ObjectConfig, Point, Prediction, Scan, Timestamp,
};
use perception_core::{Class, TrackId};

use crate::wall;

fn sizes(points: &[Point], predicted: &[Prediction]) -> Vec<usize> {
    let mut clusterer = ObjectClusterer::new(ObjectConfig::default()).unwrap();
    let clusters = clusterer.cluster(&Scan::new(points, Timestamp::ZERO), predicted).unwrap();
    clusters.iter().map(|cluster| cluster.points.len()).collect()
}

fn tracked(id: u64, center: [f64; 2], size: [f64; 3], speed: f64) -> Prediction {
    let shape = Box3::new([center[0], center[1], size[2] / 2.0], size, 0.0);
    Prediction {
        id: Some(TrackId(id)),
        velocity: [speed, 0.0, 0.0].into(),
        travelled: 5.0,
        age: 5.0,
        ..Prediction::new(shape)
    }
}

/// A body half a metre wide with a head on top, facing a sensor 10 m away.
fn person(x: f32) -> Vec<Point> {
    [
        wall([x - 0.25, 10.0], [x + 0.25, 10.0], 1.45, 0.05),
        wall([x - 0.08, 10.0], [x + 0.08, 10.0], 1.76, 0.05),
    ]
    .concat()
}

#[test]
fn two_people_with_a_gap_of_30_cm_are_two_objects() {
    assert_eq!(sizes(&[person(0.0), person(0.8)].concat(), &[]), [person(0.0).len(); 2]);
}

#[test]
fn two_people_arm_in_arm_are_parted_by_their_heads() {
    assert_eq!(sizes(&[person(0.0), person(0.56)].concat(), &[]).len(), 2);
}

#[test]
fn a_cluster_over_two_predicted_people_is_split_between_them() {
    let points = wall([-0.49, 10.0], [0.49, 10.0], 1.7, 0.06);
    let people = [
        tracked(1, [-0.25, 10.0], [0.5, 0.4, 1.7], 1.0),
        tracked(2, [0.25, 10.0], [0.5, 0.4, 1.7], -1.0),
    ];
    assert_eq!(sizes(&points, &[]), [points.len()]);
    assert_eq!(sizes(&points, &people), [points.len() / 2; 2]);
}

#[test]
fn a_bus_cut_by_a_shadow_is_joined_by_its_predicted_box() {
    let points =
        [wall([-6.0, 10.0], [-1.0, 10.0], 3.0, 0.1), wall([0.5, 10.0], [6.0, 10.0], 3.0, 0.1)]
            .concat();
    assert_eq!(sizes(&points, &[]).len(), 2);
    assert_eq!(sizes(&points, &[tracked(1, [0.0, 11.2], [12.0, 2.5, 3.0], 8.0)]), [points.len()]);
}

#[test]
fn two_tracks_on_one_car_are_given_one_cluster() {
    let points =
        [wall([0.0, 10.0], [2.8, 10.0], 1.4, 0.1), wall([3.5, 10.0], [4.5, 10.0], 1.4, 0.1)]
            .concat();
    let halves = [
        tracked(1, [1.4, 10.8], [2.8, 1.7, 1.4], 9.0),
        tracked(2, [4.0, 10.8], [1.0, 1.7, 1.4], 9.3),
    ];
    assert_eq!(sizes(&points, &halves), [points.len()]);
}

#[test]
fn stray_points_and_broken_predictions_make_no_object() {
    let broken = tracked(1, [f64::NAN, 0.0], [1.0; 3], 0.0);
    assert_eq!(sizes(&[[5.0, 0.0, 0.0], [f32::NAN; 3], [0.0, 9.0, 0.0]], &[broken]), [0; 0]);
}

#[test]
fn two_who_walk_abreast_in_one_predicted_box_are_parted_unless_it_is_a_cars() {
    let points = [person(0.0), person(1.1)].concat();
    let shape = Box3::new([0.55, 10.0, 0.9], [0.6, 1.7, 1.8], std::f64::consts::FRAC_PI_2);
    let both = |class| Prediction {
        shape,
        class,
        velocity: [0.0, 1.3, 0.0].into(),
        ..tracked(1, [0.0; 2], [0.0; 3], 0.0)
    };
    assert_eq!(sizes(&points, &[both(Class::Pedestrian)]), [person(0.0).len(); 2]);
    let low: Vec<_> = points.into_iter().filter(|point| point[2] < 0.7).collect();
    assert_eq!(sizes(&low, &[both(Class::Other)]).len(), 2);
    assert_eq!(sizes(&low, &[both(Class::Car)]), [low.len()]);
}

#[test]
fn two_dogs_nose_to_tail_are_parted_but_one_long_body_is_not() {
    let dog = |from: f32| wall([from, 10.0], [from + 1.1, 10.0], 0.6, 0.05);
    let both = Prediction { class: Class::Animal, ..tracked(1, [1.2, 10.0], [2.4, 0.3, 0.6], 1.2) };
    let predicted = [both];
    assert_eq!(sizes(&[dog(0.0), dog(1.3)].concat(), &predicted), [dog(0.0).len(), dog(1.3).len()]);
    assert_eq!(sizes(&wall([0.0, 10.0], [2.4, 10.0], 0.6, 0.05), &predicted).len(), 1);
}

#[test]
fn a_car_is_not_shared_between_two_vehicles_that_disagree_on_its_speed() {
    let points = wall([0.0, 10.0], [4.5, 10.0], 1.4, 0.1);
    let tracks = [
        tracked(1, [0.2, 10.8], [4.0, 1.7, 1.4], 3.0),
        tracked(2, [4.3, 10.8], [4.0, 1.7, 1.4], 9.0),
    ];
    assert_eq!(sizes(&points, &tracks), [points.len()]);
}

#[test]
fn a_car_that_is_out_of_sight_takes_no_share_of_a_walker() {
    let walker =
        Prediction { class: Class::Pedestrian, ..tracked(1, [0.0, 10.0], [0.5, 0.5, 1.7], 1.2) };
    let car = Prediction { hidden_for: 0.5, ..tracked(2, [2.1, 10.0], [4.3, 1.8, 1.5], 9.0) };
    assert_eq!(sizes(&person(0.0), &[walker, car]), [person(0.0).len()]);
}
