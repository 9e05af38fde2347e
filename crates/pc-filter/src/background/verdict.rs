//! Judges the returns that the backdrops do not plainly explain.

use perception_core::Point;

use super::AdaptiveBackground;
use super::backdrop::Backdrop;
use super::clock::{SECOND, Ticks, ticks};
use super::clutter::Standing;
use super::surface::Surface;

/// The margin's growth with range around clutter, which moves in the wind and is seen in glimpses.
const CLUTTER_MARGIN_PER_METRE: f32 = 0.005;
/// A backdrop speaks for the cells next to it once it has lasted this long.
const TRUSTED_AFTER: Ticks = 2 * SECOND;
/// Inside a tracked object's box, only clutter that answered this lately is believed.
const FRESH: Ticks = 2 * SECOND;
/// Returns within this many metres of the backdrop are foreground only beside others that are not.
const SHALLOW: f32 = 0.4;

/// What a return is taken for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Verdict {
    Backdrop,
    Clutter,
    /// Not known yet, but it has come and gone before, as leaves do.
    Recurring,
    /// Only just in front of the backdrop: feet, or the flank of a vehicle that is pulling away.
    Shallow,
    New,
    Tracked,
}

impl AdaptiveBackground {
    /// Learns from a return that `sift` left over.
    pub(super) fn judge(&mut self, points: &[Point], index: usize, standing: Standing) -> Verdict {
        let (point, cell, range) = (points[index], self.rays.cells[index], self.rays.ranges[index]);
        let backdrop = self.backdrops.measured(cell, &self.clock);
        // Only sway, never an object, puts a return behind the backdrop.
        let unrest = if range < backdrop.surface.range { self.unrest } else { 1.0 };
        if backdrop.explains(range, self.config.margin, unrest) {
            backdrop.hit(range, standing.now);
            return if backdrop.is_retreating() { Verdict::New } else { Verdict::Backdrop };
        }
        if range < backdrop.surface.range {
            return self.judge_in_front(point, cell, range, standing);
        }
        let uncovered = backdrop.give_way(range, &self.clock);
        let verdict = if backdrop.is_retreating() { Verdict::New } else { Verdict::Backdrop };
        self.clutter.add(cell, uncovered, standing);
        verdict
    }

    fn judge_in_front(
        &mut self,
        point: Point,
        cell: u32,
        range: f32,
        standing: Standing,
    ) -> Verdict {
        let margin = self.config.margin + CLUTTER_MARGIN_PER_METRE * range;
        let place = self.clutter.find(cell, range, margin, standing);
        if let Some(place) = place {
            let surface = &self.clutter.of(cell)[place];
            if standing.is_settled(surface)
                && (surface.silence(standing.now) <= FRESH || !self.shields.cover(point))
            {
                self.clutter.of_mut(cell)[place].hit(range, standing.now);
                self.replace_lost_backdrop(cell, place, standing);
                return Verdict::Clutter;
            }
        }
        let beside_backdrop = self.is_beside_backdrop(cell, range, margin, standing);
        if self.shields.cover(point) {
            if let Some(place) = place {
                self.clutter.of_mut(cell).remove(place);
            }
            return if beside_backdrop { Verdict::Backdrop } else { Verdict::Tracked };
        }
        let backdrop = &mut self.backdrops.cells[cell as usize];
        let is_shallow = backdrop.surface.range - range < SHALLOW;
        // Something farther has answered since this surface last did.
        let recurs = place.is_some_and(|place| {
            let silence = self.clutter.of(cell)[place].silence(standing.now);
            silence > self.clock.step && backdrop.surface.silence(standing.now) < silence
        });
        match place {
            // A scan pattern that never repeats goes on finding directions between the known ones.
            _ if beside_backdrop && backdrop.surface.is_sky() => {
                *backdrop = Backdrop::new(Surface::new(range, standing.now));
            }
            Some(place) => self.clutter.of_mut(cell)[place].hit(range, standing.now),
            None => self.clutter.add(cell, Surface::new(range, standing.now), standing),
        }
        if beside_backdrop {
            Verdict::Backdrop
        } else if self.is_beside_clutter(cell, range, 2.0 * margin, standing) {
            Verdict::Clutter
        } else if recurs {
            Verdict::Recurring
        } else if is_shallow {
            Verdict::Shallow
        } else {
            Verdict::New
        }
    }

    /// Whether a direction next to `cell` has its backdrop at `range`, as along a depth edge.
    fn is_beside_backdrop(
        &mut self,
        cell: u32,
        range: f32,
        margin: f32,
        standing: Standing,
    ) -> bool {
        let trusted_after = standing.settled_after.min(TRUSTED_AFTER);
        let own = self.backdrops.cells[cell as usize];
        self.backdrops.directions.around(cell).skip(1).any(|beside| {
            let surface = &self.backdrops.cells[beside as usize].surface;
            surface.span >= trusted_after
                && !own.runs_into(surface)
                && self.backdrops.measured(beside, &self.clock).explains(range, margin, self.unrest)
        }) || self.backdrops.cells[cell as usize].surface.is_sky()
            && self.backdrops.continues(cell, range, margin, trusted_after, &self.clock)
    }

    fn is_beside_clutter(&self, cell: u32, range: f32, margin: f32, standing: Standing) -> bool {
        let mut nearby =
            self.backdrops.directions.around(cell).flat_map(|beside| self.clutter.of(beside));
        nearby
            .any(|surface| (surface.range - range).abs() <= margin && standing.is_settled(surface))
    }

    /// Makes settled clutter the backdrop if that has not answered for as long as settling takes:
    /// it was a reflection, or something now stands in front of it for good.
    fn replace_lost_backdrop(&mut self, cell: u32, place: usize, standing: Standing) {
        let backdrop = &mut self.backdrops.cells[cell as usize];
        let silence = backdrop.surface.silence(standing.now);
        if !backdrop.surface.is_sky() && silence > ticks(self.config.settle_after) {
            *backdrop = Backdrop::new(self.clutter.of_mut(cell).remove(place));
        }
    }

    /// Those of `others` whose `verdicts` and company make them part of an object.
    pub(super) fn foreground(
        &mut self,
        points: &[Point],
        others: &[u32],
        verdicts: &[Verdict],
    ) -> Vec<u32> {
        let judged = || {
            others
                .iter()
                .zip(verdicts)
                .map(|(&index, verdict)| (index, points[index as usize], verdict))
        };
        self.commotion.clear();
        for (_, point, verdict) in judged() {
            match verdict {
                Verdict::Clutter | Verdict::Recurring => self.commotion.add_clutter(point),
                Verdict::New => self.commotion.add_new(point),
                Verdict::Backdrop | Verdict::Shallow | Verdict::Tracked => {}
            }
        }
        let kept = judged().filter(|(_, point, verdict)| match verdict {
            Verdict::Backdrop | Verdict::Clutter => false,
            Verdict::Recurring | Verdict::Shallow | Verdict::New => {
                self.commotion.is_object(*point) || self.shields.cover(*point)
            }
            Verdict::Tracked => true,
        });
        kept.map(|(index, ..)| index).collect()
    }
}
