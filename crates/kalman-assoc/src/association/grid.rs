use nalgebra::Vector2;

use crate::Window;

/// With this few points, looking at all of them is quicker than finding their cells.
const FEW: usize = 24;
/// An odd step between rows in the table of cells, near 2^32 over the golden ratio so that they spread.
const ROW_STEP: usize = 0x9E37_79B1;

/// Finds the points inside a window in time that follows their number. Cells are hashed, so the
/// memory does not depend on how far apart the points are.
#[derive(Clone, Debug, Default)]
pub struct Grid {
    cells_per_unit: f64,
    /// Slot `s` has `sorted[starts[s]..starts[s + 1]]`.
    starts: Vec<u32>,
    slots: usize,
    entries: Vec<Entry>,
    sorted: Vec<Entry>,
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    point: Vector2<f64>,
    cell: [i32; 2],
    index: u32,
}

impl Grid {
    /// Replaces the points. Searches are quickest when `cell_size` is about a window's width.
    pub fn fill(&mut self, points: impl Iterator<Item = Vector2<f64>>, cell_size: f64) {
        self.cells_per_unit = 1.0 / cell_size.clamp(1e-9, 1e30);
        let mut entries = std::mem::take(&mut self.entries);
        entries.clear();
        entries.extend(points.zip(0..).map(|(point, index)| Entry {
            point,
            cell: self.cell(point),
            index,
        }));
        self.entries = entries;
        if self.entries.len() <= FEW {
            return;
        }
        self.slots = (2 * self.entries.len()).next_power_of_two();
        self.starts.clear();
        self.starts.resize(self.slots + 2, 0);
        for entry in &self.entries {
            self.starts[slot(entry.cell, self.slots) + 2] += 1;
        }
        for slot in 1..self.starts.len() {
            self.starts[slot] += self.starts[slot - 1];
        }
        self.sorted.resize(self.entries.len(), self.entries[0]);
        for entry in &self.entries {
            let next = &mut self.starts[slot(entry.cell, self.slots) + 1];
            self.sorted[*next as usize] = *entry;
            *next += 1;
        }
    }

    /// Calls `visit` once with the index of each point in `window` or on its edge.
    #[inline]
    pub fn for_each_in(&self, window: &Window, mut visit: impl FnMut(usize)) {
        let (low, high) = (window.center - window.reach, window.center + window.reach);
        let is_inside = |Entry { point, .. }: &&Entry| {
            (point.x >= low.x) & (point.x <= high.x) & (point.y >= low.y) & (point.y <= high.y)
        };
        let ([left, bottom], [right, top]) = (self.cell(low), self.cell(high));
        let span = |from: i32, to: i32| f64::from(to) - f64::from(from) + 1.0;
        let count = self.entries.len();
        if count <= FEW || span(left, right) * span(bottom, top) > count as f64 {
            return self
                .entries
                .iter()
                .filter(is_inside)
                .for_each(|entry| visit(entry.index as usize));
        }
        for row in bottom..=top {
            // A row's cells have consecutive slots, which may wrap round the table's end.
            let (first, last) = (slot([left, row], self.slots), slot([right, row], self.slots));
            let (from, to) = (self.starts[first] as usize, self.starts[last + 1] as usize);
            let runs = if first <= last { [from..to, 0..0] } else { [from..count, 0..to] };
            for run in runs {
                (self.sorted[run].iter().filter(is_inside))
                    .filter(|entry| entry.cell[1] == row)
                    .for_each(|entry| visit(entry.index as usize));
            }
        }
    }

    /// Truncation makes the cells along the axes twice as wide, which does no harm.
    #[inline]
    fn cell(&self, point: Vector2<f64>) -> [i32; 2] {
        [point.x, point.y].map(|value| (value * self.cells_per_unit) as i32)
    }
}

#[inline]
fn slot([column, row]: [i32; 2], slots: usize) -> usize {
    (row as usize).wrapping_mul(ROW_STEP).wrapping_add(column as usize) & (slots - 1)
}
