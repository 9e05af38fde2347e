//! Stereo noise draws a tail behind and before each object, along the line of sight, and tails chain
//! objects together. Seen from above, an object is a ridge of surface and its tails are low.

use stereo_geom::StereoRig;

/// The width of a cell, in radians, and its depth, in metres.
const CELL: (f64, f64) = (0.008, 0.1);
/// How far a tail reaches: in metres, and in pixels of disparity on top.
const TAIL: (f64, f64) = (0.35, 0.4);
/// A cell with less than this share of the surface of the highest within reach is tail.
const LOWEST_SHARE: f32 = 0.35;

/// The surface in each cell of a polar grid.
#[derive(Clone, Debug, Default)]
pub(super) struct Ridges {
    surface: Vec<f32>,
    cell_columns: usize,
    depths: usize,
}

impl Ridges {
    pub fn reset(&mut self, rig: &StereoRig, width: usize, max_range: f64) {
        self.cell_columns = ((CELL.0 * rig.focal_length()) as usize).min(width).next_power_of_two();
        self.depths = (max_range / CELL.1) as usize + 3;
        self.surface.clear();
        self.surface.resize(width.div_ceil(self.cell_columns) * self.depths, 0.0);
    }

    pub fn add(&mut self, column: usize, depth: f64, area: f32) {
        let (ray, cell) = self.cell(column, depth);
        for (surface, share) in self.surface[ray + cell - 1..].iter_mut().zip([0.5, 1.0, 0.5]) {
            *surface += share * area;
        }
    }

    /// Whether this place is on a ridge. `resolution` is the metres that a pixel of disparity is worth there.
    pub fn holds(&self, column: usize, depth: f64, resolution: f64) -> bool {
        let (ray, cell) = self.cell(column, depth);
        let reach = ((TAIL.0 + TAIL.1 * resolution) / CELL.1) as usize;
        let near =
            &self.surface[ray..][cell.saturating_sub(reach)..(cell + reach + 1).min(self.depths)];
        let most = self.surface[ray + cell] / LOWEST_SHARE;
        near.iter().all(|surface| *surface <= most)
    }

    /// Where a column's cells start, and which of them holds `depth`.
    fn cell(&self, column: usize, depth: f64) -> (usize, usize) {
        (
            column / self.cell_columns * self.depths,
            ((depth / CELL.1) as usize + 1).min(self.depths - 2),
        )
    }
}
