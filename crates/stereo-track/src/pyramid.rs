use fearless_simd::{Level, dispatch};
use perception_core::{Image, ImageSize, ImageView};

/// Each layer's edge is repeated this far outwards, so that a window round any pixel can be read.
pub(crate) const PADDING: usize = 16;
/// No layer but the first has a side shorter than this.
const MIN_SIDE: usize = 16;

/// An image at halving sizes, for [`OpticalFlow`](crate::OpticalFlow). Build one for each frame,
/// and keep it to serve as the next frame's predecessor.
#[derive(Clone, Debug, Default)]
pub struct Pyramid {
    layers: Vec<Layer>,
    smoothed: Vec<f32>,
}

/// Pixel `(x, y)` of a layer is pixel `(2x, 2y)` of the one before.
#[derive(Clone, Debug, Default)]
pub(crate) struct Layer {
    pub size: ImageSize,
    pub padded: Image<f32>,
}

impl Pyramid {
    /// The pyramid of `image`.
    pub fn new(image: ImageView<u8>) -> Self {
        let mut pyramid = Self::default();
        pyramid.rebuild(image);
        pyramid
    }

    /// Becomes the pyramid of `image`, in the buffers that it has.
    pub fn rebuild(&mut self, image: ImageView<u8>) {
        dispatch!(Level::new(), _simd => self.fill(image));
    }

    /// The size of the image.
    pub fn size(&self) -> ImageSize {
        self.layers.first().map_or_else(ImageSize::default, |layer| layer.size)
    }

    pub(crate) fn layers(&self) -> &[Layer] {
        &self.layers
    }

    #[inline(always)]
    fn fill(&mut self, image: ImageView<u8>) {
        let halved = |size: &ImageSize| {
            let half = ImageSize::new(size.width.div_ceil(2), size.height.div_ceil(2));
            (half.width.min(half.height) >= MIN_SIDE).then_some(half)
        };
        let sizes =
            std::iter::successors(Some(image.size()).filter(|size| size.area() > 0), halved);
        self.layers.resize_with(sizes.clone().count(), Layer::default);
        for (index, size) in sizes.enumerate() {
            let (finer, rest) = self.layers.split_at_mut(index);
            let layer = &mut rest[0];
            if layer.size != size {
                layer.size = size;
                layer.padded.reset(
                    ImageSize::new(size.width + 2 * PADDING, size.height + 2 * PADDING),
                    0.0,
                );
            }
            for y in 0..size.height {
                let row = &mut layer.padded.row_mut(y + PADDING)[PADDING..][..size.width];
                match finer.last() {
                    Some(finer) => halve_row(finer, y, &mut self.smoothed, row),
                    None => {
                        row.iter_mut().zip(image.row(y)).for_each(|(to, &from)| *to = from.into())
                    }
                }
            }
            layer.repeat_edges();
        }
    }
}

impl Layer {
    #[inline(always)]
    fn repeat_edges(&mut self) {
        let (ImageSize { width, height }, stride) = (self.size, self.padded.width());
        for row in self.padded.rows_mut().skip(PADDING).take(height) {
            let (first, last) = (row[PADDING], row[PADDING + width - 1]);
            row[..PADDING].fill(first);
            row[PADDING + width..].fill(last);
        }
        for y in (0..PADDING).chain(PADDING + height..2 * PADDING + height) {
            let source = y.clamp(PADDING, PADDING + height - 1) * stride;
            self.padded.pixels_mut().copy_within(source..source + stride, y * stride);
        }
    }
}

/// Row `y` of the next layer, through the binomial filter 1 4 6 4 1 both ways.
#[inline(always)]
fn halve_row(finer: &Layer, y: usize, smoothed: &mut Vec<f32>, row: &mut [f32]) {
    let filter = |a: f32, b: f32, c: f32, d: f32, e: f32| (a + e + 4.0 * (b + d) + 6.0 * c) / 16.0;
    let length = 2 * row.len() + 4;
    let [a, b, c, d, e] = [0, 1, 2, 3, 4]
        .map(|i| &finer.padded.row(2 * y + PADDING - 2 + i)[PADDING - 2..][..length]);
    smoothed.resize(length, 0.0);
    for (x, value) in smoothed[..length].iter_mut().enumerate() {
        *value = filter(a[x], b[x], c[x], d[x], e[x]);
    }
    let pairs = smoothed.as_chunks::<2>().0;
    for ((value, left), (middle, right)) in
        row.iter_mut().zip(pairs).zip(pairs[1..].iter().zip(&pairs[2..]))
    {
        *value = filter(left[0], left[1], middle[0], middle[1], right[0]);
    }
}
