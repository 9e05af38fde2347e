//! `overview.png`: the whole recording in one top view.

mod canvas;
mod map;

use std::collections::BTreeMap;

use perception_core::RgbImage;

use self::canvas::{Canvas, Pixel};
use self::map::Map;
use crate::framing::Framing;
use crate::palette::{Colour, FOREGROUND_POINTS};
use crate::{Replay, class_colour};

const WIDTH: u32 = 1600;
/// The height of the title's band and of the legend's.
const BAND: f32 = 52.0;
const MARGIN: f32 = 22.0;
const TEXT_SIZE: f32 = 19.0;
const PANEL: Colour = [21, 27, 36];
const DIM: Colour = [147, 161, 179];
/// With more trails than this, their ids would hide them.
const MAX_NAMED_TRAILS: usize = 100;

impl Replay {
    /// A top view, 1600 pixels wide: the scene, every track's trail with a dot at its end, the boxes
    /// and moving points of the busiest frame, ids, zones and lines with their totals, a scale and a legend.
    pub fn overview(&self) -> RgbImage {
        let backdrop = self.backdrop.merged();
        let framing = Framing::new(self, &backdrop);
        let span = framing.max - framing.min;
        let height = (WIDTH as f32 * (span.y / span.x) as f32 + 2.0 * BAND).clamp(640.0, 1100.0);
        let mut map = Map::new(&framing, WIDTH, height as u32, BAND);
        let anchor = self.anchor.unwrap_or_default().xy();
        let cell = map.grid(anchor);
        map.backdrop(&backdrop, &framing);
        self.site.marks.iter().for_each(|mark| map.mark(mark, anchor));
        map.trails(&self.trails);
        for mark in self.site.marks.iter().take(MAX_NAMED_TRAILS) {
            map.mark_label(mark, anchor);
        }
        let busiest = self.timeline.frames.items.iter().max_by_key(|frame| frame.tracks.len());
        if let Some(frame) = busiest {
            map.frame(frame);
        }
        if self.trails.by_id.len() <= MAX_NAMED_TRAILS {
            let has_box =
                |id| busiest.is_some_and(|it| it.tracks.iter().any(|track| track.id == id));
            for (&id, trail) in self.trails.by_id.iter().filter(|(id, _)| !has_box(**id)) {
                map.trail_id(id, trail.end, class_colour(&trail.class));
            }
        }
        if let Some(sensor) = self.sensor {
            map.sensor(sensor.xy());
        }

        let (bar, mut canvas) = ((cell * map.pixels_a_metre) as f32, map.canvas);
        self.draw_title(&mut canvas, busiest.map_or(0.0, |frame| frame.seconds));
        self.draw_legend(&mut canvas, height.floor() - BAND, cell, bar);
        canvas.into_image()
    }

    fn draw_title(&self, canvas: &mut Canvas, boxes_at: f64) {
        let baseline = band(canvas, 0.0);
        let which = if self.trails.overflowed { "the last " } else { "" };
        let (count, seconds) = (self.trails.by_id.len(), self.seconds);
        let plural = if count == 1 { "" } else { "s" };
        let facts =
            format!("{which}{count} track{plural} in {seconds:.1} s · boxes at {boxes_at:.1} s");
        let left = WIDTH as f32 - MARGIN - canvas.text_width(&facts, TEXT_SIZE);
        canvas.text(&facts, Pixel::new(left, baseline), TEXT_SIZE, DIM);
        canvas.text(
            &shortened(&self.title, 68),
            Pixel::new(MARGIN, baseline),
            24.0,
            FOREGROUND_POINTS,
        );
    }

    /// The classes with their number of tracks, and a bar of `cell` metres that is `bar` pixels long.
    fn draw_legend(&self, canvas: &mut Canvas, top: f32, cell: f64, bar: f32) {
        let (baseline, middle) = (band(canvas, top), top + BAND / 2.0);
        let bar_left = WIDTH as f32 - MARGIN - bar;
        canvas.rectangle(
            Pixel::new(bar_left, middle - 2.0),
            Pixel::new(bar, 4.0),
            FOREGROUND_POINTS,
            255,
        );
        let scale = format!("x → y ↑   {} m ", cell as f32);
        let scale_left = bar_left - canvas.text_width(&scale, TEXT_SIZE);
        canvas.text(&scale, Pixel::new(scale_left, baseline), TEXT_SIZE, DIM);

        let mut counts = BTreeMap::new();
        self.trails.by_id.values().for_each(|trail| *counts.entry(&trail.class).or_insert(0) += 1);
        let mut left = MARGIN;
        for (class, count) in counts {
            let (entry, colour) =
                (format!("{} ({count})", shortened(class.name(), 20)), class_colour(class));
            if left + 2.0 * MARGIN + canvas.text_width(&entry, TEXT_SIZE) > scale_left {
                break;
            }
            canvas.disc(Pixel::new(left + 6.0, middle), 12.0, colour);
            left =
                canvas.text(&entry, Pixel::new(left + 20.0, baseline), TEXT_SIZE, colour) + MARGIN;
        }
    }
}

/// Draws a band across the picture, and returns the baseline of its text.
fn band(canvas: &mut Canvas, top: f32) -> f32 {
    canvas.rectangle(Pixel::new(0.0, top), Pixel::new(WIDTH as f32, BAND), PANEL, 255);
    top + BAND / 2.0 + 0.32 * TEXT_SIZE
}

fn shortened(text: &str, letters: usize) -> String {
    let cut = text.char_indices().nth(letters);
    cut.map_or_else(|| text.to_owned(), |(end, _)| format!("{}…", &text[..end]))
}
