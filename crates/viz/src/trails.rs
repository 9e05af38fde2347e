//! Where the tracks went, from every frame, including those that the timeline drops.

use std::collections::BTreeMap;

use perception_core::nalgebra::Vector2;
use perception_core::{Class, TrackId};

use crate::thinned::Thinned;
use crate::timeline::Sighting;

/// More would paint the picture over. The oldest ids go first.
const MAX_TRAILS: usize = 2000;
const MAX_CORNERS: usize = 256;
/// A track leaves a new corner once it has moved this far, in metres.
const MIN_STEP: f64 = 0.1;

#[derive(Clone, Debug, Default)]
pub(crate) struct Trail {
    /// The latest label.
    pub class: Class,
    pub end: Vector2<f64>,
    corners: Thinned<Vector2<f64>>,
}

impl Trail {
    pub fn path(&self) -> impl Iterator<Item = Vector2<f64>> + Clone {
        self.corners.items.iter().copied().chain([self.end])
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Trails {
    pub by_id: BTreeMap<TrackId, Trail>,
    /// Whether any were dropped.
    pub overflowed: bool,
}

impl Trails {
    pub fn push(&mut self, sighting: Sighting) {
        let (trail, place) =
            (self.by_id.entry(sighting.id).or_default(), sighting.shape.center.xy());
        trail.class = sighting.class;
        if trail.corners.offered == 0 || (place - trail.end).norm() >= MIN_STEP {
            trail.end = place;
            trail.corners.offer(|| place);
        }
        if trail.corners.items.len() > MAX_CORNERS {
            trail.corners.halve();
        }
        if self.by_id.len() > MAX_TRAILS {
            self.by_id.pop_first();
            self.overflowed = true;
        }
    }
}
