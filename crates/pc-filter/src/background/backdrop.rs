//! The farthest surface in each direction. Whatever stood in front of it when the sensor started is
//! replaced as soon as it moves away, which is why no empty scene is needed and no ghost is left.

use serde::{Deserialize, Serialize};

use super::clock::{Clock, SECOND, Ticks};
use super::surface::Surface;
use crate::directions::Directions;

/// The next beam is looked for this many cells away, which is 2.8 degrees.
const BEAM_SEARCH: usize = 7;
/// The side of a hole is looked for this many cells away, which is 10 degrees.
const HOLE_SEARCH: usize = 25;
/// No steady surface passes closer to the sensor than this, in metres, which bounds its slope.
const CLOSEST_PASS: f32 = 0.5;
/// Two slopes of one smooth surface differ by less than this factor.
const SLOPE_AGREEMENT: f32 = 2.5;
/// A surface's returns lie within this many times their mean deviation.
const SPREADS: f32 = 3.0;
const SPREAD_GAIN: f32 = 1.0 / 16.0;
/// A pole swings to and fro in about this long; a younger surface has not shown its spread.
const SWAY_PERIOD: Ticks = SECOND;
/// Sway can be told from range noise on a surface that it would move by this many metres.
const TELLING_REACH: f32 = 0.6;
/// On one plane, the next cell's range differs by less than this many times what sway could do.
const NEXT_CELL: f32 = 1.5;
/// The fastest that an object is expected to move away, in metres a tick.
const FASTEST_RETREAT: f32 = 30.0 / SECOND as f32;
/// A retreating object stays less than this long at one range.
const LONGEST_PAUSE: Ticks = 6 * SECOND / 10;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Backdrop {
    pub surface: Surface,
    /// How far the inverse range may stray, because the surface is seen at a slant.
    slant: f32,
    slant_measured: Ticks,
    /// How far its returns have lately strayed from its range, on average.
    spread: f32,
    /// How many times in a row the surface has given way to one just behind it.
    retreats: u16,
    /// Until it has lasted this long, the surface is taken for the back of a retreating object.
    probation: u16,
}

impl Backdrop {
    pub const SKY: Self = Self {
        surface: Surface::SKY,
        slant: 0.0,
        slant_measured: 0,
        spread: 0.0,
        retreats: 0,
        probation: 0,
    };

    pub fn new(surface: Surface) -> Self {
        // Dated far back, so that the slant is measured when it is first needed.
        Self { surface, slant_measured: surface.last.wrapping_sub(Ticks::MAX / 2), ..Self::SKY }
    }

    /// Whether a return at `range` is from this surface. Never so for the sky.
    ///
    /// A slanted surface could stray as far as the greatest sway would take it, but allowing that hides
    /// the feet of far objects. So it gets the share `unrest` of that, or what it is known to need.
    #[inline]
    pub fn explains(&self, range: f32, margin: f32, unrest: f32) -> bool {
        let (excess, reach) = ((self.surface.range - range).abs() - margin, self.reach(range));
        excess <= 0.0
            || excess <= reach
                && (excess <= (SPREADS * self.spread).max(unrest * reach)
                    || self.surface.span < SWAY_PERIOD)
    }

    /// How far the greatest sway would move a return at `range`.
    #[inline]
    fn reach(&self, range: f32) -> f32 {
        self.slant * range * self.surface.range
    }

    /// Whether `beside`, in the next cell, is more of this slanted surface. What could come from there is
    /// then in this one's spread, and allowing for it again would hide dogs and feet in the ground.
    #[inline]
    pub fn runs_into(&self, beside: &Surface) -> bool {
        self.surface.span >= SWAY_PERIOD
            && (self.surface.range - beside.range).abs() <= NEXT_CELL * self.reach(beside.range)
    }

    /// The share of the greatest sway that a return at `range` shows, if this surface can show it.
    pub fn swing(&self, range: f32) -> Option<f32> {
        let (offset, reach) = ((self.surface.range - range).abs(), self.reach(range));
        (reach >= TELLING_REACH && offset <= reach).then(|| offset / reach)
    }

    #[inline]
    pub fn hit(&mut self, range: f32, now: Ticks) {
        self.spread += ((range - self.surface.range).abs() - self.spread) * SPREAD_GAIN;
        self.surface.hit(range, now);
    }

    #[inline]
    pub fn is_retreating(&self) -> bool {
        self.surface.span < Ticks::from(self.probation)
    }

    /// Takes a return from beyond the surface for the new backdrop, and gives the old surface.
    ///
    /// An object that was there from the start and moves straight away is never in front of anything
    /// known. It shows as a backdrop that gives way again and again by a short step.
    pub fn give_way(&mut self, range: f32, clock: &Clock) -> Surface {
        let old = std::mem::replace(self, Self::new(Surface::new(range, clock.now)));
        let silence = old.surface.silence(clock.now);
        let is_step = silence <= LONGEST_PAUSE
            && range - old.surface.range <= FASTEST_RETREAT * silence.max(clock.step) as f32;
        if is_step && silence == 0 {
            (self.retreats, self.probation) = (old.retreats, old.probation);
        } else if is_step && old.surface.span < LONGEST_PAUSE {
            self.retreats = old.retreats.saturating_add(1);
            self.probation = if self.retreats >= 2 { old.surface.span as u16 + 1 } else { 0 };
        } else if is_step {
            self.retreats = 1;
        }
        old.surface
    }
}

#[derive(Clone, Debug)]
pub(super) struct Backdrops {
    pub directions: Directions,
    pub cells: Vec<Backdrop>,
    /// How far a return's true direction may be from its cell's, in cells.
    slack: f32,
    steepest: f32,
}

impl Backdrops {
    pub fn new(cell_angle: f32, sway: f32) -> Self {
        let directions = Directions::new(cell_angle, cell_angle);
        Self {
            directions,
            cells: vec![Backdrop::SKY; directions.len()],
            slack: sway / cell_angle + 0.5,
            steepest: cell_angle / CLOSEST_PASS,
        }
    }

    /// The backdrop of `cell`, with its slant measured lately.
    #[inline]
    pub fn measured(&mut self, cell: u32, clock: &Clock) -> &mut Backdrop {
        let backdrop = &self.cells[cell as usize];
        let shelf_life = (clock.age / 2).min(10 * SECOND);
        if clock.now.wrapping_sub(backdrop.slant_measured) > shelf_life
            && !backdrop.surface.is_sky()
        {
            let slope = self.slope(cell, (1, 0)).hypot(self.slope(cell, (0, 1)));
            self.cells[cell as usize].slant = self.slack * slope.min(self.steepest);
            self.cells[cell as usize].slant_measured = clock.now;
        }
        &mut self.cells[cell as usize]
    }

    /// Whether a return from a direction that had none carries on a surface that has lasted `trusted_after`:
    /// ground that a black car had hidden, or a wall whose top a swaying beam has just met.
    pub fn continues(
        &mut self,
        cell: u32,
        range: f32,
        margin: f32,
        trusted_after: Ticks,
        clock: &Clock,
    ) -> bool {
        [(0, -1, BEAM_SEARCH), (-1, 0, HOLE_SEARCH), (1, 0, HOLE_SEARCH)].into_iter().any(
            |(columns, rows, reach)| {
                let nearest =
                    self.directions.line(cell, columns, rows).take(reach).find(|&other| {
                        let surface = &self.cells[other as usize].surface;
                        !surface.is_sky() && surface.span >= trusted_after
                    });
                nearest.is_some_and(|other| {
                    let backdrop = self.measured(other, clock);
                    // Along a row, only ground keeps its range; it shows by its slant.
                    (backdrop.slant > 0.0 || rows != 0)
                        && (backdrop.surface.range - range).abs() <= margin
                })
            },
        )
    }

    /// The change of inverse range a cell along one axis. That is constant on a plane, so it counts
    /// only where two stretches in a row agree; a depth edge, where they do not, has no slope.
    fn slope(&self, cell: u32, (columns, rows): (i32, i32)) -> f32 {
        let inverse = |cell: u32| self.cells[cell as usize].surface.range.recip();
        let stretch = |from: u32, way: i32| {
            let mut line =
                self.directions.line(from, way * columns, way * rows).take(BEAM_SEARCH).zip(1..);
            let (to, cells) = line.find(|(to, _)| !self.cells[*to as usize].surface.is_sky())?;
            Some((to, (inverse(to) - inverse(from)) / (way * cells) as f32))
        };
        let (before, after) = (stretch(cell, -1), stretch(cell, 1));
        // The last beam to meet level ground has only the one below it to go by.
        let rise = |cell| self.directions.rise_of(cell);
        let level = self
            .directions
            .line(cell, 0, rows)
            .next()
            .map(|above| (cell, inverse(cell) * (rise(above) / rise(cell) - 1.0)));
        let pairs = [
            (before.and_then(|(next, _)| stretch(next, -1)), before),
            (before, after),
            (after, after.and_then(|(next, _)| stretch(next, 1))),
            (before, level.filter(|_| rise(cell) < 0.0)),
        ];
        let agreed = pairs.into_iter().filter_map(|(a, b)| {
            let (a, b) = (a?.1, b?.1);
            (SLOPE_AGREEMENT.recip()..SLOPE_AGREEMENT)
                .contains(&(a / b))
                .then(|| (a + b).abs() / 2.0)
        });
        agreed.fold(0.0, f32::max)
    }
}
