use perception_core::nalgebra::Matrix3;

use super::{Affine, Surface, Vec3, xyz};

/// A shape that fills the cube from -1 to 1 on each axis.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Form {
    Ball,
    Cube,
    /// A cube whose top is drawn in by these amounts, cut to a ball of radius `rounding`.
    Wedge {
        front: f32,
        back: f32,
        side: f32,
        rounding: f32,
    },
    /// A cone about z, of radius 1 below and `top` (at most 1) above, cut to a ball of radius
    /// `rounding`. Rays pass where they meet it within `hole` of the axis.
    Rod {
        top: f32,
        hole: f32,
        rounding: f32,
    },
}

impl Form {
    /// A `rounding` that cuts nothing off.
    pub const SHARP: f32 = 2.0;

    /// The outward normals and offsets of a wedge's six faces.
    #[inline(always)]
    pub fn faces(front: f32, back: f32, side: f32) -> [(Vec3, f32); 6] {
        let slanted = |x, y, inset: f32| (xyz(x, y, inset / 2.0), 1.0 - inset / 2.0);
        [
            slanted(1.0, 0.0, front),
            slanted(-1.0, 0.0, back),
            slanted(0.0, 1.0, side),
            slanted(0.0, -1.0, side),
            (Vec3::z(), 1.0),
            (-Vec3::z(), 1.0),
        ]
    }

    /// The outward direction, of any length, at a point on the surface.
    #[inline]
    pub fn normal(&self, point: Vec3) -> Vec3 {
        // The face that a surface point lies on is the one that it is least far inside.
        let outermost = |faces: &[(Vec3, f32)], rounding: f32| {
            let mut best = (point, point.norm() - rounding);
            for &(normal, offset) in faces {
                let outside = normal.dot(&point) - offset;
                if outside > best.1 {
                    best = (normal, outside);
                }
            }
            best.0
        };
        match *self {
            Self::Ball => point,
            Self::Cube => Vec3::ith(point.iamax(), point[point.iamax()]),
            Self::Wedge { front, back, side, rounding } => {
                outermost(&Self::faces(front, back, side), rounding)
            }
            Self::Rod { top, rounding, .. } => {
                let radial = point.xy() / point.xy().norm().max(1e-6);
                let wall = (radial.push((1.0 - top) / 2.0), (1.0 + top) / 2.0);
                outermost(&[wall, (Vec3::z(), 1.0), (-Vec3::z(), 1.0)], rounding)
            }
        }
    }
}

/// A form, stretched and placed.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Solid {
    pub form: Form,
    /// From the form's cube to the solid's place.
    pub place: Affine,
    pub surface: Surface,
    /// Picks its texture and the places of its leaves.
    pub grain: u32,
    /// The index, in the frame's truth, of the object that it is part of; `None` for scenery.
    pub owner: Option<u32>,
}

impl Solid {
    pub fn moved(&self, by: &Affine) -> Self {
        Self { place: by.after(&self.place), ..*self }
    }

    /// The map from offsets in space to offsets in the form's cube.
    pub fn inverse(&self) -> Matrix3<f32> {
        self.place.linear.try_inverse().unwrap_or_default()
    }

    /// An upper bound on how far it reaches from its centre along the unit vector `direction`.
    pub fn reach(&self, direction: Vec3) -> f32 {
        let along = self.place.linear.tr_mul(&direction);
        match self.form {
            Form::Ball => along.norm(),
            Form::Rod { .. } => along.xy().norm() + along.z.abs(),
            Form::Cube | Form::Wedge { .. } => along.abs().sum(),
        }
    }

    /// Moves every side out by `margin`.
    pub fn swell(&mut self, margin: f32) {
        for mut axis in self.place.linear.column_iter_mut() {
            axis *= 1.0 + margin / axis.norm();
        }
    }

    /// Draws a block's top in by these distances.
    pub fn slanted(&mut self, front: f32, back: f32, side: f32) -> &mut Self {
        let [length, width] = [0, 1].map(|axis| self.place.linear.column(axis).norm());
        let (front, back, side) = (front / length, back / length, side / width);
        self.form = Form::Wedge { front, back, side, rounding: Form::SHARP };
        self
    }

    /// Cuts off what lies beyond `radius` in the form's cube: 1.4 takes the corners, 1.1 the edges too.
    pub fn rounded(&mut self, radius: f32) -> &mut Self {
        match &mut self.form {
            Form::Ball => {}
            Form::Cube => return self.slanted(0.0, 0.0, 0.0).rounded(radius),
            Form::Wedge { rounding, .. } | Form::Rod { rounding, .. } => *rounding = radius,
        }
        self
    }
}

/// The lowest and highest corner of the upright box around `solids`.
pub(crate) fn bounds(solids: &[Solid]) -> (Vec3, Vec3) {
    let empty = (Vec3::repeat(f32::INFINITY), Vec3::repeat(f32::NEG_INFINITY));
    solids.iter().fold(empty, |(low, high), solid| {
        let reach = Vec3::from_fn(|axis, _| solid.reach(Vec3::ith(axis, 1.0)));
        (low.inf(&(solid.place.shift - reach)), high.sup(&(solid.place.shift + reach)))
    })
}
