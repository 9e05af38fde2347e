//! Points sorted into cubes whose diagonal is `eps`, after Gan and Tao (2015): two points of one
//! cube are always neighbours, and no neighbour is more than two cubes away along an axis.

use std::ops::Range;

use perception_core::{Point, is_finite};
use rustc_hash::FxHashMap;

/// A cube's x, y and z, packed so that keys sort by x, then y, then z.
type Key = u128;
const AXIS_BITS: u32 = 40;
const REACH: u64 = 2;

/// The occupied cubes that share an x and a y.
#[derive(Clone, Debug)]
struct Column {
    key: Key,
    cells: Range<u32>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Grid {
    /// The finite points, cell by cell.
    pub points: Vec<Point>,
    /// Where each of `points` was in the input.
    pub source: Vec<u32>,
    /// Where each cell begins in `points`, and where the last ends.
    starts: Vec<u32>,
    heights: Vec<u64>,
    columns: Vec<Column>,
    ids: FxHashMap<Key, u32>,
    id_of_point: Vec<u32>,
    keys: Vec<(Key, u32)>,
    slots: Vec<u32>,
}

impl Grid {
    pub fn fill(&mut self, points: &[Point], eps: f64) {
        self.count(points, eps);
        self.keys.sort_unstable_by_key(|(key, _)| *key);
        self.starts.clear();
        self.heights.clear();
        self.columns.clear();
        let mut total = 0;
        for (cell, &(key, id)) in (0..).zip(&self.keys) {
            self.starts.push(total);
            total += std::mem::replace(&mut self.slots[id as usize], total);
            self.heights.push(key as u64 & ((1 << AXIS_BITS) - 1));
            match self.columns.last_mut() {
                Some(column) if column.key == key >> AXIS_BITS => column.cells.end += 1,
                _ => self.columns.push(Column { key: key >> AXIS_BITS, cells: cell..cell + 1 }),
            }
        }
        self.starts.push(total);
        self.points.resize(total as usize, [0.0; 3]);
        self.source.resize(total as usize, 0);
        for (index, (point, &id)) in (0..).zip(points.iter().zip(&self.id_of_point)) {
            if let Some(slot) = self.slots.get_mut(id as usize) {
                self.points[*slot as usize] = *point;
                self.source[*slot as usize] = index;
                *slot += 1;
            }
        }
    }

    /// Gives each occupied cube an id, and counts its points into `slots`.
    fn count(&mut self, points: &[Point], eps: f64) {
        // A hair smaller than the diagonal allows, so that rounding cannot overfill a cube.
        let cells_per_metre = 3f64.sqrt() / eps * (1.0 + 1e-6);
        self.ids.clear();
        self.keys.clear();
        self.slots.clear();
        self.id_of_point.clear();
        // Sensors give runs of points from one cube, which then need no look-up.
        let mut previous = (Key::MAX, 0);
        self.id_of_point.extend(points.iter().map(|&point| {
            let Some(key) = key_of(point, cells_per_metre) else { return u32::MAX };
            if key != previous.0 {
                let id = *self.ids.entry(key).or_insert_with(|| {
                    self.keys.push((key, self.slots.len() as u32));
                    self.slots.push(0);
                    self.slots.len() as u32 - 1
                });
                previous = (key, id);
            }
            self.slots[previous.1 as usize] += 1;
            previous.1
        }));
    }

    pub fn cell_count(&self) -> usize {
        self.heights.len()
    }

    /// Where the points of a run of cells are in `points`.
    #[inline]
    pub fn span(&self, cells: Range<usize>) -> Range<usize> {
        self.starts[cells.start] as usize..self.starts[cells.end] as usize
    }

    /// Calls `visit` with each cell that is `wanted` and the runs of cells within reach of it, the
    /// run that holds the cell itself first. With `Reach::Earlier`, later columns are left out.
    #[inline]
    pub fn for_each_neighbourhood(
        &self,
        reach: Reach,
        wanted: impl Fn(usize) -> bool,
        mut visit: impl FnMut(usize, &[Range<usize>]),
    ) {
        let rows: &[u64] = match reach {
            Reach::All => &[2, 1, 3, 0, 4],
            Reach::Earlier => &[2, 1, 0],
        };
        // The columns are sorted, so the start of each neighbouring row only ever moves forward.
        let mut row_starts = [0; 5];
        let (mut near, mut runs) = (Vec::with_capacity(25), Vec::with_capacity(25));
        for column in &self.columns {
            let cells = column.cells.start as usize..column.cells.end as usize;
            if !cells.clone().any(&wanted) {
                continue;
            }
            near.clear();
            near.push(cells.clone());
            let corner = column.key - (Key::from(REACH) << AXIS_BITS) - Key::from(REACH);
            for (start, &row) in row_starts.iter_mut().zip(rows) {
                let first = corner + (Key::from(row) << AXIS_BITS);
                let last = first + Key::from(2 * REACH);
                let last = if reach == Reach::Earlier { last.min(column.key) } else { last };
                while self.columns.get(*start).is_some_and(|other| other.key < first) {
                    *start += 1;
                }
                let others = self.columns[*start..].iter().take_while(|other| other.key <= last);
                for other in others.filter(|other| other.key != column.key) {
                    near.push(other.cells.start as usize..other.cells.end as usize);
                }
            }
            for cell in cells.filter(|&cell| wanted(cell)) {
                let height = self.heights[cell];
                runs.clear();
                for rest in &mut near {
                    while rest.start < rest.end && self.heights[rest.start] < height - REACH {
                        rest.start += 1;
                    }
                    let mut end = rest.start;
                    while end < rest.end && self.heights[end] <= height + REACH {
                        end += 1;
                    }
                    if end > rest.start {
                        runs.push(rest.start..end);
                    }
                }
                visit(cell, &runs);
            }
        }
    }
}

/// Which neighbours of a cell to list.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reach {
    All,
    /// Enough to meet every pair of cells once.
    Earlier,
}

/// This many cubes out, neighbouring `f32` values are over `eps` apart.
const FAR: f64 = (1u64 << 27) as f64;
const MIDDLE: i64 = 1 << (AXIS_BITS - 1);

#[inline]
fn key_of(point: Point, cells_per_metre: f64) -> Option<Key> {
    let scaled = point.map(|value| f64::from(value) * cells_per_metre);
    let near = |scaled: f64| (scaled + FAR) as i64 - FAR as i64 + MIDDLE;
    let [x, y, z] = if (scaled[0].abs() < FAR) & (scaled[1].abs() < FAR) & (scaled[2].abs() < FAR) {
        scaled.map(near)
    } else if is_finite(point) {
        // Far out, each `f32` value gets a slab of its own, so no coordinate can overflow the key.
        [0, 1, 2].map(|axis| {
            let slab = FAR as i64 + 4 * i64::from(point[axis].abs().to_bits());
            if scaled[axis].abs() < FAR {
                near(scaled[axis])
            } else {
                MIDDLE + slab * point[axis].signum() as i64
            }
        })
    } else {
        return None;
    };
    Some((x as u64 as Key) << (2 * AXIS_BITS) | (y as u64 as Key) << AXIS_BITS | z as u64 as Key)
}
