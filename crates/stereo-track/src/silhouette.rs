use perception_core::{ImageBox, ImageSize, Mask};
use serde::{Deserialize, Serialize};

const COLUMNS: usize = u16::BITS as usize;
const ROWS: usize = 32;

/// A mask kept as 16x32 cells of its box, so that it moves and grows with the box and costs a track 64 bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Silhouette([u16; ROWS]);

impl Silhouette {
    /// The whole box.
    pub const FULL: Self = Self([u16::MAX; ROWS]);

    /// The cells of `area` whose middle pixel `holds(x, y)` accepts; `None` if there are none.
    pub fn from_fn(area: &ImageBox, mut holds: impl FnMut(usize, usize) -> bool) -> Option<Self> {
        let mut rows = [0; ROWS];
        for (column, row) in cells() {
            let [x, y] = middle(area, column, row);
            rows[row] |= u16::from(x >= 0.0 && y >= 0.0 && holds(x as usize, y as usize)) << column;
        }
        (rows != [0; ROWS]).then_some(Self(rows))
    }

    /// What `mask` covers of `area`, if anything.
    pub fn of(mask: &Mask, area: &ImageBox) -> Option<Self> {
        Self::from_fn(area, |x, y| mask.contains(x, y))
    }

    /// Its pixels in an image of `size`, when its box is `area`.
    pub fn to_mask(&self, area: &ImageBox, size: ImageSize) -> Mask {
        Mask::from_fn(size, area, |x, y| self.covers(area, [x as f64, y as f64]))
    }

    /// Intersection over union of this silhouette in `area` and `other` in `other_area`.
    pub fn iou(&self, area: &ImageBox, other: &Self, other_area: &ImageBox) -> f64 {
        let shared = self.share_inside(area, other, other_area) * self.area(area);
        let ratio = shared / (self.area(area) + other.area(other_area) - shared);
        if ratio.is_finite() { ratio.clamp(0.0, 1.0) } else { 0.0 }
    }

    /// The share of this silhouette in `area` that `other` in `other_area` covers.
    pub fn share_inside(&self, area: &ImageBox, other: &Self, other_area: &ImageBox) -> f64 {
        if area.intersection(other_area).area() == 0.0 {
            return 0.0;
        }
        let own = cells().filter(|&(column, row)| self.holds(column, row));
        let shared =
            own.filter(|&(column, row)| other.covers(other_area, middle(area, column, row)));
        shared.count() as f64 / self.count().max(1.0)
    }

    fn covers(&self, area: &ImageBox, [x, y]: [f64; 2]) -> bool {
        let (across, down) = ((x - area.left) / area.width(), (y - area.top) / area.height());
        (0.0..1.0).contains(&across)
            && (0.0..1.0).contains(&down)
            && self.holds((across * COLUMNS as f64) as usize, (down * ROWS as f64) as usize)
    }

    fn holds(&self, column: usize, row: usize) -> bool {
        self.0[row] >> column & 1 == 1
    }

    fn count(&self) -> f64 {
        self.0.iter().map(|row| row.count_ones()).sum::<u32>().into()
    }

    fn area(&self, area: &ImageBox) -> f64 {
        area.area() * self.count() / (COLUMNS * ROWS) as f64
    }
}

fn cells() -> impl Iterator<Item = (usize, usize)> {
    (0..ROWS).flat_map(|row| (0..COLUMNS).map(move |column| (column, row)))
}

fn middle(area: &ImageBox, column: usize, row: usize) -> [f64; 2] {
    [
        area.left + area.width() * (column as f64 + 0.5) / COLUMNS as f64,
        area.top + area.height() * (row as f64 + 0.5) / ROWS as f64,
    ]
}
