use std::ops::Range;

use fearless_simd::{Level, dispatch};

use super::span::{Ray, Span, Triple, dot};
use super::{Finish, Form, Solid, Vec3, xyz};
use crate::dice::{fraction, hash};

/// The index of the solid that a ray met when it met none; past the end of any list of solids.
pub(crate) const NOTHING: u32 = u32::MAX;

/// Rays a vectorised loop takes at once. Runs are padded to it, which only tests a few more rays.
const LANES: usize = 16;

/// The share of beams that a window sends back.
const GLASS_COVER: f32 = 0.3;

/// The directions of rays that start at the origin.
#[derive(Clone, Debug, Default)]
pub(crate) struct Directions {
    x: Vec<f32>,
    y: Vec<f32>,
    z: Vec<f32>,
}

impl Directions {
    pub fn len(&self) -> usize {
        self.x.len()
    }

    #[inline]
    pub fn get(&self, ray: usize) -> Vec3 {
        xyz(self.x[ray], self.y[ray], self.z[ray])
    }
}

impl FromIterator<Vec3> for Directions {
    fn from_iter<I: IntoIterator<Item = Vec3>>(directions: I) -> Self {
        let (x, y, z) = directions.into_iter().map(|d| (d.x, d.y, d.z)).collect();
        Self { x, y, z }
    }
}

/// Whether rays get past leaves, glass and netting.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Porosity {
    /// They do not, as a camera sees it.
    Closed,
    /// Some do. Each ray draws its luck anew once for each unit that `flutter` grows by.
    Open { flutter: f32 },
}

/// The nearest solid along each ray so far.
#[derive(Clone, Debug, Default)]
pub(crate) struct Hits {
    /// In lengths of the ray's direction.
    pub distance: Vec<f32>,
    pub solid: Vec<u32>,
}

impl Hits {
    /// Starts `rays` rays that see as far as `limit`.
    pub fn reset(&mut self, rays: usize, limit: f32) {
        self.distance.clear();
        self.distance.resize(rays, limit);
        self.solid.clear();
        self.solid.resize(rays, NOTHING);
    }

    /// Tests the rays in `runs` against `solid`, whose index is `index`. A solid that holds the
    /// origin is not seen.
    pub fn cast(
        &mut self,
        directions: &Directions,
        runs: &[Range<usize>],
        (index, solid): (usize, &Solid),
        porosity: Porosity,
    ) {
        if runs.is_empty() {
            return;
        }
        let inverse = solid.inverse();
        let cast = Cast {
            hits: self,
            directions,
            runs,
            index: index as u32,
            origin: (-(inverse * solid.place.shift)).into(),
            rows: inverse.transpose().into(),
        };
        dispatch!(Level::new(), _ => cast.through(solid, porosity));
    }
}

/// One solid against some runs of rays.
struct Cast<'a> {
    hits: &'a mut Hits,
    directions: &'a Directions,
    runs: &'a [Range<usize>],
    index: u32,
    origin: Triple,
    rows: [Triple; 3],
}

impl Cast<'_> {
    #[inline(always)]
    fn through(self, solid: &Solid, porosity: Porosity) {
        let (flutter, depth, cover) = match (porosity, solid.surface.finish) {
            (Porosity::Open { flutter }, Finish::Foliage(depth)) => (flutter, depth, 1.0),
            (Porosity::Open { .. }, Finish::Mesh(cover)) => (0.0, 0.0, cover),
            (Porosity::Open { .. }, Finish::Glass) => (0.0, 0.0, GLASS_COVER),
            _ => return self.form(solid.form, |_, enter| enter),
        };
        let (turns, part) = (flutter as u32, flutter.fract());
        self.form(
            solid.form,
            #[inline(always)]
            |ray, enter| {
                let key = hash(ray ^ solid.grain);
                let luck =
                    hash(key.wrapping_add(turns).wrapping_add((fraction(key) < part).into()));
                // Close to an exponential free path, without the logarithm.
                let path = depth * fraction(luck) / (1.1 - fraction(luck));
                if fraction(luck >> 16) < cover { enter + path } else { f32::INFINITY }
            },
        );
    }

    #[inline(always)]
    fn form(self, form: Form, stop: impl Fn(u32, f32) -> f32) {
        match form {
            Form::Ball => self.run(
                stop,
                #[inline(always)]
                |ray| ray.ball(1.0),
            ),
            Form::Cube => self.run(
                stop,
                #[inline(always)]
                |ray| ray.cube(),
            ),
            Form::Wedge { front, back, side, rounding } => self.run(
                stop,
                #[inline(always)]
                |ray| ray.wedge(front, back, side, rounding),
            ),
            Form::Rod { top, hole, rounding } => self.run(
                stop,
                #[inline(always)]
                |ray| ray.rod(top, hole, rounding),
            ),
        }
    }

    /// `stop` says where a ray that enters the solid ends.
    #[inline(always)]
    fn run(self, stop: impl Fn(u32, f32) -> f32, span: impl Fn(Ray) -> Span) {
        let Self { hits, directions, runs, index, origin, rows } = self;
        let total = directions.len();
        for run in runs {
            let end = total.min(run.start + run.len().next_multiple_of(LANES));
            let (distances, solids) =
                (&mut hits.distance[run.start..end], &mut hits.solid[run.start..end]);
            let (x, y, z) = (
                &directions.x[run.start..end],
                &directions.y[run.start..end],
                &directions.z[run.start..end],
            );
            for i in 0..end - run.start {
                let d = [x[i], y[i], z[i]];
                let direction = [dot(rows[0], d), dot(rows[1], d), dot(rows[2], d)];
                let Span { enter, leave } = span(Ray { origin, direction });
                let distance = stop((run.start + i) as u32, enter);
                let nearer = (enter > 0.0) & (distance < leave) & (distance < distances[i]);
                distances[i] = if nearer { distance } else { distances[i] };
                solids[i] = if nearer { index } else { solids[i] };
            }
        }
    }
}
