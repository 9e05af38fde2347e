//! What moves, frame by frame, within a fixed budget.

use perception_core::nalgebra::{Vector2, Vector3};
use perception_core::{Box3, Class, TrackId, TrackState};

use crate::Moment;
use crate::packed::PackedPoints;
use crate::thinned::Thinned;

// Together these hold a page under 20 MB, which a browser opens in about a second.
const MAX_FRAMES: usize = 4096;
const MAX_BOXES: usize = 80_000;
const MAX_POINTS: usize = 1_400_000;
const MAX_FRAME_BOXES: usize = 20_000;
const MAX_FRAME_POINTS: usize = 20_000;

/// A track in one frame, relative to the replay's anchor.
#[derive(Clone, Debug)]
pub(crate) struct Sighting {
    pub id: TrackId,
    pub class: Class,
    pub state: TrackState,
    pub shape: Box3,
    pub velocity: Vector2<f64>,
}

impl Sighting {
    /// Those of a moment's tracks that can be drawn.
    pub fn all(moment: &Moment, anchor: Vector3<f64>) -> impl Iterator<Item = Self> {
        let drawable = moment.tracks.iter().filter(|track| track.shape.is_finite());
        drawable.take(MAX_FRAME_BOXES).map(move |track| Self {
            id: track.id,
            class: track.class.clone(),
            state: track.state,
            shape: Box3 { center: track.shape.center - anchor, ..track.shape },
            velocity: track.velocity.xy().map(|speed| if speed.is_finite() { speed } else { 0.0 }),
        })
    }
}

#[derive(Clone, Debug)]
pub(crate) struct KeptFrame {
    /// Seconds since the first frame.
    pub seconds: f64,
    pub foreground: PackedPoints,
    pub tracks: Vec<Sighting>,
}

#[derive(Clone, Debug)]
pub(crate) struct Timeline {
    pub frames: Thinned<KeptFrame>,
    points_a_frame: usize,
    points: usize,
    boxes: usize,
}

impl Default for Timeline {
    fn default() -> Self {
        Self { frames: Thinned::default(), points_a_frame: MAX_FRAME_POINTS, points: 0, boxes: 0 }
    }
}

impl Timeline {
    pub fn push(&mut self, moment: &Moment, seconds: f64, anchor: Vector3<f64>) {
        let Moment { points, foreground, .. } = *moment;
        let point = |index: usize| points.get(foreground[index] as usize).copied();
        self.frames.offer(|| {
            let offset = moment.origin.position() - anchor;
            let foreground =
                PackedPoints::new(offset, foreground.len(), self.points_a_frame, point);
            let tracks: Vec<_> = Sighting::all(moment, anchor).collect();
            self.points += foreground.steps.len();
            self.boxes += tracks.len();
            KeptFrame { seconds, foreground, tracks }
        });
        while self.frames.items.len() > MAX_FRAMES || self.boxes > MAX_BOXES {
            self.frames.halve();
            self.recount();
        }
        while self.points > MAX_POINTS {
            self.points_a_frame = self.points_a_frame * 3 / 4;
            let frames = self.frames.items.iter_mut();
            frames.for_each(|frame| frame.foreground.truncate(self.points_a_frame));
            self.recount();
        }
    }

    fn recount(&mut self) {
        self.points = self.frames.items.iter().map(|frame| frame.foreground.steps.len()).sum();
        self.boxes = self.frames.items.iter().map(|frame| frame.tracks.len()).sum();
    }
}
