//! A tile's way into a network's input, and a box's way back out.

use perception_core::{ImageBox, ImageSize, ImageView};
use perception_nn::image::Batch;

/// The size that detectors with a ResNet are trained at: 800 on the short side, at most 1333 on the long.
pub(crate) const COCO_SCALE: ImageSize = ImageSize::new(1333, 800);

/// A tile scaled to fill as much of a network's input as it can.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Fit {
    tile: ImageBox,
    pub input: ImageSize,
    /// The part of the input that the tile fills, from its top left corner.
    content: ImageSize,
}

impl Fit {
    pub fn within(tile: &ImageBox, input: ImageSize) -> Self {
        let scale = (input.width as f64 / tile.width()).min(input.height as f64 / tile.height());
        let side = |length: f64| ((length * scale).round() as usize).max(1);
        let content = ImageSize::new(side(tile.width()), side(tile.height()));
        Self { tile: *tile, input, content }
    }

    /// At [`COCO_SCALE`], upright or not, in an input padded to sides that `stride` divides.
    pub fn to_coco_scale(tile: &ImageBox, stride: usize) -> Self {
        let upright = ImageSize::new(COCO_SCALE.height, COCO_SCALE.width);
        let fit =
            Self::within(tile, if tile.width() >= tile.height() { COCO_SCALE } else { upright });
        let padded = |side: usize| side.next_multiple_of(stride);
        Self { input: ImageSize::new(padded(fit.content.width), padded(fit.content.height)), ..fit }
    }

    /// Makes the tile of `image` the only picture in `batch`.
    pub fn fill(&self, batch: &mut Batch, image: ImageView<[u8; 3]>) {
        batch.restart(self.input);
        batch.push(image, &self.tile, self.content);
    }

    /// Where a box of the input lies in the image.
    pub fn in_image(&self, area: ImageBox) -> ImageBox {
        let across = self.tile.width() / self.content.width as f64;
        let down = self.tile.height() / self.content.height as f64;
        let (left, top) = (self.tile.left + area.left * across, self.tile.top + area.top * down);
        ImageBox::from_corner(left, top, area.width() * across, area.height() * down)
    }
}
