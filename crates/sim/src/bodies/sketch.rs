use perception_core::nalgebra::Matrix3;

use crate::dice::{Dice, hash};
use crate::geometry::{Affine, Colour, Finish, Form, Solid, Surface, Vec3, xyz};

/// Adds the solids of one body to a list.
pub(crate) struct Sketch<'a> {
    solids: &'a mut Vec<Solid>,
    grain: u32,
}

impl<'a> Sketch<'a> {
    pub fn new(solids: &'a mut Vec<Solid>, seed: u64) -> Self {
        Self { solids, grain: seed as u32 }
    }

    fn add(
        &mut self,
        form: Form,
        center: Vec3,
        axes: Matrix3<f32>,
        surface: Surface,
    ) -> &mut Solid {
        self.grain = hash(self.grain.wrapping_add(1));
        let place = Affine { linear: axes, shift: center };
        self.solids.push_mut(Solid { form, place, surface, grain: self.grain, owner: None })
    }

    pub fn ball(&mut self, center: Vec3, radii: Vec3, surface: Surface) -> &mut Solid {
        self.add(Form::Ball, center, Matrix3::from_diagonal(&radii), surface)
    }

    /// A box of `size` around `center`.
    pub fn block(&mut self, center: Vec3, size: Vec3, surface: Surface) -> &mut Solid {
        self.add(Form::Cube, center, Matrix3::from_diagonal(&(size / 2.0)), surface)
    }

    /// A box across the x axis that spans `x` and `z`.
    pub fn slab(&mut self, x: [f32; 2], width: f32, z: [f32; 2], surface: Surface) -> &mut Solid {
        let center = xyz(x[0] + x[1], 0.0, z[0] + z[1]) / 2.0;
        self.block(center, xyz(x[1] - x[0], width, z[1] - z[0]), surface)
    }

    /// A cone with flat ends, with one of `radii` at each of `ends`.
    pub fn rod(&mut self, ends: [Vec3; 2], radii: [f32; 2], surface: Surface) -> &mut Solid {
        let (wide, narrow) = if radii[0] < radii[1] { (1, 0) } else { (0, 1) };
        let half = (ends[narrow] - ends[wide]) / 2.0;
        let along = half.normalize();
        // The second axis stays as near to y as it can, so a swinging limb's texture does not spin.
        let sideways = if along.y.abs() < 0.95 { Vec3::y() } else { Vec3::x() };
        let first = sideways.cross(&along).normalize() * radii[wide];
        let form = Form::Rod { top: radii[narrow] / radii[wide], hole: 0.0, rounding: Form::SHARP };
        let axes = Matrix3::from_columns(&[first, along.cross(&first), half]);
        self.add(form, ends[wide] + half, axes, surface)
    }

    /// A cylinder.
    pub fn tube(&mut self, from: Vec3, to: Vec3, radius: f32, surface: Surface) -> &mut Solid {
        self.rod([from, to], [radius; 2], surface)
    }

    /// An upright cylinder that stands on `foot`.
    pub fn post(&mut self, foot: Vec3, height: f32, radius: f32, surface: Surface) -> &mut Solid {
        self.tube(foot, foot + Vec3::z() * height, radius, surface)
    }

    /// A cone with blunt ends that reach a little past its joints.
    pub fn limb(&mut self, joints: [Vec3; 2], radii: [f32; 2], surface: Surface) -> &mut Solid {
        let past = (joints[1] - joints[0]).normalize() * 0.6;
        self.rod([joints[0] - past * radii[0], joints[1] + past * radii[1]], radii, surface)
            .rounded(1.22)
    }

    /// A wheel that stands on the ground at `x`, `y`. Its tyre starts at `rim` of the radius.
    pub fn wheel(&mut self, [x, y]: [f32; 2], radius: f32, width: f32, rim: f32, hub: Surface) {
        let (center, half) = (xyz(x, y, radius), Vec3::y() * width / 2.0);
        self.tube(center - half, center + half, radius, Surface::RUBBER).form =
            Form::Rod { top: 1.0, hole: rim, rounding: Form::SHARP };
        self.tube(center - half * 0.8, center + half * 0.8, radius * rim, hub);
    }
}

/// A colour as things are dyed and painted: many greys and dark shades, some bright hues.
pub(crate) fn dye(dice: &mut Dice) -> Colour {
    let (hue, value) = (dice.between(0.0, 6.0), dice.between(0.18, 0.9));
    let saturation = if dice.chance(0.25) { 0.05 } else { dice.between(0.35, 0.9) };
    [5.0, 3.0, 1.0].map(|channel: f32| {
        let sector = (channel + hue) % 6.0;
        value * (1.0 - saturation * sector.min(4.0 - sector).clamp(0.0, 1.0))
    })
}

/// Any fabric, from black wool to white cotton.
pub(crate) fn cloth(dice: &mut Dice) -> Surface {
    Surface::new(Finish::Cloth, dye(dice), dice.scale(0.04, 0.7))
}

/// Any coachwork. Black paint returns almost nothing.
pub(crate) fn paint(dice: &mut Dice) -> Surface {
    if dice.chance(0.25) {
        Surface::new(Finish::Gloss, [0.1, 0.1, 0.12], dice.scale(0.003, 0.04))
    } else {
        Surface::new(Finish::Gloss, dye(dice), dice.scale(0.08, 0.7))
    }
}

/// Any dull surface.
pub(crate) fn matt(dice: &mut Dice) -> Surface {
    Surface::new(Finish::Matt, dye(dice).map(|channel| 0.2 + channel / 2.0), dice.scale(0.1, 0.6))
}

/// The knee or elbow between `root` and `end` for two bones of length `bone`, bent towards `bend`,
/// and the end, pulled in if it was out of reach.
pub(crate) fn joint(root: Vec3, end: Vec3, bone: f32, bend: Vec3) -> [Vec3; 2] {
    let along = (end - root).normalize();
    let half = ((end - root).norm() / 2.0).min(bone);
    let out = (bend - along * along.dot(&bend)).try_normalize(1e-6).unwrap_or_default();
    [root + along * half + out * (bone * bone - half * half).sqrt(), root + along * 2.0 * half]
}
