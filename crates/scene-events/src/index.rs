//! Which of many shapes lie near a place.

use crate::geometry::{Place, Segment};

/// A shape or a step that covers more cells than this is compared directly.
const MOST_CELLS: i64 = 256;

#[derive(Clone, Copy, Debug)]
struct Bounds {
    min: Place,
    max: Place,
}

impl Bounds {
    #[inline]
    fn of(places: &[Place]) -> Self {
        places[1..].iter().fold(Self { min: places[0], max: places[0] }, |Self { min, max }, at| {
            Self {
                min: [min[0].min(at[0]), min[1].min(at[1])],
                max: [max[0].max(at[0]), max[1].max(at[1])],
            }
        })
    }

    fn touches(&self, other: &Self) -> bool {
        let along = |i: usize| (self.min[i] <= other.max[i]) & (other.min[i] <= self.max[i]);
        along(0) & along(1)
    }

    fn size(&self) -> f64 {
        (self.max[0] - self.min[0]).max(self.max[1] - self.min[1])
    }
}

/// An endless grid whose cells are half as wide as the median shape, folded into a table of buckets.
///
/// The table is flat and keeps a row's cells side by side. A large site does not fit in the cache, and
/// a map of lists would then cost several trips to memory a track, each waiting for the one before.
#[derive(Clone, Debug)]
pub(crate) struct Index {
    bounds: Vec<Bounds>,
    grid: Grid,
    /// Where each bucket starts in `shapes`, and then where the last one ends.
    starts: Vec<u32>,
    shapes: Vec<u32>,
    large: Vec<u32>,
}

#[derive(Clone, Copy, Debug)]
struct Grid {
    cells_a_metre: f64,
    /// A power of two.
    buckets: usize,
}

impl Grid {
    /// Visits the bucket of each cell that `bounds` covers, unless there are too many.
    #[inline]
    fn cover(self, bounds: &Bounds, mut visit: impl FnMut(usize)) -> bool {
        let cell = |place: Place| place.map(|value| i64::from((value * self.cells_a_metre) as i32));
        let ([left, low], [right, high]) = (cell(bounds.min), cell(bounds.max));
        if (right - left + 1).saturating_mul(high - low + 1) > MOST_CELLS {
            return false;
        }
        for y in low..high + 1 {
            // Fibonacci hashing spreads the rows evenly over the table.
            let turn = (y as u32).wrapping_mul(0x9e37_79b9);
            let row = (i64::from(turn) * self.buckets as i64) >> 32;
            (left..right + 1).for_each(|x| visit((row + x) as usize & (self.buckets - 1)));
        }
        true
    }
}

impl Index {
    /// Each shape has at least one corner.
    pub fn new(shapes: impl Iterator<Item = impl AsRef<[Place]>>) -> Self {
        let bounds: Vec<_> = shapes.map(|corners| Bounds::of(corners.as_ref())).collect();
        let mut sizes: Vec<_> = bounds.iter().map(Bounds::size).collect();
        sizes.sort_unstable_by(f64::total_cmp);
        let grid = Grid {
            cells_a_metre: sizes.get(sizes.len() / 2).map_or(0.0, |size| 2.0 / size.max(1.0)),
            buckets: (8 * bounds.len()).next_power_of_two(),
        };
        let (mut entries, mut large) = (Vec::new(), Vec::new());
        for (shape, bounds) in (0..).zip(&bounds) {
            if !grid.cover(bounds, |bucket| entries.push((bucket, shape))) {
                large.push(shape);
            }
        }
        entries.sort_unstable();
        let start = |bucket| entries.partition_point(|entry| entry.0 < bucket) as u32;
        let starts = (0..=grid.buckets).map(start).collect();
        Self { bounds, grid, starts, shapes: entries.iter().map(|entry| entry.1).collect(), large }
    }

    /// Visits the shapes whose bounds touch those of `step`, some of them more than once.
    #[inline]
    pub fn near(&self, step: Segment, mut visit: impl FnMut(usize)) {
        if self.bounds.is_empty() {
            return;
        }
        let reach = Bounds::of(&[step.0, step.1]);
        let mut offer = |shape: u32| {
            if self.bounds[shape as usize].touches(&reach) {
                visit(shape as usize);
            }
        };
        let is_short = self.grid.cover(&reach, |bucket| {
            let shapes = self.starts[bucket] as usize..self.starts[bucket + 1] as usize;
            self.shapes[shapes].iter().for_each(|&shape| offer(shape));
        });
        if is_short {
            self.large.iter().for_each(|&shape| offer(shape));
        } else {
            (0..self.bounds.len() as u32).for_each(offer);
        }
    }
}
