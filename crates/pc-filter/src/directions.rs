//! The sphere of directions around the sensor, cut into cells.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use fearless_simd::{Level, dispatch};
use perception_core::Point;

/// Columns are even in azimuth and wrap around. Rows are even in the sine of the elevation, which
/// costs no arc tangent and makes the inverse range of level ground a straight line over the rows.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Directions {
    columns: u32,
    rows: u32,
}

/// The direction cell and range of each point of a scan.
#[derive(Clone, Debug, Default)]
pub(crate) struct Rays {
    pub cells: Vec<u32>,
    /// Zero for a point that is not a return: NaN, infinite, or at the sensor itself.
    pub ranges: Vec<f32>,
}

impl Directions {
    /// Cells of about this many radians at the horizon.
    pub fn new(azimuth_step: f32, elevation_step: f32) -> Self {
        Self {
            columns: (TAU / azimuth_step).round() as u32,
            rows: (2.0 / elevation_step).round() as u32,
        }
    }

    pub fn len(&self) -> usize {
        (self.columns * self.rows) as usize
    }

    /// How far round the sensor `cell` lies, in turns from 0 up to 1.
    #[inline]
    pub fn turn_of(&self, cell: u32) -> f32 {
        (cell % self.columns) as f32 / self.columns as f32
    }

    /// The sine of the elevation of the middle of `cell`.
    pub fn rise_of(&self, cell: u32) -> f32 {
        (2 * (cell / self.columns) + 1) as f32 / self.rows as f32 - 1.0
    }

    /// The cells after `cell` along its row or column, each one step of -1, 0 or 1 columns and rows
    /// from the one before. Columns wrap around; rows end at the poles.
    #[inline]
    pub fn line(&self, cell: u32, columns: i32, rows: i32) -> impl Iterator<Item = u32> + use<> {
        let Self { columns: width, rows: height } = *self;
        let (mut row, mut column) = (cell / width, cell % width);
        std::iter::from_fn(move || {
            row = row.checked_add_signed(rows).filter(|&row| row < height)?;
            column = column.checked_add_signed(columns).unwrap_or(width - 1);
            column = if column == width { 0 } else { column };
            Some(row * width + column)
        })
    }

    /// The cell and the eight around it.
    #[inline]
    pub fn around(&self, cell: u32) -> impl Iterator<Item = u32> + use<> {
        let (row, column, width) = (cell / self.columns, cell % self.columns, self.columns);
        let before = column.checked_sub(1).unwrap_or(width - 1);
        let after = if column + 1 == width { 0 } else { column + 1 };
        [row, row.saturating_sub(1), (row + 1).min(self.rows - 1)]
            .into_iter()
            .flat_map(move |row| [column, before, after].map(|column| row * width + column))
    }

    pub fn locate(&self, points: &[Point], rays: &mut Rays) {
        rays.cells.resize(points.len(), 0);
        rays.ranges.resize(points.len(), 0.0);
        dispatch!(Level::new(), _ => self.fill(points, &mut rays.cells, &mut rays.ranges));
    }

    /// Free of branches and library calls, so that the compiler makes vector code of it.
    #[inline(always)]
    fn fill(self, points: &[Point], cells: &mut [u32], ranges: &mut [f32]) {
        let (columns, rows) = (self.columns as f32, self.rows as f32);
        for ((&[x, y, z], cell), range) in points.iter().zip(cells).zip(ranges) {
            let distance = (x * x + y * y + z * z).sqrt();
            let column = index_below((azimuth(y, x) + PI) * (columns / TAU), columns);
            let row = index_below((z / distance + 1.0) * (rows / 2.0), rows);
            *cell = row * self.columns + column;
            *range = if distance < f32::INFINITY { distance } else { 0.0 };
        }
    }
}

/// The floor of `value`, held to `0..count`; NaN gives 0. Adding 2^23 leaves the rounded value in
/// the low bits, where `as` would need a saturating conversion that has no vector form.
#[inline(always)]
fn index_below(value: f32, count: f32) -> u32 {
    const SHIFT: f32 = (1 << 23) as f32;
    let value = if value > 0.5 { value - 0.5 } else { 0.0 };
    let value = if value < count - 1.0 { value } else { count - 1.0 };
    (value + SHIFT).to_bits() - SHIFT.to_bits()
}

/// `atan2` to 1e-5 radians, by an odd polynomial over the first octant.
#[inline(always)]
fn azimuth(y: f32, x: f32) -> f32 {
    let steep = y.abs() > x.abs();
    let ratio = if steep { x.abs() } else { y.abs() } / if steep { y.abs() } else { x.abs() };
    let square = ratio * ratio;
    let angle = ratio
        * (0.999_866
            + square
                * (-0.330_299_5
                    + square * (0.180_141 + square * (-0.085_133 + square * 0.020_835_1))));
    let angle = if steep { FRAC_PI_2 - angle } else { angle };
    (if x < 0.0 { PI - angle } else { angle }).copysign(y)
}
