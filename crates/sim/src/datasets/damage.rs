//! What an object loses between the sensor and the classifier. The sensor looks along x.

use crate::dice::Dice;
use crate::geometry::Vec3;

/// Keeps the points for which `keep` accepts where their `measure` lies in its spread, from 0 to 1.
fn keep_by(points: &mut Vec<Vec3>, measure: impl Fn(&Vec3) -> f32, keep: impl Fn(f32) -> bool) {
    let low = points.iter().map(&measure).fold(f32::INFINITY, f32::min);
    let high = points.iter().map(&measure).fold(f32::NEG_INFINITY, f32::max);
    points.retain(|point| keep((measure(point) - low) / (high - low)));
}

/// Puts something in front: a corner, a pole or a parked car.
pub(super) fn hide_part(points: &mut Vec<Vec3>, dice: &mut Dice) {
    let side = dice.sign();
    let across = |point: &Vec3| side * point.y / point.x;
    let share = dice.between(0.1, 0.55);
    match dice.count(0, 4) {
        0 | 1 => keep_by(points, across, |place| place > share),
        2 => {
            let middle = dice.between(0.2, 0.8);
            keep_by(points, across, |place| (place - middle).abs() > share / 4.0);
        }
        _ => {
            let tilt = dice.between(0.0, 1.0).powi(3);
            keep_by(
                points,
                |point| point.z / point.x + tilt * across(point),
                |place| place > share,
            );
        }
    }
}

/// Keeps the near end. A flank or roof seen at a grazing angle returns so few points that a
/// clusterer leaves them out.
pub(super) fn lose_far_part(points: &mut Vec<Vec3>, dice: &mut Dice) {
    let nearest = points.iter().map(|point| point.x).fold(f32::INFINITY, f32::min);
    let depth = dice.scale(0.6, 2.5);
    points.retain(|point| point.x < nearest + depth);
}

/// Keeps a slice, as when a clusterer breaks up a hedge or a wall.
pub(super) fn break_off(points: &mut Vec<Vec3>, dice: &mut Dice) {
    for axis in 0..3 {
        if dice.chance(0.5) {
            let share = dice.between(0.25, 0.9);
            let start = dice.between(0.0, 1.0 - share);
            keep_by(points, |point| point[axis], |place| (start..start + share).contains(&place));
        }
    }
}

/// Puts the points in random order and keeps at most `count`.
pub(super) fn thin<T>(points: &mut Vec<T>, count: usize, dice: &mut Dice) {
    let total = points.len();
    for index in 0..count.min(total) {
        points.swap(index, dice.count(index, total - 1));
    }
    points.truncate(count);
}
