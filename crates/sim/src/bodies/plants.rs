//! Trees, bushes and hedges.

use super::sketch::Sketch;
use crate::dice::Dice;
use crate::geometry::{Finish, Surface, Vec3, xyz};

fn leaves(dice: &mut Dice) -> Surface {
    let green = dice.between(0.28, 0.5);
    let colour = [green * dice.between(0.5, 0.85), green, green * 0.35];
    Surface::new(Finish::Foliage(dice.scale(0.015, 0.5)), colour, dice.between(0.25, 0.6))
}

/// Overlapping clumps of leaves that fill roughly the ellipsoid of `radii` around `center`.
fn clumps(center: Vec3, radii: Vec3, dice: &mut Dice, sketch: &mut Sketch) {
    let surface = leaves(dice);
    let raggedness = dice.between(0.25, 0.7);
    sketch.ball(center, radii * (1.15 - raggedness), surface);
    for _ in 0..dice.count(3, 9) {
        let offset = Vec3::from_fn(|axis, _| radii[axis] * dice.within(raggedness));
        let size =
            Vec3::from_fn(|axis, _| radii[axis] * dice.between(0.5, 1.0) * (1.0 - raggedness));
        sketch.ball(center + offset, size, surface);
    }
    for _ in 0..dice.count(0, 14) {
        let outward = Vec3::from_fn(|_, _| dice.normal(1.0)).normalize();
        sprig(
            center + outward.component_mul(&radii) * dice.between(0.6, 1.1),
            surface,
            dice,
            sketch,
        );
    }
}

/// A tuft of leaves, which roughens an outline.
fn sprig(center: Vec3, surface: Surface, dice: &mut Dice, sketch: &mut Sketch) {
    let radius = dice.scale(0.06, 0.35);
    sketch.ball(center, Vec3::from_fn(|_, _| radius * dice.scale(0.6, 1.5)), surface);
}

pub(super) fn bush(dice: &mut Dice, sketch: &mut Sketch) {
    let radius = dice.scale(0.2, 1.8);
    let radii =
        xyz(radius * dice.scale(0.8, 2.0), radius, (radius * dice.scale(0.25, 3.0)).min(1.8));
    clumps(Vec3::z() * 0.75 * radii.z, radii, dice, sketch);
}

pub(super) fn hedge(dice: &mut Dice, sketch: &mut Sketch) {
    let size = xyz(dice.scale(1.0, 10.0), dice.scale(0.5, 3.0), dice.scale(0.3, 2.5));
    let surface = leaves(dice);
    sketch.block(Vec3::z() * size.z / 2.0, size, surface).rounded(dice.between(1.25, 1.7));
    for _ in 0..dice.count(0, 8) {
        let center = xyz(dice.within(0.5), dice.within(0.3), dice.between(0.5, 0.95));
        sketch.ball(center.component_mul(&size), Vec3::repeat(dice.between(0.15, 0.5)), surface);
    }
}

/// A crooked stem with forks. Returns its top.
pub(super) fn trunk(height: f32, dice: &mut Dice, sketch: &mut Sketch) -> Vec3 {
    let (mut radius, mut at) = (dice.scale(0.05, 0.4), Vec3::zeros());
    let ivy = Surface { finish: Finish::Foliage(dice.scale(0.01, 0.06)), ..Surface::BARK };
    let bark = if dice.chance(0.3) { ivy } else { Surface::BARK };
    for _ in 0..3 {
        let next = at + xyz(dice.normal(0.06), dice.normal(0.06), 1.0) * height / 3.0;
        let thinner = radius * dice.between(0.82, 1.0);
        sketch.rod([at, next + (next - at) * 0.04], [radius, thinner], bark);
        if dice.chance(0.12) {
            sprig(next + xyz(dice.normal(0.2), dice.normal(0.2), 0.0), leaves(dice), dice, sketch);
        }
        (at, radius) = (next, thinner);
    }
    for _ in 0..dice.count(0, 3) {
        let tip = at + xyz(dice.within(0.6), dice.within(0.6), 1.0) * dice.between(0.3, 1.3);
        sketch.limb([at, tip], [0.7 * radius, 0.4 * radius], Surface::BARK);
    }
    at
}

/// A tree whose crown starts at the height `clearance`.
pub(super) fn tree(clearance: f32, dice: &mut Dice, sketch: &mut Sketch) {
    let top = trunk(clearance + 0.5, dice, sketch);
    let radii = xyz(1.0, 1.0, dice.between(0.8, 1.5)) * clearance * dice.between(0.35, 0.65);
    clumps(top + Vec3::z() * (radii.z - 0.5), radii, dice, sketch);
}

/// Part of a crown, as a clusterer finds it when the trunk is hidden.
pub(super) fn branches(dice: &mut Dice, sketch: &mut Sketch) {
    let radius = dice.scale(0.3, 2.5);
    let radii = Vec3::from_fn(|_, _| radius * dice.scale(0.6, 1.5));
    clumps(Vec3::z() * (radii.z + dice.between(0.5, 3.5)), radii, dice, sketch);
}
