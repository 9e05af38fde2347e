//! Smooth lines and text on a picture, in pixels.

use ab_glyph::{Font, FontRef, ScaleFont};
use perception_core::nalgebra::Vector2;
use perception_core::{ImageSize, RgbImage};
use tiny_skia::{
    Color, FillRule, LineCap, LineJoin, Paint, Path, PathBuilder, Pixmap, Stroke, Transform,
};

use crate::palette::{BACKGROUND, Colour};

pub(super) type Pixel = Vector2<f32>;

pub(super) struct Canvas {
    pixmap: Pixmap,
    font: FontRef<'static>,
}

impl Canvas {
    pub fn new(width: u32, height: u32) -> Self {
        let mut pixmap = Pixmap::new(width, height).expect("the size is not zero");
        pixmap.fill(Color::from_rgba8(BACKGROUND[0], BACKGROUND[1], BACKGROUND[2], 255));
        let font = FontRef::try_from_slice(epaint_default_fonts::HACK_REGULAR);
        Self { pixmap, font: font.expect("the font is valid") }
    }

    /// Changes the pixel at `at`, if there is one, channel by channel: `mix(old, new)`.
    fn mix(pixmap: &mut Pixmap, at: Pixel, colour: Colour, mix: impl Fn(u8, u8) -> u8) {
        let (width, height) = (pixmap.width() as f32, pixmap.height() as f32);
        if (0.0..width).contains(&at.x) && (0.0..height).contains(&at.y) {
            let start = 4 * (at.y as usize * width as usize + at.x as usize);
            let channels = pixmap.data_mut()[start..].iter_mut();
            channels.zip(colour).for_each(|(old, new)| *old = mix(*old, new));
        }
    }

    /// A square of `size` pixels a side that only brightens what is under it.
    pub fn dot(&mut self, at: Pixel, size: u8, colour: Colour) {
        for index in 0..size * size {
            let corner = Pixel::new((index % size).into(), (index / size).into());
            Self::mix(&mut self.pixmap, at + corner, colour, u8::max);
        }
    }

    pub fn line(
        &mut self,
        points: impl IntoIterator<Item = Pixel>,
        width: f32,
        colour: Colour,
        alpha: u8,
    ) {
        let (line_cap, line_join) = (LineCap::Round, LineJoin::Round);
        let stroke = Stroke { width, line_cap, line_join, ..Stroke::default() };
        if let Some(path) = path(points) {
            self.pixmap.stroke_path(
                &path,
                &paint(colour, alpha),
                &stroke,
                Transform::identity(),
                None,
            );
        }
    }

    pub fn fill(&mut self, outline: impl IntoIterator<Item = Pixel>, colour: Colour, alpha: u8) {
        if let Some(path) = path(outline) {
            let paint = paint(colour, alpha);
            self.pixmap.fill_path(&path, &paint, FillRule::Winding, Transform::identity(), None);
        }
    }

    pub fn rectangle(&mut self, corner: Pixel, size: Pixel, colour: Colour, alpha: u8) {
        let outline = [[0.0, 0.0], [size.x, 0.0], [size.x, size.y], [0.0, size.y]];
        self.fill(outline.map(|offset| corner + Pixel::from(offset)), colour, alpha);
    }

    pub fn disc(&mut self, center: Pixel, diameter: f32, colour: Colour) {
        self.line([center, center + Pixel::new(0.01, 0.0)], diameter, colour, 255);
    }

    pub fn text_width(&self, text: &str, size: f32) -> f32 {
        let font = self.font.as_scaled(size);
        text.chars().map(|letter| font.h_advance(font.glyph_id(letter))).sum()
    }

    /// Writes from the left end of a baseline, and returns the x at which the text ends.
    pub fn text(&mut self, text: &str, mut at: Pixel, size: f32, colour: Colour) -> f32 {
        let font = self.font.as_scaled(size);
        for letter in text.chars() {
            let glyph = font.glyph_id(letter).with_scale_and_position(size, (at.x, at.y.round()));
            at.x += font.h_advance(glyph.id);
            let Some(outline) = font.outline_glyph(glyph) else { continue };
            let corner = outline.px_bounds().min;
            outline.draw(|x, y, cover| {
                let pixel = Pixel::new(corner.x + x as f32, corner.y + y as f32);
                Self::mix(&mut self.pixmap, pixel, colour, |old, new| between(old, new, cover));
            });
        }
        at.x
    }

    pub fn into_image(self) -> RgbImage {
        let (width, height) = (self.pixmap.width() as usize, self.pixmap.height() as usize);
        let pixels = self.pixmap.pixels();
        RgbImage::from_fn(ImageSize { width, height }, |x, y| {
            let pixel = pixels[y * width + x];
            [pixel.red(), pixel.green(), pixel.blue()]
        })
    }
}

/// The level that lies `share` of the way from `from` to `to`.
pub(super) fn between(from: u8, to: u8, share: f32) -> u8 {
    (f32::from(from) + (f32::from(to) - f32::from(from)) * share.clamp(0.0, 1.0)) as u8
}

fn paint([red, green, blue]: Colour, alpha: u8) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, alpha);
    paint
}

/// Points absurdly far off the picture are left out, since the rasteriser works in fixed point.
fn path(points: impl IntoIterator<Item = Pixel>) -> Option<Path> {
    let mut points = points.into_iter().filter(|point| point.x.abs() < 3e4 && point.y.abs() < 3e4);
    let (mut builder, first) = (PathBuilder::new(), points.next()?);
    builder.move_to(first.x, first.y);
    points.for_each(|point| builder.line_to(point.x, point.y));
    builder.finish()
}
