//! Cars, vans, trucks and buses.

use super::figure::SIDES;
use super::sketch::{Sketch, cloth, matt, paint};
use crate::dice::Dice;
use crate::geometry::{Finish, Surface, Vec3, xyz};

/// A vehicle's outline, in metres.
struct Profile {
    length: f32,
    width: f32,
    height: f32,
    /// The height at which the windows start.
    waist: f32,
    /// From the nose to the foot of the windscreen, and from the tail to that of the rear window.
    bonnet: f32,
    boot: f32,
    /// How far the windscreen and the rear window lean in.
    rake: [f32; 2],
    wheel: f32,
}

pub(super) fn car(dice: &mut Dice, sketch: &mut Sketch) {
    // Length, height, boot and the rear window's rake, each from least to most.
    type Style = [(f32, f32); 4];
    const STYLES: [(Style, f32); 7] = [
        ([(2.7, 3.7), (1.42, 1.58), (0.04, 0.1), (0.15, 0.4)], 0.08), // city car
        ([(3.6, 4.4), (1.38, 1.55), (0.05, 0.18), (0.35, 0.7)], 0.3), // hatchback
        ([(4.3, 5.1), (1.36, 1.5), (0.45, 0.8), (0.55, 0.85)], 0.22), // saloon
        ([(4.3, 4.9), (1.42, 1.56), (0.05, 0.15), (0.3, 0.6)], 0.15), // estate
        ([(4.1, 5.1), (1.58, 1.92), (0.04, 0.12), (0.2, 0.5)], 0.17), // utility or people carrier
        ([(3.9, 4.7), (1.22, 1.38), (0.35, 0.7), (0.7, 0.95)], 0.04), // coupe
        ([(5.0, 5.8), (1.72, 1.95), (1.5, 1.9), (0.08, 0.18)], 0.04), // pickup
    ];
    let [length, height, boot, rear] = dice.weighted(&STYLES).map(|(a, b)| dice.between(a, b));
    let profile = Profile {
        length,
        width: 0.98 + 0.16 * length + dice.within(0.16),
        height,
        waist: height * dice.between(0.61, 0.69),
        bonnet: length * dice.between(0.19, 0.28),
        boot,
        rake: [length * dice.between(0.14, 0.2), rear],
        wheel: 0.1 + 0.145 * height,
    };
    coachwork(&profile, paint(dice), dice, sketch);
    if dice.chance(0.04) {
        sketch.ball(xyz(-0.4, 0.0, height + 0.18), xyz(0.95, 0.4, 0.2), paint(dice));
    }
}

pub(super) fn van(dice: &mut Dice, sketch: &mut Sketch) {
    let length = dice.between(4.2, 6.3);
    let height = (0.42 * length + dice.within(0.25)).clamp(1.75, 2.8);
    let profile = Profile {
        length,
        width: 1.2 + 0.135 * length,
        height,
        waist: 0.5 + 0.32 * height,
        bonnet: dice.between(0.55, 1.0),
        boot: 0.03,
        rake: [dice.between(0.6, 0.95), dice.between(0.04, 0.2)],
        wheel: 0.34,
    };
    let body = paint(dice);
    coachwork(&profile, body, dice, sketch);
    if dice.chance(0.6) {
        let hold = [-length / 2.0, length / 2.0 - profile.bonnet - 1.3];
        (sketch.slab(hold, profile.width, [profile.waist - 0.2, height], body))
            .slanted(0.0, profile.rake[1], 0.1)
            .rounded(1.62);
    }
}

pub(super) fn truck(dice: &mut Dice, sketch: &mut Sketch) {
    let (length, height) = (dice.between(5.8, 10.0), dice.between(2.3, 3.1));
    let profile = Profile {
        length,
        width: dice.between(2.15, 2.5),
        height,
        waist: 0.58 * height,
        bonnet: dice.between(0.05, 0.5),
        boot: length - 2.1,
        rake: [dice.between(0.15, 0.45), 0.03],
        wheel: 0.17 * height,
    };
    coachwork(&profile, paint(dice), dice, sketch);
    let top = if dice.chance(0.75) { height + dice.between(0.1, 0.8) } else { profile.waist + 0.3 };
    sketch.slab([-length / 2.0, length / 2.0 - 2.2], profile.width + 0.05, [1.0, top], matt(dice));
}

pub(super) fn bus(dice: &mut Dice, sketch: &mut Sketch) {
    let (length, height) = (dice.between(9.0, 12.5), dice.between(2.9, 3.4));
    let (waist, rake) = (dice.between(1.2, 1.6), [0.2, 0.08]);
    let profile =
        Profile { length, width: 2.5, height, waist, bonnet: 0.03, boot: 0.03, rake, wheel: 0.48 };
    let body = paint(dice);
    coachwork(&profile, body, dice, sketch);
    sketch
        .slab([-length / 2.0, length / 2.0 - 0.1], 2.45, [height - 0.55, height], body)
        .rounded(1.6);
}

fn coachwork(profile: &Profile, body: Surface, dice: &mut Dice, sketch: &mut Sketch) {
    let &Profile { length, width, height, waist, bonnet, boot, rake, wheel } = profile;
    let (nose, tail) = (length / 2.0, -length / 2.0);
    let heavy = width > 2.1;
    let (floor, bumper) = (wheel * dice.between(0.5, 0.8), waist * dice.between(0.66, 0.8));
    let rounding = if heavy { 1.62 } else { dice.between(1.38, 1.62) };
    // The hull is drawn up to the waist and the nose slopes down from there to the bumper.
    // Seen from above, both ends are arcs that bulge by this much.
    let [front, back] = [0.7, 0.5].map(|most| dice.between(0.08, if heavy { 0.2 } else { most }));
    let (hull, slope) = ([tail + back, nose - front], bonnet * dice.between(0.2, 0.8));
    sketch.slab(hull, width, [floor, bumper], body).rounded(rounding + 0.1);
    (sketch.slab(hull, width, [bumper - 0.2, waist], body))
        .slanted(slope, 0.0, 0.04)
        .rounded(rounding + 0.06);
    let ends = [
        (hull[1], front, floor, bumper),
        (hull[0], back, floor, bumper),
        (hull[0], back, bumper, waist),
    ];
    for (x, bulge, low, high) in ends {
        let radii = [width / 2.0, width / 2.0 * dice.between(0.85, 1.0)];
        let end = sketch.rod([xyz(x, 0.0, low), xyz(x, 0.0, high)], radii, body);
        end.place.linear.column_mut(0).scale_mut(bulge / radii[0]);
    }
    sketch.ball(
        xyz(hull[1] - slope, 0.0, bumper),
        xyz(0.9 * front + slope, 0.48 * width, waist - bumper),
        body,
    );

    let cabin = [tail + boot + 0.05, nose - bonnet];
    let (sill, tumble) = (width / 2.0 - 0.06, if heavy { 0.04 } else { dice.between(0.12, 0.24) });
    let (roof, eaves) = ([cabin[0] + rake[1], cabin[1] - rake[0]], height - 0.08);
    // Tinted and heat-reflecting glass lets no beam in, and sends next to none back.
    let finish = if dice.chance(0.55) { Finish::Gloss } else { Finish::Glass };
    let glass = Surface { finish, reflectivity: dice.scale(0.0002, 0.05), ..Surface::GLASS };
    sketch.slab(cabin, 2.0 * sill, [waist - 0.03, eaves], glass).slanted(rake[0], rake[1], tumble);
    (sketch.slab(
        [roof[0] - 0.08, roof[1] + 0.08],
        2.0 * (sill - tumble) + 0.06,
        [eaves - 0.03, height],
        body,
    ))
    .slanted(0.25, 0.15, 0.1);

    let bays = (((cabin[1] - cabin[0]) / 1.15) as u8).max(2);
    let (seats, overhang) = (cloth(dice), length * dice.between(0.16, 0.2));
    for side in SIDES {
        for pillar in 0..=bays {
            let along = |[back, front]: [f32; 2]| {
                back + (front - back) * f32::from(pillar) / f32::from(bays)
            };
            let foot = xyz(along(cabin), side * (sill - 0.04), waist - 0.05);
            let top = xyz(along(roof), side * (sill - tumble - 0.03), eaves);
            sketch.tube(foot, top, if pillar == 0 { 0.085 } else { 0.05 }, body);
        }
        for row in [roof[1] - 0.45, roof[1] - 1.3].into_iter().filter(|&row| row > roof[0]) {
            let size = xyz(0.16, 0.42, (eaves - waist).min(0.6) * 1.5);
            sketch.block(xyz(row, side * 0.2 * width, waist), size, seats).slanted(0.04, 0.0, 0.11);
        }
        for x in [tail + overhang, nose - overhang] {
            sketch.wheel([x, side * (width / 2.0 - 0.1)], wheel, 0.22, 0.62, Surface::STEEL);
        }
        let mirror = xyz(cabin[1] - 0.4 * rake[0], side * (width / 2.0 + 0.05), waist + 0.07);
        sketch.ball(mirror, xyz(0.06, 0.11, 0.07), body);
        let lamp = xyz(0.12, 0.19, 0.08);
        sketch.ball(xyz(nose - 0.2, side * 0.34 * width, bumper - 0.04), lamp, Surface::REFLECTOR);
        let red = Surface { colour: [0.65, 0.08, 0.06], ..Surface::REFLECTOR };
        sketch.ball(xyz(tail + 0.18, side * 0.35 * width, bumper + 0.08), lamp, red);
        let plate = Vec3::x() * side * nose + Vec3::z() * (floor + bumper) / 2.0;
        sketch.block(plate, xyz(0.02, 0.52, 0.12), Surface::REFLECTOR);
    }
}
