//! The rays of one pinhole camera, which looks along x.

use std::ops::Range;

use perception_core::{Box3, Camera, ImageBox, ImageSize};

use crate::geometry::{Directions, Hits, NOTHING, Porosity, Solid, bounds, xyz};

/// The depth beyond which there is only sky.
const HORIZON: f32 = 1000.0;

#[derive(Clone, Debug)]
pub(super) struct Eye {
    pub size: ImageSize,
    pub focal_length: f32,
    /// One a pixel, each with an x of 1, so that distances along them are depths.
    pub directions: Directions,
    camera: Camera,
}

/// The pixels that an object would cover if nothing hid it.
pub(super) struct Outline {
    pub image_box: ImageBox,
    pub pixels: usize,
}

impl Eye {
    /// `camera` must stand at the origin.
    pub fn new(camera: Camera, size: ImageSize) -> Self {
        let to_pixel = camera.projection.cast::<f32>();
        let (focal_length, middle) = (-to_pixel.m12, (to_pixel.m11, to_pixel.m21));
        let directions = (0..size.area()).map(|pixel| {
            let (column, row) = ((pixel % size.width) as f32, (pixel / size.width) as f32);
            xyz(1.0, (middle.0 - column) / focal_length, (middle.1 - row) / focal_length)
        });
        Self { size, focal_length, directions: directions.collect(), camera }
    }

    /// The share of `shape`'s image that falls outside the picture.
    pub fn truncation(&self, shape: &Box3) -> f64 {
        let inside = |area: ImageBox| area.intersection(&self.size.bounds()).area() / area.area();
        1.0 - self.camera.project_box(shape).map_or(0.0, inside)
    }

    /// Row by row, the pixels that may show any of `solids`.
    fn runs(&self, solids: &[Solid]) -> impl Iterator<Item = Range<usize>> + use<> {
        let (low, high) = bounds(solids);
        let around = Box3::new((low + high).cast() / 2.0, (high - low).cast(), 0.0);
        let (columns, rows) =
            self.size.window(&self.camera.project_box(&around).unwrap_or_default());
        let (width, rows) = (self.size.width, if columns.is_empty() { 0..0 } else { rows });
        rows.map(move |row| row * width + columns.start..row * width + columns.end)
    }

    fn cast(&self, solids: &[Solid], hits: &mut Hits) {
        let mut runs = Vec::new();
        for (index, solid) in solids.iter().enumerate() {
            runs.clear();
            runs.extend(self.runs(&solids[index..=index]));
            hits.cast(&self.directions, &runs, (index, solid), Porosity::Closed);
        }
    }

    /// Finds the solid that each pixel shows.
    pub fn look(&self, solids: &[Solid], hits: &mut Hits) {
        hits.reset(self.size.area(), HORIZON);
        self.cast(solids, hits);
    }

    /// The outline of each object among `solids`, with its owner's index. `hits` is scratch space.
    pub fn outlines(&self, solids: &[Solid], hits: &mut Hits) -> Vec<(usize, Outline)> {
        hits.reset(self.size.area(), HORIZON);
        let objects = solids.chunk_by(|a, b| a.owner == b.owner);
        (objects.filter_map(|body| Some((body[0].owner? as usize, self.outline(body, hits)?))))
            .collect()
    }

    /// Leaves `hits` as blank as it found them.
    fn outline(&self, body: &[Solid], hits: &mut Hits) -> Option<Outline> {
        self.cast(body, hits);
        let mut outline: Option<Outline> = None;
        for run in self.runs(body) {
            let mut covered = run.clone().filter(|&pixel| hits.solid[pixel] != NOTHING);
            if let Some(first) = covered.next() {
                let (pixels, last) =
                    covered.fold((1, first), |(count, _), pixel| (count + 1, pixel));
                let [left, right] = [first, last + 1]
                    .map(|pixel| (pixel - run.start + run.start % self.size.width) as f64);
                let top = (first / self.size.width) as f64;
                let image_box = ImageBox { left, top, right, bottom: top + 1.0 };
                let whole = outline.get_or_insert(Outline { image_box, pixels: 0 });
                whole.pixels += pixels;
                whole.image_box.left = left.min(whole.image_box.left);
                whole.image_box.right = right.max(whole.image_box.right);
                whole.image_box.bottom = image_box.bottom;
            }
            hits.solid[run.clone()].fill(NOTHING);
            hits.distance[run].fill(HORIZON);
        }
        outline
    }
}
