//! What stands along a street.

use super::figure::SIDES;
use super::sketch::{Sketch, dye, matt};
use crate::dice::Dice;
use crate::geometry::{Finish, Surface, Vec3, xyz};

const GROUND: Vec3 = xyz(0.0, 0.0, 0.0);

/// A pole, often with a lamp on an arm.
pub(super) fn pole(dice: &mut Dice, sketch: &mut Sketch) {
    let height = dice.scale(1.5, 9.0);
    let radius = dice.scale(0.025, 0.09) + 0.008 * height;
    let top = xyz(dice.normal(0.01), dice.normal(0.01), 1.0) * height;
    sketch.rod([GROUND, top], [radius, radius * dice.between(0.6, 1.0)], Surface::STEEL);
    if dice.chance(0.25) {
        sketch.post(GROUND, dice.between(0.5, 1.2), radius * 1.6, Surface::STEEL);
    }
    if height > 3.5 && dice.chance(0.6) {
        let lamp = top + xyz(dice.between(0.05, 1.6), 0.0, 0.2);
        sketch.tube(top, lamp, 0.035, Surface::STEEL);
        sketch.ball(lamp, xyz(0.35, 0.16, 0.1), Surface::CONCRETE);
    }
}

pub(super) fn sign(dice: &mut Dice, sketch: &mut Sketch) {
    let mut top = dice.between(1.2, 3.4);
    sketch.post(GROUND, top, dice.between(0.025, 0.045), Surface::STEEL);
    for _ in 0..dice.count(1, 2) {
        let face = Surface { colour: dye(dice), ..Surface::REFLECTOR };
        let size = xyz(0.02, dice.between(0.3, 0.9), dice.between(0.25, 0.8).min(top / 2.5));
        let center = xyz(0.05, 0.0, top - size.z / 2.0);
        if dice.chance(0.4) {
            sketch.tube(center, center + Vec3::x() * size.x, size.z / 2.0, face);
        } else {
            sketch.block(center, size, face).slanted(
                0.0,
                0.0,
                dice.pick(&[0.0, 0.0, 0.48]) * size.y,
            );
        }
        top -= size.z + 0.05;
    }
}

pub(super) fn traffic_light(dice: &mut Dice, sketch: &mut Sketch) {
    let height = dice.between(3.2, 4.2);
    sketch.post(GROUND, height, 0.06, Surface::STEEL);
    let housing = Surface { reflectivity: 0.15, ..Surface::RUBBER };
    sketch.block(xyz(0.17, 0.0, height - 0.5), xyz(0.25, 0.3, 0.95), housing);
    sketch.block(xyz(0.0, 0.1, 1.1), xyz(0.1, 0.12, 0.2), matt(dice));
}

/// A piece of wall: plain, with a corner, or with openings.
pub(super) fn wall(dice: &mut Dice, sketch: &mut Sketch) {
    let (length, height) = (dice.scale(0.4, 14.0), dice.scale(0.5, 6.0));
    let (thickness, surface) = (dice.between(0.15, 0.5), matt(dice));
    if height > 2.2 && length > 2.0 && dice.chance(0.5) {
        let bays = (length / dice.between(1.2, 2.0)).ceil();
        let (sill, pier) = (dice.between(0.1, 1.1), dice.between(0.3, 0.7) * length / bays);
        sketch.slab([0.0, length], thickness, [0.0, sill], surface);
        sketch.slab([0.0, length], thickness, [2.1, height], surface);
        for x in (0..=bays as u8).map(|bay| f32::from(bay) * (length - pier) / bays) {
            sketch.slab([x, x + pier], thickness, [sill, 2.1], surface);
        }
    } else {
        sketch.slab([0.0, length], thickness, [0.0, height], surface);
    }
    if dice.chance(0.35) {
        let wing = dice.scale(0.3, 5.0);
        sketch.block(xyz(0.0, wing, height) / 2.0, xyz(thickness, wing, height), surface);
    }
}

/// Posts with netting, pickets or rails between them.
pub(super) fn fence(dice: &mut Dice, sketch: &mut Sketch) {
    let (bays, bay) = (dice.count(1, 4), dice.between(0.8, 2.4));
    let (length, height, surface) = (bays as f32 * bay, dice.between(0.7, 2.2), matt(dice));
    let radius = dice.scale(0.025, 0.18);
    for post in 0..=bays {
        sketch.post(Vec3::x() * post as f32 * bay, height + 0.05, radius, surface);
    }
    let rails = dice.count(1, 3);
    for z in (1..=rails).map(|rail| height * rail as f32 / rails as f32) {
        sketch.slab([0.0, length], 0.04, [z - 0.07, z], surface);
    }
    if dice.chance(0.8) {
        let infill = Surface { finish: Finish::Mesh(dice.between(0.15, 0.95)), ..surface };
        sketch.slab([0.0, length], 0.03, [0.05, height], infill);
    }
    if dice.chance(0.3) {
        sketch.slab([0.0, length], 0.25, [0.0, dice.between(0.2, 0.6)], Surface::CONCRETE);
    }
}

pub(super) fn guard_rail(dice: &mut Dice, sketch: &mut Sketch) {
    let (bays, height) = (dice.count(1, 5), dice.between(0.65, 0.9));
    for post in 0..=bays {
        sketch.post(xyz(2.0 * post as f32, 0.08, 0.0), height, 0.05, Surface::STEEL);
    }
    sketch.slab([-0.2, 2.0 * bays as f32 + 0.2], 0.08, [height - 0.31, height], Surface::STEEL);
}

/// A round litter bin or a wheelie bin.
pub(super) fn bin(dice: &mut Dice, sketch: &mut Sketch) {
    let (height, width, surface) = (dice.between(0.7, 1.25), dice.between(0.35, 0.7), matt(dice));
    if dice.chance(0.5) {
        sketch.post(GROUND, height, 0.04, Surface::STEEL);
        let lift = dice.pick(&[0.0, 0.35]);
        sketch.post(Vec3::z() * lift, height - lift, width / 2.0, surface).rounded(1.35);
    } else {
        sketch.slab([-0.3, 0.3], width, [0.04, height], surface).rounded(1.6);
        sketch.slab([-0.34, 0.34], width + 0.06, [height - 0.08, height], surface);
    }
}

pub(super) fn bench(dice: &mut Dice, sketch: &mut Sketch) {
    let (half, surface) = (dice.between(0.6, 1.1), matt(dice));
    sketch.slab([-half, half], 0.45, [0.4, 0.46], surface);
    for end in SIDES {
        sketch.block(xyz(end * (half - 0.1), 0.0, 0.2), xyz(0.07, 0.42, 0.4), Surface::STEEL);
    }
    if dice.chance(0.75) {
        sketch.block(xyz(0.0, 0.23, 0.68), xyz(2.0 * half, 0.05, 0.4), surface);
    }
}

/// A utility cabinet, a crate, a kiosk or an advertising pillar.
pub(super) fn cabinet(dice: &mut Dice, sketch: &mut Sketch) {
    let size = xyz(dice.scale(0.4, 2.5), dice.scale(0.25, 1.5), dice.scale(0.4, 2.6));
    if dice.chance(0.15) {
        sketch.post(GROUND, size.z, size.y / 2.0, matt(dice));
    } else {
        sketch.block(Vec3::z() * size.z / 2.0, size, matt(dice));
    }
}

/// A bollard, a hydrant or a traffic cone.
pub(super) fn bollard(dice: &mut Dice, sketch: &mut Sketch) {
    let (top, radius) = (Vec3::z() * dice.between(0.45, 1.25), dice.scale(0.04, 0.18));
    let taper = dice.pick(&[1.0, 1.0, 0.8, 0.2]);
    sketch.rod([GROUND, top], [radius, radius * taper], matt(dice));
    if dice.chance(0.3) {
        sketch.ball(top, Vec3::repeat(1.3 * radius * taper), Surface::STEEL);
    }
}

/// A kerb, a verge or a heap: what ground removal leaves behind.
pub(super) fn mound(dice: &mut Dice, sketch: &mut Sketch) {
    let size = xyz(dice.scale(0.8, 7.0), dice.scale(0.3, 3.0), dice.scale(0.08, 0.7));
    if dice.chance(0.4) {
        sketch.block(Vec3::z() * size.z / 4.0, size, Surface::CONCRETE);
        return;
    }
    for _ in 0..dice.count(1, 4) {
        let center = xyz(dice.within(0.3) * size.x, dice.within(0.3) * size.y, 0.0);
        sketch.ball(center, size.component_mul(&xyz(0.5, 0.5, dice.between(0.5, 1.0))), matt(dice));
    }
}
