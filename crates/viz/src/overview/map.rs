//! The top view: x to the right and y up.

use perception_core::nalgebra::Vector2;
use perception_core::{ImageBox, TrackId};

use super::canvas::{Canvas, Pixel, between};
use super::{DIM, TEXT_SIZE, shortened};
use crate::class_colour;
use crate::framing::Framing;
use crate::packed::PackedPoints;
use crate::palette::{BACKDROP, BACKGROUND, Colour, FOREGROUND_POINTS, ZONE};
use crate::site::{Kind, Mark};
use crate::timeline::KeptFrame;
use crate::trails::Trails;

/// The picture covers the whole recording, so a zone's last occupancy does not colour it.
fn mark_colour(mark: &Mark) -> Colour {
    if mark.kind == Kind::Zone { ZONE } else { mark.last.colour }
}

pub(super) struct Map {
    pub canvas: Canvas,
    pub pixels_a_metre: f64,
    size: Vector2<f64>,
    center: Vector2<f64>,
    /// The labels so far, which later ones keep clear of.
    labels: Vec<ImageBox>,
}

impl Map {
    /// Fits `framing` between two bands, each `band` pixels high.
    pub fn new(framing: &Framing, width: u32, height: u32, band: f32) -> Self {
        let (size, span) = (Vector2::new(width, height).cast::<f64>(), framing.max - framing.min);
        Self {
            canvas: Canvas::new(width, height),
            pixels_a_metre: (size.x / span.x).min((size.y - 2.0 * f64::from(band)) / span.y),
            size,
            center: (framing.min + span / 2.0).xy(),
            labels: Vec::new(),
        }
    }

    fn to_pixel(&self) -> impl Fn(Vector2<f64>) -> Pixel + Copy + use<> {
        let Self { pixels_a_metre, size, center, .. } = *self;
        move |place| {
            let offset = (place - center) * pixels_a_metre;
            (size / 2.0 + Vector2::new(offset.x, -offset.y)).cast()
        }
    }

    /// Draws lines at round values of the source's coordinates, and returns their spacing in metres.
    pub fn grid(&mut self, anchor: Vector2<f64>) -> f64 {
        let (at_most, pixel) = (self.size.x / 8.0 / self.pixels_a_metre, self.to_pixel());
        let power = 10_f64.powf(at_most.log10().floor());
        let cell =
            [5.0, 2.0].into_iter().find(|digit| digit * power <= at_most).unwrap_or(1.0) * power;
        let middle = (self.center + anchor).map(|value| (value / cell).round() * cell) - anchor;
        for index in -12..=12 {
            let at =
                pixel(middle.add_scalar(f64::from(index) * cell)).map(|value| value.floor() + 0.5);
            self.canvas.line([0.0, self.size.y as f32].map(|y| Pixel::new(at.x, y)), 1.0, DIM, 22);
            self.canvas.line([0.0, self.size.x as f32].map(|x| Pixel::new(x, at.y)), 1.0, DIM, 22);
        }
        cell
    }

    pub fn backdrop(&mut self, points: &PackedPoints, framing: &Framing) {
        let (pixel, [low, high]) = (self.to_pixel(), BACKDROP);
        for position in points.positions() {
            let rise = ((position.z - framing.min.z) / (framing.max.z - framing.min.z)).max(0.0);
            let shade = std::array::from_fn(|i| between(low[i], high[i], rise.sqrt() as f32));
            self.canvas.dot(pixel(position.xy()), 2, shade);
        }
    }

    /// Draws an area, or a line with an arrow to its left.
    pub fn mark(&mut self, mark: &Mark, anchor: Vector2<f64>) {
        let outline: Vec<Pixel> = mark.outline(anchor).map(self.to_pixel()).collect();
        let colour = mark_colour(mark);
        self.canvas.fill(outline.iter().copied(), colour, 28);
        self.canvas.line(outline.iter().chain(outline.first()).copied(), 2.0, colour, 230);
        if let (Kind::Line, &[from, to]) = (mark.kind, &outline[..]) {
            let (middle, along) = ((from + to) / 2.0, (to - from).normalize() * 7.0);
            let tip = middle + 5.0 * Pixel::new(along.y, -along.x);
            let base = middle.lerp(&tip, 0.7);
            self.canvas.line([middle, tip, base + along, tip, base - along], 2.0, colour, 230);
        }
    }

    /// Writes a mark's totals at its highest corner.
    pub fn mark_label(&mut self, mark: &Mark, anchor: Vector2<f64>) {
        let text = match mark.kind {
            Kind::Zone => format!("{}: {} entered", mark.name, mark.entered),
            _ => mark.last.label.clone(),
        };
        if let Some(top) = mark.outline(anchor).max_by(|a, b| a.y.total_cmp(&b.y)) {
            self.label(&shortened(&text, 60), self.to_pixel()(top), 2.0, mark_colour(mark));
        }
    }

    pub fn trails(&mut self, trails: &Trails) {
        let pixel = self.to_pixel();
        let (width, alpha) = if trails.by_id.len() > 100 { (1.2, 110) } else { (2.5, 190) };
        for trail in trails.by_id.values() {
            let colour = class_colour(&trail.class);
            self.canvas.line(trail.path().map(pixel), width, colour, alpha);
            self.canvas.disc(pixel(trail.end), 2.8 * width, colour);
        }
    }

    /// Draws one frame's moving points and boxes, with their ids.
    pub fn frame(&mut self, frame: &KeptFrame) {
        let pixel = self.to_pixel();
        for position in frame.foreground.positions() {
            self.canvas.dot(pixel(position.xy()), 2, FOREGROUND_POINTS);
        }
        for track in &frame.tracks {
            let (outline, colour) =
                (track.shape.footprint().map(pixel), class_colour(&track.class));
            self.canvas.fill(outline, colour, 70);
            self.canvas.line(outline.into_iter().chain([outline[0]]), 2.0, colour, 255);
        }
        for track in &frame.tracks {
            let center = pixel(track.shape.center.xy());
            let reach = track.shape.footprint().map(|corner| (pixel(corner).y - center.y).abs());
            self.id(
                track.id,
                center,
                reach.into_iter().fold(0.0, f32::max),
                class_colour(&track.class),
            );
        }
    }

    /// Writes an id above or below something that reaches `reach` pixels from `center`, if there is room.
    pub fn id(&mut self, id: TrackId, center: Pixel, reach: f32, colour: Colour) {
        self.label(&id.to_string(), center, reach, colour);
    }

    pub fn trail_id(&mut self, id: TrackId, end: Vector2<f64>, colour: Colour) {
        self.id(id, self.to_pixel()(end), 4.0, colour);
    }

    pub fn sensor(&mut self, place: Vector2<f64>) {
        let center = self.to_pixel()(place);
        self.canvas.disc(center, 14.0, FOREGROUND_POINTS);
        self.canvas.disc(center, 8.0, BACKGROUND);
        self.label("sensor", center, 8.0, DIM);
    }

    fn label(&mut self, text: &str, center: Pixel, reach: f32, colour: Colour) {
        let size = Pixel::new(self.canvas.text_width(text, TEXT_SIZE) + 6.0, TEXT_SIZE);
        let area = |corner: Pixel| {
            ImageBox::from_corner(corner.x.into(), corner.y.into(), size.x.into(), size.y.into())
        };
        let is_free =
            |corner: &Pixel| self.labels.iter().all(|other| other.iou(&area(*corner)) == 0.0);
        let corners =
            [-reach - size.y - 3.0, reach + 3.0].map(|y| center + Pixel::new(-size.x / 2.0, y));
        let is_in_view = (0..2).all(|axis| (0.0..self.size[axis]).contains(&center[axis].into()));
        if let Some(corner) =
            corners.into_iter().find(|corner| is_in_view && reach < 3e4 && is_free(corner))
        {
            self.labels.push(area(corner));
            self.canvas.rectangle(corner, size, BACKGROUND, 200);
            self.canvas.text(text, corner + Pixel::new(3.0, 0.8 * TEXT_SIZE), TEXT_SIZE, colour);
        }
    }
}
