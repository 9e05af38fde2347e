use std::fmt;
use std::ops::{Deref, Index, IndexMut, Range};

use serde::{Deserialize, Serialize};

use crate::ImageBox;

/// The most pixels that one image may hold: 8192 x 8192.
pub const MAX_PIXELS: usize = 1 << 26;

/// An image's width and height, in pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ImageSize {
    /// The number of columns.
    pub width: usize,
    /// The number of rows.
    pub height: usize,
}

impl ImageSize {
    /// `width` columns by `height` rows.
    pub const fn new(width: usize, height: usize) -> Self {
        Self { width, height }
    }

    /// The number of pixels, saturating.
    pub const fn area(self) -> usize {
        self.width.saturating_mul(self.height)
    }

    /// The box that covers every pixel.
    pub fn bounds(self) -> ImageBox {
        ImageBox::from_corner(0.0, 0.0, self.width as f64, self.height as f64)
    }

    /// The columns and the rows whose centres lie in `area`, its right and bottom edges left out.
    pub fn window(self, area: &ImageBox) -> (Range<usize>, Range<usize>) {
        let span = |from: f64, to: f64, length: usize| {
            let end = (to.ceil() as usize).min(length);
            (from.ceil() as usize).min(end)..end
        };
        (span(area.left, area.right, self.width), span(area.top, area.bottom, self.height))
    }
}

impl fmt::Display for ImageSize {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}

/// A buffer whose length is not width times height.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a {size} image has {} pixels, but {given} were given", size.area())]
pub struct PixelCountError {
    /// The size claimed.
    pub size: ImageSize,
    /// The buffer's length.
    pub given: usize,
}

/// Pixels in rows from the top, without padding. Whole coordinates are the centres of pixels.
///
/// `image[(x, y)]` panics outside the image, as a slice does; [`get`](Self::get) does not.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Image<T, Pixels: Deref<Target = [T]> = Vec<T>> {
    size: ImageSize,
    pixels: Pixels,
}

/// An image that borrows its pixels: from an [`Image`], or from any slice through [`Image::new`].
pub type ImageView<'a, T> = Image<T, &'a [T]>;

/// Brightness from 0 to 255.
pub type GrayImage = Image<u8>;

/// Red, green and blue from 0 to 255.
pub type RgbImage = Image<[u8; 3]>;

/// For each pixel of the left image, how many columns further left the right image shows it.
/// NaN where that is not known.
pub type DisparityMap = Image<f32>;

/// For each pixel, how far right and down it moves. NaN where that is not known.
pub type FlowField = Image<[f32; 2]>;

impl<T, Pixels: Deref<Target = [T]>> Image<T, Pixels> {
    /// Wraps a `Vec` or a slice of `size.area()` pixels.
    pub fn new(size: ImageSize, pixels: Pixels) -> Result<Self, PixelCountError> {
        if pixels.len() != size.area() {
            return Err(PixelCountError { size, given: pixels.len() });
        }
        Ok(Self { size, pixels })
    }

    /// The width and height.
    pub fn size(&self) -> ImageSize {
        self.size
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.size.width
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.size.height
    }

    /// Every pixel, row after row.
    pub fn pixels(&self) -> &[T] {
        &self.pixels
    }

    /// Row `y`, which must exist.
    #[inline]
    pub fn row(&self, y: usize) -> &[T] {
        &self.pixels[y * self.size.width..][..self.size.width]
    }

    /// The rows, from the top.
    pub fn rows(&self) -> std::slice::ChunksExact<'_, T> {
        self.pixels.chunks_exact(self.size.width.max(1))
    }

    /// The pixel in column `x` of row `y`, if there is one.
    #[inline]
    pub fn get(&self, x: usize, y: usize) -> Option<&T> {
        (x < self.size.width && y < self.size.height).then(|| &self[(x, y)])
    }

    /// Borrows the image.
    pub fn view(&self) -> ImageView<'_, T> {
        Image { size: self.size, pixels: &self.pixels }
    }

    /// The image made by passing each pixel through `convert`.
    pub fn map<U>(&self, convert: impl FnMut(&T) -> U) -> Image<U> {
        Image { size: self.size, pixels: self.pixels.iter().map(convert).collect() }
    }
}

impl<T> Image<T> {
    /// The image whose pixel in column `x` of row `y` is `pixel(x, y)`.
    pub fn from_fn(size: ImageSize, mut pixel: impl FnMut(usize, usize) -> T) -> Self {
        let mut pixels = Vec::with_capacity(size.area());
        for y in 0..size.height {
            pixels.extend((0..size.width).map(|x| pixel(x, y)));
        }
        Self { size, pixels }
    }

    /// Every pixel, row after row.
    pub fn pixels_mut(&mut self) -> &mut [T] {
        &mut self.pixels
    }

    /// Row `y`, which must exist.
    #[inline]
    pub fn row_mut(&mut self, y: usize) -> &mut [T] {
        &mut self.pixels[y * self.size.width..][..self.size.width]
    }

    /// The rows, from the top.
    pub fn rows_mut(&mut self) -> std::slice::ChunksExactMut<'_, T> {
        self.pixels.chunks_exact_mut(self.size.width.max(1))
    }
}

impl<T: Clone> Image<T> {
    /// The image with `value` everywhere.
    pub fn filled(size: ImageSize, value: T) -> Self {
        Self { size, pixels: vec![value; size.area()] }
    }

    /// Becomes [`filled`](Self::filled)`(size, value)` in the buffer that it has.
    pub fn reset(&mut self, size: ImageSize, value: T) {
        self.size = size;
        self.pixels.clear();
        self.pixels.resize(size.area(), value);
    }
}

impl<Pixels: Deref<Target = [[u8; 3]]>> Image<[u8; 3], Pixels> {
    /// The luma of ITU-R BT.601.
    pub fn to_gray(&self) -> GrayImage {
        self.map(|rgb| {
            let [red, green, blue] = rgb.map(u16::from);
            ((77 * red + 150 * green + 29 * blue + 128) >> 8) as u8
        })
    }
}

impl<Pixels: Deref<Target = [u8]>> Image<u8, Pixels> {
    /// The same greys in three channels.
    pub fn to_rgb(&self) -> RgbImage {
        self.map(|&gray| [gray; 3])
    }
}

impl<Pixels: Deref<Target = [f32]>> Image<f32, Pixels> {
    /// The value in column `x` of row `y`, if it is in the image and finite.
    #[inline]
    pub fn known(&self, x: usize, y: usize) -> Option<f32> {
        self.get(x, y).copied().filter(|value| value.is_finite())
    }

    /// The share of the pixels that are [`known`](Self::known).
    pub fn density(&self) -> f64 {
        let known = self.pixels.iter().filter(|value| value.is_finite()).count();
        known as f64 / self.pixels.len().max(1) as f64
    }
}

impl<T> Default for Image<T> {
    fn default() -> Self {
        Self { size: ImageSize::default(), pixels: Vec::new() }
    }
}

impl<T, Pixels: Deref<Target = [T]>> Index<(usize, usize)> for Image<T, Pixels> {
    type Output = T;

    #[inline]
    fn index(&self, (x, y): (usize, usize)) -> &T {
        &self.row(y)[x]
    }
}

impl<T> IndexMut<(usize, usize)> for Image<T> {
    #[inline]
    fn index_mut(&mut self, (x, y): (usize, usize)) -> &mut T {
        &mut self.row_mut(y)[x]
    }
}

impl<T, Pixels: Deref<Target = [T]>> fmt::Debug for Image<T, Pixels> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Image({})", self.size)
    }
}
