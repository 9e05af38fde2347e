//! Four-legged animals.

use std::f32::consts::{PI, TAU};

use super::figure::SIDES;
use super::sketch::{Sketch, joint};
use super::{Gait, Posture};
use crate::dice::Dice;
use crate::geometry::{Finish, Surface, Vec3, xyz};

/// The height at the shoulder in metres, then the trunk's length and radius, the neck and the
/// tail as shares of it.
#[derive(Clone, Copy)]
pub(super) struct Species {
    shoulder: (f32, f32),
    trunk: f32,
    girth: f32,
    neck: f32,
    tail: f32,
}

pub(super) const CAT: Species = species((0.22, 0.32), 1.4, 0.25, 0.25, 0.95);
pub(super) const DOG: Species = species((0.3, 0.8), 1.1, 0.2, 0.33, 0.55);
pub(super) const DEER: Species = species((0.7, 1.25), 1.0, 0.18, 0.45, 0.12);
/// Sheep and boar.
pub(super) const STOCKY: Species = species((0.55, 0.9), 1.25, 0.3, 0.22, 0.15);
/// Horses and cattle.
pub(super) const HORSE: Species = species((1.25, 1.65), 1.05, 0.23, 0.45, 0.5);

const fn species(shoulder: (f32, f32), trunk: f32, girth: f32, neck: f32, tail: f32) -> Species {
    Species { shoulder, trunk, girth, neck, tail }
}

pub(super) fn animal(species: Species, gait: Gait, dice: &mut Dice, sketch: &mut Sketch) {
    let height = dice.between(species.shoulder.0, species.shoulder.1);
    let [trunk, radius, neck, tail] = [species.trunk, species.girth, species.neck, species.tail]
        .map(|share| share * height * dice.between(0.85, 1.18));
    let shade = dice.scale(0.12, 0.8);
    let fur = Surface::new(Finish::Cloth, [shade, shade * 0.8, shade * 0.6], dice.scale(0.08, 0.6));
    let [chest, rump] =
        SIDES.map(|end| xyz(end * (trunk / 2.0 - 0.5 * radius), 0.0, height - radius));
    let barrel = sketch.limb([chest, rump], [radius, radius * dice.between(0.8, 1.0)], fur);
    barrel.place.linear.column_mut(1).scale_mut(0.85);

    let alert = dice.between(0.2, 1.15);
    let carriage = if gait.posture == Posture::Upright { alert } else { -0.7 * alert };
    let skull = chest + xyz(carriage.cos(), 0.0, carriage.sin()) * (neck + 0.4 * radius);
    let head = 0.06 * height + 0.025 + 0.12 * radius;
    sketch.limb([chest, skull], [0.7 * radius, 0.85 * head], fur);
    sketch.ball(skull, xyz(1.2, 0.95, 1.0) * head, fur);
    let muzzle = xyz(dice.between(1.3, 2.4), 0.0, carriage - 1.3) * head;
    sketch.limb([skull, skull + muzzle], [0.7 * head, 0.45 * head], fur);
    let wag = dice.between(-1.3, 0.9);
    let root = rump + xyz(-0.5, 0.0, 0.6) * radius;
    sketch.limb(
        [root, root + xyz(-wag.cos(), 0.0, wag.sin()) * tail],
        [0.22 * radius, 0.12 * radius],
        fur,
    );

    let phase = dice.between(0.0, TAU) + TAU * gait.strides(1.4 * height);
    let vigour = gait.speed.min(1.0);
    for side in SIDES {
        sketch.ball(skull + xyz(-0.3, 0.65 * side, 1.0) * head, xyz(0.25, 0.3, 0.6) * head, fur);
        for (end, top) in SIDES.into_iter().zip([chest, rump]) {
            // In a trot, diagonally opposite legs move together.
            let (swing, lift) = (phase + side * end * PI / 2.0).sin_cos();
            let top = top + Vec3::y() * side * 0.5 * radius;
            let step = xyz(0.25 * swing, 0.0, 0.1 * lift.max(0.0)) * height * vigour;
            let paw = xyz(top.x, top.y, 0.1 * radius) + step;
            let [knee, paw] = joint(top, paw, 0.5 * top.z, Vec3::x() * end);
            sketch.limb([top, knee], [0.45 * radius, 0.2 * radius], fur);
            sketch.limb([knee, paw], [0.19 * radius, 0.14 * radius], fur);
        }
    }
}
