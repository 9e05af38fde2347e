//! Bicycles and motorcycles.

use std::f32::consts::TAU;

use super::Gait;
use super::figure::{ANKLE, Figure, LEG, SIDES, Stance};
use super::sketch::{Sketch, cloth, paint};
use crate::dice::Dice;
use crate::geometry::{Finish, Surface, Vec3, xyz};

/// Below this speed a rider puts a foot down.
const BALANCING_SPEED: f32 = 0.4;

/// Where a machine takes its rider.
pub(super) struct Seat {
    saddle: Vec3,
    /// The left grip.
    grip: Vec3,
    ankles: [Vec3; 2],
    lean: f32,
}

impl Seat {
    pub fn take(mut self, height: f32, gait: Gait, dice: &mut Dice, sketch: &mut Sketch) {
        let (dismounts, sway) = (dice.chance(0.5), dice.within(0.15));
        if gait.speed < BALANCING_SPEED {
            self.ankles[0] = xyz(self.saddle.x + 0.1, 0.27, ANKLE * height);
            if dismounts {
                // Standing astride the frame, in front of the saddle.
                self.saddle = xyz(self.saddle.x + 0.25, sway, 0.95 * LEG * height);
                self.ankles = SIDES.map(|side| xyz(self.saddle.x, side * 0.22, ANKLE * height));
                self.lean *= 0.3;
            }
        }
        let stance = Stance {
            hips: self.saddle + Vec3::z() * 0.05 * height,
            lean: self.lean,
            ankles: self.ankles,
            hands: SIDES.map(|side| xyz(self.grip.x, side * self.grip.y, self.grip.z)),
        };
        Figure::new(height, dice).draw(&stance, sketch);
    }
}

/// A bicycle for somebody of `height`.
pub(super) fn bicycle(height: f32, gait: Gait, dice: &mut Dice, sketch: &mut Sketch) -> Seat {
    let size = height / 1.75;
    let radius = if dice.chance(0.08) { 0.26 } else { dice.between(0.32, 0.36) } * size.min(1.0);
    let axle = dice.between(0.5, 0.58) * size.sqrt();
    let spokes = Surface { finish: Finish::Mesh(dice.between(0.04, 0.25)), ..Surface::STEEL };
    let tyre = dice.between(0.03, 0.06);
    for x in [-axle, axle] {
        sketch.wheel([x, 0.0], radius, tyre, 0.83, spokes);
    }

    let crank = xyz(-0.11 * size, 0.0, 0.28 * size);
    let saddle = crank + xyz(-0.29, 0.0, 0.96) * LEG * height * dice.between(0.7, 0.92);
    let lean = dice.scale(0.06, 0.95);
    let bar = xyz(axle - 0.3 + 0.25 * lean, 0.0, saddle.z + (0.24 - 0.35 * lean) * size);
    let [rear, front] = [-axle, axle].map(|x| xyz(x, 0.0, radius));
    let (stem, seat_stay) = (front.lerp(&bar, 0.7), crank.lerp(&saddle, 0.75));
    let grip = bar + Vec3::y() * dice.between(0.2, 0.32);
    let frame = Surface { finish: dice.pick(&[Finish::Matt, Finish::Mesh(0.4)]), ..paint(dice) };
    for [from, to] in [
        [crank, saddle],
        [crank, stem],
        [seat_stay, stem],
        [crank, rear],
        [seat_stay, rear],
        [front, bar],
        [grip, 2.0 * bar - grip],
    ] {
        sketch.tube(from, to, 0.022, frame);
    }
    sketch.ball(saddle, xyz(0.14, 0.08, 0.035), Surface::RUBBER);
    let rack = rear + Vec3::z() * (radius + 0.04);
    for (likelihood, center, size) in [
        (0.55, rack, xyz(0.45, 0.13, 0.04)),
        (0.15, rack - Vec3::z() * 0.17, xyz(0.36, 0.45, 0.34)),
        (0.15, rack + Vec3::z() * 0.13, xyz(0.38, 0.3, 0.22)),
        (0.12, bar + xyz(0.24, 0.0, -0.15), xyz(0.26, 0.34, 0.22)),
    ] {
        if dice.chance(likelihood) {
            sketch.block(center, size, cloth(dice)).rounded(1.55);
        }
    }

    let phase = dice.between(0.0, TAU) + TAU * gait.strides(4.5);
    let pedal = xyz(0.17 * size * phase.cos(), 0.13, -0.17 * size * phase.sin());
    let ankles = SIDES.map(|side| crank + side * pedal + xyz(-0.06, 0.0, ANKLE * height));
    Seat { saddle, grip, ankles, lean }
}

/// A motorcycle or a scooter.
pub(super) fn motorcycle(dice: &mut Dice, sketch: &mut Sketch) -> Seat {
    let scooter = dice.chance(0.45);
    let (radius, axle) = if scooter { (0.24, 0.63) } else { (0.31, dice.between(0.68, 0.8)) };
    let (body, seat) = (paint(dice), dice.between(0.72, 0.86));
    for x in [-axle, axle] {
        sketch.wheel([x, 0.0], radius, 0.14, 0.65, Surface::STEEL);
    }
    let bar = xyz(axle - 0.35, 0.0, seat + dice.between(0.15, 0.33));
    let grip = bar + Vec3::y() * dice.between(0.3, 0.38);
    sketch.tube(xyz(axle, 0.0, radius), bar, 0.06, Surface::STEEL);
    sketch.tube(grip, 2.0 * bar - grip, 0.02, Surface::STEEL);
    sketch.slab([-axle - 0.25, 0.05], 0.34, [seat - 0.3, seat], body).rounded(1.35);
    sketch.slab(
        [-0.4, axle - radius],
        0.4,
        [0.17, if scooter { 0.32 } else { 0.62 }],
        Surface::STEEL,
    );
    if scooter {
        sketch.slab([axle - 0.32, axle + 0.05], 0.45, [0.3, bar.z], body).slanted(0.25, 0.0, 0.08);
    } else {
        sketch.ball(xyz(0.2, 0.0, seat), xyz(0.32, 0.19, 0.17), body);
        sketch.ball(
            bar + xyz(0.22, 0.0, -0.15),
            xyz(0.2, 0.2, 0.25) * dice.between(0.5, 1.3),
            body,
        );
    }
    if dice.chance(0.3) {
        sketch
            .block(xyz(-axle - 0.15, 0.0, seat + 0.2), xyz(0.4, 0.45, 0.3), paint(dice))
            .rounded(1.4);
    }
    let (foot, lean) = if scooter { (0.2, 0.1) } else { (-0.15, dice.between(0.15, 0.7)) };
    let ankles = SIDES.map(|side| xyz(foot, side * 0.24, 0.38));
    Seat { saddle: xyz(-0.25, 0.0, seat), grip, ankles, lean }
}
