//! Which of many shapes lie near a place.

use rustc_hash::FxHashMap;

use crate::geometry::{Place, Segment};

/// A shape or a step that covers more cells than this is compared directly.
const MOST_CELLS: i64 = 256;

#[derive(Clone, Copy, Debug)]
struct Bounds {
    min: Place,
    max: Place,
}

impl Bounds {
    fn of(places: &[Place]) -> Self {
        places.iter().fold(Self { min: places[0], max: places[0] }, |Self { min, max }, place| {
            Self {
                min: [0, 1].map(|axis| min[axis].min(place[axis])),
                max: [0, 1].map(|axis| max[axis].max(place[axis])),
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

/// A grid whose cells are half as wide as the median shape.
#[derive(Clone, Debug, Default)]
pub(crate) struct Index {
    bounds: Vec<Bounds>,
    cells_a_metre: f64,
    cells: FxHashMap<(i32, i32), Vec<usize>>,
    large: Vec<usize>,
}

impl Index {
    /// Each shape has at least one corner.
    pub fn new(shapes: impl Iterator<Item = impl AsRef<[Place]>>) -> Self {
        let bounds: Vec<_> = shapes.map(|corners| Bounds::of(corners.as_ref())).collect();
        let mut sizes: Vec<_> = bounds.iter().map(Bounds::size).collect();
        sizes.sort_unstable_by(f64::total_cmp);
        let cells_a_metre = sizes.get(sizes.len() / 2).map_or(0.0, |size| 2.0 / size.max(1.0));
        let mut index = Self { cells_a_metre, ..Self::default() };
        for (shape, bounds) in bounds.iter().enumerate() {
            match index.cells_of(bounds) {
                Some(cells) => {
                    cells.for_each(|cell| index.cells.entry(cell).or_default().push(shape))
                }
                None => index.large.push(shape),
            }
        }
        Self { bounds, ..index }
    }

    fn cells_of(&self, bounds: &Bounds) -> Option<impl Iterator<Item = (i32, i32)> + use<>> {
        let cell = |place: Place| place.map(|value| (value * self.cells_a_metre) as i32);
        let ([left, low], [right, high]) = (cell(bounds.min), cell(bounds.max));
        let span = |from: i32, to: i32| i64::from(to) - i64::from(from) + 1;
        (span(left, right).saturating_mul(span(low, high)) <= MOST_CELLS)
            .then(|| (left..=right).flat_map(move |x| (low..=high).map(move |y| (x, y))))
    }

    /// Visits the shapes whose bounds touch those of `step`, some of them more than once.
    #[inline]
    pub fn near(&self, step: Segment, mut visit: impl FnMut(usize)) {
        if self.bounds.is_empty() {
            return;
        }
        let reach = Bounds::of(&[step.0, step.1]);
        let mut offer = |shape: usize| {
            if self.bounds[shape].touches(&reach) {
                visit(shape);
            }
        };
        let Some(cells) = self.cells_of(&reach) else {
            return (0..self.bounds.len()).for_each(offer);
        };
        cells.filter_map(|cell| self.cells.get(&cell)).flatten().for_each(|&shape| offer(shape));
        self.large.iter().for_each(|&shape| offer(shape));
    }
}
