//! The page's data: a JSON header, and little-endian numbers that it points into.
//! `recording.js` is its reader.

use perception_core::TrackState;
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use crate::framing::Framing;
use crate::packed::{PackedPoints, STEP};
use crate::timeline::Sighting;
use crate::{Replay, class_colour, palette};

const VERSION: u32 = 1;

pub(super) fn encode(replay: &Replay) -> (Value, Vec<u8>) {
    let (backdrop, kept) = (replay.backdrop.merged(), &replay.timeline.frames);
    let (mut classes, mut ids) = (Numbering::default(), Numbering::default());
    let mut numbers = Vec::new();
    // The boxes come first, since four-byte numbers must be aligned.
    for Sighting { id, class, state, shape, velocity } in
        kept.items.iter().flat_map(|it| &it.tracks)
    {
        let labels =
            [ids.number(id), classes.number(class), usize::from(*state == TrackState::Coasting)];
        let geometry = shape.center.iter().chain(&shape.size).chain([&shape.yaw]).chain(velocity);
        let fields =
            labels.map(|label| label as f32).into_iter().chain(geometry.map(|&it| it as f32));
        numbers.extend(fields.flat_map(f32::to_le_bytes));
    }
    let mut add_points = |points: &PackedPoints| {
        let start = numbers.len();
        numbers.extend(points.steps.as_flattened().iter().flat_map(|step| step.to_le_bytes()));
        json!([start, points.steps.len(), points.offset])
    };
    let frames: Vec<_> = (kept.items.iter())
        .map(|frame| json!([frame.seconds, frame.tracks.len(), add_points(&frame.foreground)]))
        .collect();
    let classes: Vec<_> = (classes.in_order.iter())
        .map(|class| json!({"name": class.name(), "colour": class_colour(class)}))
        .collect();
    let marks = replay.site.marks.iter().map(|mark| {
        let outline: Vec<_> = mark.outline(replay.anchor.unwrap_or_default().xy()).collect();
        json!({"kind": mark.kind, "outline": outline, "first": mark.first})
    });
    let header = json!({
        "version": VERSION,
        "title": replay.title,
        "anchor": replay.anchor.unwrap_or_default(),
        "sensor": replay.sensor,
        "framing": Framing::new(replay, &backdrop),
        "frameCount": kept.offered,
        "stride": kept.stride,
        "step": STEP,
        "colours": {
            "background": palette::BACKGROUND,
            "foreground": palette::FOREGROUND_POINTS,
            "backdrop": palette::BACKDROP,
        },
        "classes": classes,
        "site": {"marks": marks.collect::<Vec<_>>(), "entries": replay.site.entries},
        // As text, because JavaScript's numbers hold only 53 bits.
        "ids": ids.in_order.iter().map(|id| id.to_string()).collect::<Vec<_>>(),
        "backdrop": add_points(&backdrop),
        "frames": frames,
        "pictures": replay.pictures(),
    });
    (header, numbers)
}

/// Numbers values from 0 as they first appear.
struct Numbering<'a, T> {
    numbers: FxHashMap<&'a T, usize>,
    in_order: Vec<&'a T>,
}

impl<T> Default for Numbering<'_, T> {
    fn default() -> Self {
        Self { numbers: FxHashMap::default(), in_order: Vec::new() }
    }
}

impl<'a, T: Eq + std::hash::Hash> Numbering<'a, T> {
    fn number(&mut self, value: &'a T) -> usize {
        *self.numbers.entry(value).or_insert_with(|| {
            self.in_order.push(value);
            self.in_order.len() - 1
        })
    }
}
