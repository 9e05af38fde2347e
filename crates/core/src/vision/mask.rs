use std::ops::Range;

use crate::{Image, ImageBox, ImageSize};

/// A set of pixels. Only a window round them is stored, so a small object's mask is small.
#[derive(Clone, Debug, Default)]
pub struct Mask {
    left: usize,
    top: usize,
    inside: Image<bool>,
}

impl Mask {
    /// The pixels that are true in `inside`, whose first pixel is column `left` of row `top`.
    pub fn new(left: usize, top: usize, inside: Image<bool>) -> Self {
        Self { left, top, inside }
    }

    /// The pixels of an image of `size` that lie in `area` and that `keep(x, y)` accepts.
    pub fn from_fn(
        size: ImageSize,
        area: &ImageBox,
        mut keep: impl FnMut(usize, usize) -> bool,
    ) -> Self {
        let (columns, rows) = size.window(area);
        let window = ImageSize::new(columns.len(), rows.len());
        let inside = Image::from_fn(window, |x, y| keep(columns.start + x, rows.start + y));
        Self::new(columns.start, rows.start, inside)
    }

    /// The pixels of an image of `size` that lie in `area`.
    pub fn from_box(size: ImageSize, area: &ImageBox) -> Self {
        Self::from_fn(size, area, |_, _| true)
    }

    /// The columns and rows of the stored window, outside which the mask holds nothing.
    pub fn window(&self) -> (Range<usize>, Range<usize>) {
        (self.left..self.left + self.inside.width(), self.top..self.top + self.inside.height())
    }

    /// Whether it holds the pixel in column `x` of row `y`.
    #[inline]
    pub fn contains(&self, x: usize, y: usize) -> bool {
        self.inside.get(x.wrapping_sub(self.left), y.wrapping_sub(self.top)) == Some(&true)
    }

    /// Each pixel's column and row, row after row.
    pub fn pixels(&self) -> impl Iterator<Item = (usize, usize)> + Clone {
        (self.top..).zip(self.inside.rows()).flat_map(|(y, row)| {
            (self.left..).zip(row).filter(|(_, inside)| **inside).map(move |(x, _)| (x, y))
        })
    }

    /// The number of pixels.
    pub fn area(&self) -> usize {
        self.inside.pixels().iter().filter(|inside| **inside).count()
    }

    /// The box that [`from_box`](Self::from_box) would need to cover it, unless it is empty.
    pub fn bounds(&self) -> Option<ImageBox> {
        (self.pixels().map(|(x, y)| ImageBox::from_corner(x as f64, y as f64, 1.0, 1.0))).reduce(
            |all, pixel| ImageBox {
                left: all.left.min(pixel.left),
                top: all.top,
                right: all.right.max(pixel.right),
                bottom: pixel.bottom,
            },
        )
    }

    /// Intersection over union, from 0 to 1. An empty mask overlaps nothing.
    pub fn iou(&self, other: &Self) -> f64 {
        let overlap = |a: Range<usize>, b: Range<usize>| a.start.max(b.start)..a.end.min(b.end);
        let ((own_columns, own_rows), (columns, rows)) = (self.window(), other.window());
        let (columns, rows) = (overlap(own_columns, columns), overlap(own_rows, rows));
        let shared = rows
            .flat_map(|y| columns.clone().map(move |x| (x, y)))
            .filter(|&(x, y)| self.contains(x, y) && other.contains(x, y))
            .count();
        if shared == 0 { 0.0 } else { shared as f64 / (self.area() + other.area() - shared) as f64 }
    }
}

/// Masks are equal when they hold the same pixels, whatever their windows.
impl PartialEq for Mask {
    fn eq(&self, other: &Self) -> bool {
        self.pixels().eq(other.pixels())
    }
}

impl From<Image<bool>> for Mask {
    fn from(inside: Image<bool>) -> Self {
        Self::new(0, 0, inside)
    }
}
