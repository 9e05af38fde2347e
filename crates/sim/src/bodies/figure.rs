//! The human body, for people on foot and for riders. Proportions are shares of the height.

use super::sketch::{Sketch, cloth, joint};
use crate::dice::Dice;
use crate::geometry::{Finish, Surface, Vec3, xyz};

/// Left, then right.
pub(super) const SIDES: [f32; 2] = [1.0, -1.0];
/// From the hip to the ankle.
pub(super) const LEG: f32 = 0.48;
/// From the hip to the shoulder.
const TORSO: f32 = 0.295;
/// From the shoulder to the palm.
pub(super) const ARM: f32 = 0.37;
/// From the sole to the ankle.
pub(super) const ANKLE: f32 = 0.045;

/// Where the parts of a figure are.
pub(super) struct Stance {
    pub hips: Vec3,
    /// How far the torso leans forward from upright.
    pub lean: f32,
    pub ankles: [Vec3; 2],
    pub hands: [Vec3; 2],
}

/// Somebody's build and clothes.
pub(super) struct Figure {
    pub height: f32,
    /// Thickness with clothes on; 1 is slim.
    girth: f32,
    head: f32,
    top: Surface,
    sleeves: Surface,
    trousers: Surface,
    shoes: Surface,
    skin: Surface,
    hair: Surface,
    /// A coat or skirt, and how far down the leg it hangs.
    hem: Option<(Surface, f32)>,
    backpack: Option<(Surface, f32)>,
}

impl Figure {
    pub fn new(height: f32, dice: &mut Dice) -> Self {
        let tone = dice.between(0.35, 0.9);
        let skin = Surface::new(Finish::Matt, [tone, tone * 0.76, tone * 0.62], 0.3);
        let shade = dice.scale(0.08, 0.6);
        let hair = Surface::new(Finish::Cloth, [shade, shade * 0.8, shade * 0.55], shade / 3.0);
        let (top, trousers) = (cloth(dice), cloth(dice));
        let hem = dice.weighted(&[(None, 0.75), (Some(top), 0.15), (Some(trousers), 0.1)]);
        Self {
            height,
            girth: dice.scale(0.92, 1.55),
            // Children's heads are large for their height.
            head: 0.07 + 0.028 * height,
            top,
            sleeves: if dice.chance(0.2) { skin } else { top },
            trousers,
            shoes: cloth(dice),
            skin,
            hair,
            hem: hem.map(|surface| (surface, dice.between(0.25, 0.75))),
            backpack: dice.chance(0.2).then(|| (cloth(dice), dice.between(0.7, 1.2))),
        }
    }

    /// The point between the shoulders.
    pub fn shoulders(&self, hips: Vec3, lean: f32) -> Vec3 {
        hips + xyz(lean.sin(), 0.0, lean.cos()) * TORSO * self.height
    }

    /// How far each shoulder is from the middle.
    pub fn half_width(&self) -> f32 {
        0.098 * self.height * self.girth.sqrt()
    }

    pub fn draw(&self, stance: &Stance, sketch: &mut Sketch) {
        let &Stance { hips, lean, ankles, hands } = stance;
        let (height, thick) = (self.height, self.height * self.girth);
        let shoulders = self.shoulders(hips, lean);
        let (up, forward) = (xyz(lean.sin(), 0.0, lean.cos()), xyz(lean.cos(), 0.0, -lean.sin()));
        let mut trunk = |ends: [Vec3; 2], radii: [f32; 2], depth: f32, surface| {
            let solid = sketch.rod(ends, radii, surface).rounded(1.25);
            solid.place.linear.column_mut(0).scale_mut(depth);
        };
        let (width, depth) = (self.half_width(), 0.66 * self.girth.sqrt());
        trunk([hips, shoulders + up * 0.03 * height], [width, width * 1.02], depth, self.top);
        trunk(
            [hips - up * 0.06 * height, hips + up * 0.05 * height],
            [width; 2],
            depth * 0.95,
            self.trousers,
        );
        if let Some((surface, length)) = self.hem {
            let low = hips.lerp(&((ankles[0] + ankles[1]) / 2.0), length);
            trunk([low, hips + up * 0.1 * height], [width * 1.35, width], 0.85, surface);
        }
        if let Some((surface, size)) = self.backpack {
            let middle = shoulders - up * 0.12 * height - forward * (width * depth + 0.06 * size);
            trunk(
                [middle - up * 0.22 * size, middle + up * 0.2 * size],
                [0.16 * size; 2],
                0.65,
                surface,
            );
        }

        let head = shoulders + (up + Vec3::z()).normalize() * (0.18 * height - self.head);
        let skull = xyz(0.82, 0.68, 1.0) * self.head;
        sketch.tube(shoulders, head, 0.032 * height, self.skin);
        sketch.ball(head, skull, self.skin);
        sketch.ball(
            head + xyz(-0.2, 0.0, 0.12) * self.head,
            skull.component_mul(&xyz(1.0, 1.12, 0.92)),
            self.hair,
        );

        for ((side, ankle), hand) in SIDES.into_iter().zip(ankles).zip(hands) {
            let hip = hips + Vec3::y() * side * 0.5 * width;
            let [knee, ankle] = joint(hip, ankle, LEG * height / 2.0, xyz(1.0, 0.1 * side, 0.2));
            sketch.limb([hip, knee], [0.048 * thick, 0.035 * thick], self.trousers);
            sketch.limb([knee, ankle], [0.035 * thick, 0.025 * thick], self.trousers);
            let shoe = xyz(0.08, 0.03, 0.03) * height;
            sketch.ball(ankle + xyz(0.035, 0.0, 0.03 - ANKLE) * height, shoe, self.shoes);

            let shoulder = shoulders + Vec3::y() * side * width - up * 0.015 * height;
            let [elbow, hand] =
                joint(shoulder, hand, ARM * height / 2.0, xyz(-1.0, 0.35 * side, -0.5));
            sketch.limb([shoulder, elbow], [0.029 * thick, 0.024 * thick], self.top);
            sketch.limb([elbow, hand], [0.023 * thick, 0.016 * thick], self.sleeves);
            sketch.ball(hand, xyz(0.024, 0.018, 0.035) * height, self.skin);
        }
    }
}
