//! What stands still, stored once for the whole replay.

use perception_core::nalgebra::Vector3;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Moment;
use crate::packed::PackedPoints;
use crate::thinned::Thinned;

/// Enough for a 128-beam sweep to look solid, and few enough to redraw while the view turns.
const MAX_POINTS: usize = 160_000;
const MAX_SNAPSHOTS: usize = 8;
/// A point lasts if enough snapshots have one in its cube of this side, in metres.
const LASTING_CELL: f64 = 0.4;
/// Points in one cube of this side, in metres, are drawn as one.
const MERGE_CELL: f64 = 0.04;

#[derive(Clone, Debug, Default)]
pub(crate) struct Backdrop {
    snapshots: Thinned<PackedPoints>,
}

impl Backdrop {
    pub fn push(&mut self, moment: &Moment, offset: Vector3<f64>) {
        let Moment { points, foreground, .. } = *moment;
        if points.len() <= foreground.len() {
            return;
        }
        self.snapshots.offer(|| {
            let mut is_still = vec![true; points.len()];
            for &index in foreground.iter().filter(|&&index| (index as usize) < points.len()) {
                is_still[index as usize] = false;
            }
            let still = |index: usize| is_still[index].then_some(points[index]);
            PackedPoints::new(offset, points.len(), MAX_POINTS, still)
        });
        if self.snapshots.items.len() > MAX_SNAPSHOTS {
            self.snapshots.halve();
        }
    }

    /// The snapshots in one, without what few of them saw, such as a walker whom the filter
    /// had not yet told from the scene.
    pub fn merged(&self) -> PackedPoints {
        let snapshots = &self.snapshots.items;
        let cell = |position: Vector3<f64>, side: f64| -> [i32; 3] {
            position.map(|value| (value / side).floor() as i32).into()
        };
        let mut seen_by: FxHashMap<[i32; 3], u16> = FxHashMap::default();
        for (index, snapshot) in snapshots.iter().enumerate() {
            for position in snapshot.positions() {
                *seen_by.entry(cell(position, LASTING_CELL)).or_default() |= 1 << index;
            }
        }
        let witnesses = snapshots.len().div_ceil(2).min(3) as u32;
        let offset = snapshots.first().map(|first| first.offset).unwrap_or_default();
        let mut taken = FxHashSet::default();
        let lasting: Vec<_> = (snapshots.iter().flat_map(PackedPoints::positions))
            .filter(|&position| taken.insert(cell(position, MERGE_CELL)))
            .filter(|&position| seen_by[&cell(position, LASTING_CELL)].count_ones() >= witnesses)
            .map(|position| (position - offset).cast().into())
            .collect();
        PackedPoints::new(offset, lasting.len(), MAX_POINTS, |index| Some(lasting[index]))
    }
}
