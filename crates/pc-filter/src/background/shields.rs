//! The boxes inside which nothing is learned.

use std::collections::BTreeMap;

use perception_core::nalgebra::Vector3;
use perception_core::{Point, Prediction, Timestamp, TrackId};
use serde::{Deserialize, Serialize};

/// A track that has come this far, in metres, is more than a swaying branch.
const LEAST_TRAVEL: f64 = 0.5;
/// A track is at rest while it stays within this many metres of one place.
const REST_RADIUS: f64 = 1.0;
/// Room around a predicted box for limbs and for parts not yet seen, in metres.
const ROOM: f64 = 0.3;
/// Boxes are listed by the squares of this many metres that they reach into. The squares repeat after
/// `SQUARES` each way.
const SQUARE: f32 = 4.0;
const SQUARES: u32 = 32;

#[inline]
fn square(metres: f32) -> u32 {
    // Shifted so that truncation is the floor.
    (metres / SQUARE + 65_536.0) as u32
}

#[inline]
fn slot(column: u32, row: u32) -> usize {
    (column % SQUARES * SQUARES + row % SQUARES) as usize
}

#[derive(Clone, Copy, Debug)]
struct Shield {
    center: [f32; 3],
    half: [f32; 3],
    sin: f32,
    cos: f32,
}

impl Shield {
    #[inline]
    fn covers(&self, point: Point) -> bool {
        let [x, y, z] = [0, 1, 2].map(|axis| point[axis] - self.center[axis]);
        ((self.cos * x + self.sin * y).abs() <= self.half[0])
            & ((self.cos * y - self.sin * x).abs() <= self.half[1])
            & (z.abs() <= self.half[2])
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Rest {
    place: Vector3<f64>,
    since: Timestamp,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Shields {
    #[serde(skip)]
    boxes: Vec<Vec<Shield>>,
    rests: BTreeMap<TrackId, Rest>,
}

impl Shields {
    /// Shields the objects that have travelled, until they have rested for `absorb_after` seconds.
    pub fn raise(&mut self, predicted: &[Prediction], time: Timestamp, absorb_after: f64) {
        let earlier_rests = std::mem::take(&mut self.rests);
        self.boxes.resize(SQUARES.pow(2) as usize, Vec::new());
        self.boxes.iter_mut().for_each(Vec::clear);
        for object in predicted.iter().filter(|object| object.travelled >= LEAST_TRAVEL) {
            let shape = object.shape.grown(ROOM);
            if let Some(id) = object.id {
                let rest = (earlier_rests.get(&id).copied())
                    .filter(|rest| (rest.place - shape.center).xy().norm() <= REST_RADIUS)
                    .unwrap_or(Rest { place: shape.center, since: time });
                self.rests.insert(id, rest);
                if time.seconds_since(rest.since) >= absorb_after {
                    continue;
                }
            }
            let (sin, cos) = (shape.yaw as f32).sin_cos();
            let (center, half) = (shape.center.cast().into(), (shape.size / 2.0).cast().into());
            let (shield, reach) =
                (Shield { center, half, sin, cos }, shape.size.xy().norm() as f32 / 2.0);
            let span = |middle: f32| {
                (square(middle - reach)..=square(middle + reach)).take(SQUARES as usize)
            };
            for column in span(shield.center[0]) {
                span(shield.center[1]).for_each(|row| self.boxes[slot(column, row)].push(shield));
            }
        }
    }

    #[inline]
    pub fn cover(&self, point: Point) -> bool {
        let near = self.boxes.get(slot(square(point[0]), square(point[1])));
        near.is_some_and(|boxes| boxes.iter().any(|shield| shield.covers(point)))
    }
}
