//! Where a ray is inside each form. Nothing here branches, so that loops over rays vectorise.

use super::Form;

pub(super) type Triple = [f32; 3];

/// The stretch of a ray that is inside a shape; none if `enter < leave` is false.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub enter: f32,
    pub leave: f32,
}

/// A ray in a form's cube.
#[derive(Clone, Copy)]
pub(super) struct Ray {
    pub origin: Triple,
    pub direction: Triple,
}

#[inline(always)]
pub(super) fn dot(a: Triple, b: Triple) -> f32 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

#[inline(always)]
fn larger(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

#[inline(always)]
fn smaller(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

impl Span {
    #[inline(always)]
    fn and(self, other: Self) -> Self {
        Self { enter: larger(self.enter, other.enter), leave: smaller(self.leave, other.leave) }
    }

    #[inline(always)]
    fn only_if(self, condition: bool) -> Self {
        Self { leave: if condition { self.leave } else { f32::NEG_INFINITY }, ..self }
    }
}

impl Ray {
    #[inline(always)]
    fn at(self, distance: f32) -> Triple {
        let (o, d) = (self.origin, self.direction);
        [o[0] + distance * d[0], o[1] + distance * d[1], o[2] + distance * d[2]]
    }

    /// The distance to where it passes closest to the centre. Quadratics are solved from there:
    /// from the sensor, a finger at 100 m would be lost to rounding.
    #[inline(always)]
    fn closest(self) -> f32 {
        -dot(self.origin, self.direction) * (1.0 / dot(self.direction, self.direction))
    }

    #[inline(always)]
    fn slab(self, axis: usize) -> Span {
        let inverse = 1.0 / self.direction[axis];
        let (a, b) = ((-1.0 - self.origin[axis]) * inverse, (1.0 - self.origin[axis]) * inverse);
        Span { enter: smaller(a, b), leave: larger(a, b) }
    }

    #[inline(always)]
    pub fn ball(self, radius: f32) -> Span {
        let middle = self.closest();
        let room = radius * radius - dot(self.at(middle), self.at(middle));
        let half = (larger(room, 0.0) * (1.0 / dot(self.direction, self.direction))).sqrt();
        Span { enter: middle - half, leave: middle + half }
    }

    #[inline(always)]
    pub fn cube(self) -> Span {
        self.slab(0).and(self.slab(1)).and(self.slab(2))
    }

    #[inline(always)]
    pub fn wedge(self, front: f32, back: f32, side: f32, rounding: f32) -> Span {
        let mut span = self.ball(rounding).and(self.slab(2));
        for &(normal, offset) in &Form::faces(front, back, side)[..4] {
            let approach = dot(normal.into(), self.direction);
            let crossing = (offset - dot(normal.into(), self.origin)) / approach;
            let inward = approach.is_sign_negative();
            span = span.and(Span {
                enter: if inward { crossing } else { f32::NEG_INFINITY },
                leave: if inward { f32::INFINITY } else { crossing },
            });
        }
        span
    }

    #[inline(always)]
    pub fn rod(self, top: f32, hole: f32, rounding: f32) -> Span {
        let middle = self.closest();
        let ([x, y, z], [dx, dy, dz]) = (self.at(middle), self.direction);
        let slope = (top - 1.0) / 2.0;
        let (radius, widening) = (1.0 + slope * (z + 1.0), slope * dz);
        // a t^2 + 2 b t + c <= 0 inside the double cone.
        let a = dx * dx + dy * dy - widening * widening;
        let b = x * dx + y * dy - radius * widening;
        let discriminant = b * b - a * (x * x + y * y - radius * radius);
        let (root, inverse) = (larger(discriminant, 0.0).sqrt(), 1.0 / a);
        // A ray steeper than the wall stays inside towards the wide end.
        let steep = a < 0.0;
        let (first, second) = (middle - (b + root) * inverse, middle - (b - root) * inverse);
        let wall = Span {
            enter: if steep & (widening < 0.0) { f32::NEG_INFINITY } else { first },
            leave: if steep & (widening > 0.0) { f32::INFINITY } else { second },
        };
        let span = wall.and(self.slab(2)).and(self.ball(rounding));
        let [x, y, _] = self.at(span.enter);
        span.only_if((discriminant > 0.0) & (x * x + y * y >= hole * hole))
    }
}
