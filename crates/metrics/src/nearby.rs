//! Finds the rectangles that may meet a given one, in about constant time whatever their number.

use std::ops::Range;

/// The x and y ranges of a rectangle.
pub(crate) type Extent = [Range<f64>; 2];

/// Up to this many rectangles, one strip is fastest.
const MIN_STRIP: usize = 64;

/// Items in order of where they start along one axis.
struct Sweep<T> {
    /// Each item's start, and the farthest end of any item up to it.
    items: Vec<(Range<f64>, T)>,
}

impl<T> Sweep<T> {
    fn new(items: impl Iterator<Item = (Range<f64>, T)>) -> Self {
        let mut items: Vec<_> = items.collect();
        items.sort_by(|a, b| a.0.start.total_cmp(&b.0.start));
        let mut farthest = f64::NEG_INFINITY;
        for (range, _) in &mut items {
            farthest = farthest.max(range.end);
            range.end = farthest;
        }
        Self { items }
    }

    fn near(&self, range: Range<f64>) -> impl Iterator<Item = &T> {
        let first = self.items.partition_point(|item| item.0.end < range.start);
        self.items[first..]
            .iter()
            .take_while(move |item| item.0.start <= range.end)
            .map(|item| &item.1)
    }
}

/// Strips along y, each swept along x.
pub(crate) struct Nearby<T> {
    strips: Sweep<Sweep<T>>,
}

impl<T: Copy> Nearby<T> {
    /// No range may hold a NaN.
    pub fn new(mut items: Vec<(Extent, T)>) -> Self {
        let strip_size = MIN_STRIP.max(2 * items.len().isqrt());
        if items.len() > strip_size {
            items.sort_by(|a, b| a.0[1].start.total_cmp(&b.0[1].start));
        }
        let strips = items.chunks(strip_size).map(|strip| {
            let none = f64::INFINITY..f64::NEG_INFINITY;
            let height = (strip.iter())
                .fold(none, |all, ([_, y], _)| all.start.min(y.start)..all.end.max(y.end));
            (height, Sweep::new(strip.iter().map(|([x, _], item)| (x.clone(), *item))))
        });
        Self { strips: Sweep::new(strips) }
    }

    /// Every item that meets the rectangle, and some that do not.
    pub fn near(&self, [x, y]: Extent) -> impl Iterator<Item = &T> {
        self.strips.near(y).flat_map(move |strip| strip.near(x.clone()))
    }
}
