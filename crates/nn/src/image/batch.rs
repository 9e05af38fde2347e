use fast_image_resize::images::{TypedImage, TypedImageRef};
use fast_image_resize::pixels::U8x3;
use fast_image_resize::{FilterType, ResizeAlg, ResizeOptions, Resizer};
use fearless_simd::{Level, dispatch};
use perception_core::{ImageBox, ImageSize, ImageView, RgbImage};

/// How a network wants its pixels: plane `i` holds `(byte - mean[i]) / deviation[i]`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Colours {
    /// Whether the planes are blue, green, red instead of red, green, blue.
    pub blue_first: bool,
    /// Taken off each plane, on the scale of 0 to 255.
    pub mean: [f32; 3],
    /// What each plane is then divided by.
    pub deviation: [f32; 3],
    /// The value that the network gets where there is no image.
    pub padding: f32,
}

impl Colours {
    /// Red, green and blue from 0 to 255.
    pub const BYTES: Self =
        Self { blue_first: false, mean: [0.0; 3], deviation: [1.0; 3], padding: 0.0 };

    /// Red, green and blue, standardised as on ImageNet.
    pub const IMAGENET: Self =
        Self { mean: [123.675, 116.28, 103.53], deviation: [58.395, 57.12, 57.375], ..Self::BYTES };
}

/// A network's input, `[images, 3, height, width]`, cut and resized from images. It keeps its memory.
#[derive(Debug)]
pub struct Batch {
    colours: Colours,
    size: ImageSize,
    values: Vec<f32>,
    len: usize,
    resizer: Resizer,
    resized: RgbImage,
}

impl Batch {
    /// An empty batch of images of `size`.
    pub fn new(size: ImageSize, colours: Colours) -> Self {
        let (resizer, resized) = (Resizer::new(), RgbImage::default());
        Self { colours, size, values: Vec::new(), len: 0, resizer, resized }
    }

    /// The size of each image.
    pub fn size(&self) -> ImageSize {
        self.size
    }

    /// `[images, 3, height, width]`.
    pub fn shape(&self) -> [usize; 4] {
        [self.len, 3, self.size.height, self.size.width]
    }

    /// The tensor's values.
    pub fn values(&self) -> &[f32] {
        &self.values[..self.len * 3 * self.size.area()]
    }

    /// Empties the batch, to be filled with images of `size`.
    pub fn restart(&mut self, size: ImageSize) {
        (self.size, self.len) = (size, 0);
    }

    /// Adds the part of `area` that lies in `image`, resized to `content` in the top left corner;
    /// the rest is padding, as is everything if that part is empty. The filter is the bilinear one
    /// of Pillow and torchvision, which averages when it shrinks.
    pub fn push(&mut self, image: ImageView<[u8; 3]>, area: &ImageBox, content: ImageSize) {
        let ImageSize { width, height } = self.size;
        let content = ImageSize::new(content.width.min(width), content.height.min(height));
        self.resized.reset(content, [0; 3]);
        if self.resize(image, area).is_none() {
            self.resized.reset(ImageSize::default(), [0; 3]);
        }
        let span = self.len * 3 * self.size.area()..(self.len + 1) * 3 * self.size.area();
        self.values.resize(self.values.len().max(span.end), 0.0);
        self.len += 1;
        let (planes, resized) = (&mut self.values[span], &self.resized);
        if resized.size() != self.size {
            planes.fill(self.colours.padding);
        }
        dispatch!(Level::new(), _ => spread(resized, &self.colours, width, planes));
    }

    fn resize(&mut self, image: ImageView<[u8; 3]>, area: &ImageBox) -> Option<()> {
        let sides = |size: ImageSize| (size.width as u32, size.height as u32);
        let seen = area.intersection(&image.size().bounds());
        if !area.is_finite() || seen.area() == 0.0 {
            return None;
        }
        let (width, height) = sides(image.size());
        let source =
            TypedImageRef::<U8x3>::from_buffer(width, height, image.pixels().as_flattened());
        let (width, height) = sides(self.resized.size());
        let bytes = self.resized.pixels_mut().as_flattened_mut();
        let mut target = TypedImage::<U8x3>::from_buffer(width, height, bytes).ok()?;
        // On a binary grid, the corner plus the size cannot round to beyond the image's edge.
        let [left, top, right, bottom] = [seen.left, seen.top, seen.right, seen.bottom]
            .map(|edge| (edge * 1024.0).floor() / 1024.0);
        let options = ResizeOptions::new()
            .resize_alg(ResizeAlg::Convolution(FilterType::Bilinear))
            .crop(left, top, right - left, bottom - top);
        self.resizer.resize_typed(&source.ok()?, &mut target, &options).ok()
    }
}

/// Writes `image` into the top left corner of three planes that are `width` wide.
#[inline(always)]
fn spread(image: &RgbImage, colours: &Colours, width: usize, planes: &mut [f32]) {
    let (first, rest) = planes.split_at_mut(planes.len() / 3);
    let (green, last) = rest.split_at_mut(first.len());
    let (mut mean, mut gain) = (colours.mean, colours.deviation.map(f32::recip));
    let (red, blue) = if colours.blue_first {
        mean.reverse();
        gain.reverse();
        (last, first)
    } else {
        (first, last)
    };
    for (y, row) in image.rows().enumerate() {
        let span = y * width..y * width + row.len();
        let targets =
            red[span.clone()].iter_mut().zip(&mut green[span.clone()]).zip(&mut blue[span]);
        for (pixel, ((red, green), blue)) in row.iter().zip(targets) {
            *red = (f32::from(pixel[0]) - mean[0]) * gain[0];
            *green = (f32::from(pixel[1]) - mean[1]) * gain[1];
            *blue = (f32::from(pixel[2]) - mean[2]) * gain[2];
        }
    }
}
