//! What keeps turning up in front of the backdrop: leaves, fences, the near side of depth edges,
//! and objects that have been left standing.

use serde::{Deserialize, Serialize};

use super::clock::{SECOND, Ticks};
use super::surface::Surface;

/// The most surfaces kept for one direction, which bounds the memory in rain.
const DEPTH: usize = 10;
/// Fewer returns than this may be chance, however far apart they came.
const LEAST_RETURNS: u32 = 4;
/// A surface that has not settled is forgotten after this long without a return.
const SHORT_MEMORY: Ticks = 5 * SECOND;
/// One that has is remembered for as long as it had lasted, up to this.
const LONG_MEMORY: Ticks = 300 * SECOND;

/// What it takes, at one moment, to be part of the scene.
#[derive(Clone, Copy, Debug)]
pub(super) struct Standing {
    pub now: Ticks,
    /// How long a surface must have lasted.
    pub settled_after: Ticks,
}

impl Standing {
    #[inline]
    pub fn is_settled(&self, surface: &Surface) -> bool {
        surface.span >= self.settled_after
            && surface.returns >= LEAST_RETURNS
            && surface.silence(self.now) <= surface.span.clamp(SHORT_MEMORY, LONG_MEMORY)
    }

    #[inline]
    fn is_forgotten(&self, surface: &Surface) -> bool {
        surface.silence(self.now) > SHORT_MEMORY && !self.is_settled(surface)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Clutter {
    /// Each cell's place in `lists`. The many cells without clutter share the empty list 0.
    list_of_cell: Vec<u32>,
    lists: Vec<Vec<Surface>>,
}

impl Clutter {
    pub fn new(cells: usize) -> Self {
        Self { list_of_cell: vec![0; cells], lists: vec![Vec::new()] }
    }

    /// Whether it can be indexed by `cells` cells.
    pub fn fits(&self, cells: usize) -> bool {
        self.list_of_cell.len() == cells
            && self.list_of_cell.iter().all(|&list| (list as usize) < self.lists.len())
    }

    #[inline]
    pub fn of(&self, cell: u32) -> &[Surface] {
        &self.lists[self.list_of_cell[cell as usize] as usize]
    }

    #[inline]
    pub fn of_mut(&mut self, cell: u32) -> &mut Vec<Surface> {
        &mut self.lists[self.list_of_cell[cell as usize] as usize]
    }

    /// The place in the cell's list of the oldest remembered surface within `margin` of `range`.
    #[inline]
    pub fn find(&self, cell: u32, range: f32, margin: f32, standing: Standing) -> Option<usize> {
        (self.of(cell).iter()).position(|surface| {
            (surface.range - range).abs() <= margin && !standing.is_forgotten(surface)
        })
    }

    pub fn add(&mut self, cell: u32, surface: Surface, standing: Standing) {
        if self.list_of_cell[cell as usize] == 0 {
            self.list_of_cell[cell as usize] = self.lists.len() as u32;
            self.lists.push(Vec::new());
        }
        let list = self.of_mut(cell);
        list.retain(|known| !standing.is_forgotten(known));
        if list.len() == DEPTH {
            let promise =
                |known: &Surface| i64::from(known.span) - i64::from(known.silence(standing.now));
            list.remove((0..DEPTH).min_by_key(|&place| promise(&list[place])).unwrap_or(0));
        }
        list.push(surface);
    }
}
