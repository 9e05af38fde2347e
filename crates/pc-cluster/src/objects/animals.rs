//! Parts an animal from whoever it walks close behind or ahead of. The sizes are those of dogs, and
//! the shares were chosen on simulated pavements.

use std::ops::Range;

use perception_core::nalgebra::{Vector2, Vector3};
use perception_core::{Box3, Point};

use super::outline::{LongAxis, positions};
use crate::box_fit::enclose;

/// A person and an animal together are at least this long, in metres, and this tall.
const SHORTEST_PAIR: f64 = 1.0;
const PAIR_HEIGHT: Range<f64> = 0.95..2.2;
/// Above this share of the height there are only a person's head and shoulders, of at most this length and width.
const SHOULDERS: f64 = 0.72;
const BUST: [f64; 2] = [0.9, 0.7];
/// A person's limbs reach this many metres beyond those.
const STRIDE: f64 = 0.3;
/// No more than `RAISED` of an animal's points lie above this share of the height. The back of a
/// deer or a horse is higher than that against its own head, so neither is taken for a pair.
const BACK: f64 = 0.55;
const RAISED: f64 = 0.2;
/// A foot may stand out on the other side, with this share of the animal's points. More are a bicycle's other wheel.
const OPPOSITE: f64 = 0.25;
/// The part of an animal that stands clear has this many points, this length, and at most this width.
const FEWEST_POINTS: usize = 5;
const BODY_LENGTH: Range<f64> = 0.45..2.0;
const BODY_WIDTH: f64 = 0.7;

/// Two animals in file are this long, and this many times as long as they are tall.
const FILE_LENGTH: Range<f64> = 1.6..4.0;
const SLENDER: f64 = 2.4;
/// Between them lies a slice of this many metres with at most this share of a slice's usual points.
const WAIST: f64 = 0.2;
const THIN: f64 = 0.4;

/// The person and the animal in a cluster, if something long and low stands out to one side of a head.
/// For somebody who `may_ride`, nothing must stand out on the other.
pub(super) fn part_from_person(
    points: &[Point],
    members: &[u32],
    shape: &Box3,
    may_ride: bool,
) -> Option<[Vec<u32>; 2]> {
    if shape.size.xy().norm() < SHORTEST_PAIR || !PAIR_HEIGHT.contains(&shape.size.z) {
        return None;
    }
    let is_above = |share: f64| {
        let level = (shape.bottom() + share * shape.size.z) as f32;
        move |point: &Point| point[2] > level
    };
    let bust = enclose(positions(points, members).filter(is_above(SHOULDERS)), shape.yaw)?;
    if bust.size.xy().max() > BUST[0] || bust.size.xy().min() > BUST[1] {
        return None;
    }
    let flat = |index: &u32| Vector3::from(points[*index as usize]).xy().cast::<f64>();
    let distance = bust.distance_to();
    let is_clear = |index: &u32| distance(flat(index).push(bust.center.z)) > STRIDE;
    let offset = |index: &u32| flat(index) - bust.center.xy();
    let side: Vector2<f64> = members.iter().filter(|index| is_clear(index)).map(offset).sum();
    let (animal, person): (Vec<u32>, Vec<u32>) =
        members.iter().partition(|index| is_clear(index) && offset(index).dot(&side) > 0.0);
    let body = enclose(positions(points, &animal), shape.yaw)?;
    let raised = positions(points, &animal).filter(is_above(BACK)).count();
    let opposite = person.iter().filter(|index| is_clear(index)).count();
    let is_animal = animal.len() >= FEWEST_POINTS
        && raised as f64 <= RAISED * animal.len() as f64
        && opposite as f64 <= if may_ride { 0.0 } else { OPPOSITE * animal.len() as f64 }
        && BODY_LENGTH.contains(&body.size.xy().max())
        && body.size.xy().min() < BODY_WIDTH;
    is_animal.then_some([person, animal])
}

/// Two animals nose to tail, if the cluster is too long for its height and has a waist near its middle.
pub(super) fn part_file(points: &[Point], members: &[u32], shape: &Box3) -> Option<[Vec<u32>; 2]> {
    let axis = LongAxis::of(shape);
    if !FILE_LENGTH.contains(&axis.length) || axis.length < SLENDER * shape.size.z {
        return None;
    }
    let along = |index: &u32| axis.along(points[*index as usize]);
    let near =
        |cut: &f64| members.iter().filter(|index| (along(index) - cut).abs() < WAIST / 2.0).count();
    let cut =
        (6..=14).map(|twentieths| f64::from(twentieths) * axis.length / 20.0).min_by_key(near)?;
    let usual = members.len() as f64 * WAIST / axis.length;
    (near(&cut) as f64 <= THIN * usual)
        .then(|| members.iter().partition(|index| along(index) < cut).into())
}
