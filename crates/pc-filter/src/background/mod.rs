mod backdrop;
mod clock;
mod clutter;
mod shields;
mod surface;

use perception_core::{
    Filter, Point, Prediction, Scan, SettingError, StageError, TooManyPoints, check_range,
};
use serde::{Deserialize, Serialize};

use self::backdrop::{Backdrop, Backdrops};
use self::clock::{Clock, SECOND, Ticks, ticks};
use self::clutter::{Clutter, Standing};
use self::shields::Shields;
use self::surface::Surface;
use crate::directions::Rays;

/// The side of a direction cell: a person at 70 m still fills one.
const CELL_ANGLE: f32 = 0.4f32.to_radians();
/// Learning ends between these ages, once `COVERAGE` of a scan's returns are from known directions.
const LEARNING: [Ticks; 2] = [3 * SECOND / 10, 3 * SECOND / 2];
const COVERAGE: f32 = 0.7;
/// The margin's growth with range around clutter, which moves in the wind and is seen in glimpses.
const CLUTTER_MARGIN_PER_METRE: f32 = 0.005;
/// A backdrop speaks for the cells next to it once it has lasted this long.
const TRUSTED_AFTER: Ticks = 2 * SECOND;
/// Inside a tracked object's box, only clutter that answered this lately is believed.
const FRESH: Ticks = 2 * SECOND;

/// Settings of [`AdaptiveBackground`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct BackgroundConfig {
    /// How far in front of a known surface a point must be, in metres. Slanted surfaces get more.
    pub margin: f32,
    /// How far the mount may swing either way, in radians.
    pub sway: f32,
    /// Seconds after which something that never travelled, such as a branch, joins the background.
    pub settle_after: f64,
    /// Seconds for which a tracked object may rest before it starts to settle.
    pub absorb_after: f64,
}

impl Default for BackgroundConfig {
    fn default() -> Self {
        Self { margin: 0.15, sway: 0.3f32.to_radians(), settle_after: 20.0, absorb_after: 900.0 }
    }
}

/// A background model for a fixed sensor that learns as it runs and keeps what is in front of it.
///
/// It needs no empty scene, ring numbers or sensor settings. For each direction it knows the
/// farthest surface, or that nothing answers there, and whatever keeps turning up in front of that.
/// Nothing is learned inside the predicted box of an object that has travelled, so one that stops
/// stays in the foreground. A direction without a return in some scan teaches it nothing.
#[derive(Clone, Debug)]
pub struct AdaptiveBackground {
    config: BackgroundConfig,
    clock: Clock,
    learning: bool,
    backdrops: Backdrops,
    clutter: Clutter,
    shields: Shields,
    rays: Rays,
}

impl AdaptiveBackground {
    /// Checks the settings.
    pub fn new(config: BackgroundConfig) -> Result<Self, SettingError> {
        check_range("margin", config.margin, 0.001..=10.0)?;
        check_range("sway", config.sway, 0.0..=0.05)?;
        check_range("settle_after", config.settle_after, 0.1..=1e6)?;
        check_range("absorb_after", config.absorb_after, 0.0..=f64::INFINITY)?;
        let backdrops = Backdrops::new(CELL_ANGLE, config.sway);
        Ok(Self {
            config,
            clock: Clock::default(),
            learning: true,
            clutter: Clutter::new(backdrops.cells.len()),
            backdrops,
            shields: Shields::default(),
            rays: Rays::default(),
        })
    }

    /// Credits the backdrops with their returns, which are most of a scan, and lists the others.
    fn sift(&mut self) -> Vec<u32> {
        let mut others = Vec::new();
        for (index, (&cell, &range)) in (0..).zip(self.rays.cells.iter().zip(&self.rays.ranges)) {
            let backdrop = &mut self.backdrops.cells[cell as usize];
            if range == 0.0 {
                continue;
            } else if backdrop.explains(range, self.config.margin) && !backdrop.is_retreating() {
                backdrop.surface.hit(range, self.clock.now);
            } else if self.learning && backdrop.surface.is_sky() {
                *backdrop = Backdrop::new(Surface::new(range, self.clock.now));
            } else {
                others.push(index);
            }
        }
        others
    }

    /// Whether the directions known so far cover the scan that is about to be sifted.
    fn has_learned(&self) -> bool {
        let returns =
            self.rays.cells.iter().zip(&self.rays.ranges).filter(|(_, range)| **range > 0.0);
        let known = returns
            .clone()
            .filter(|(cell, _)| !self.backdrops.cells[**cell as usize].surface.is_sky());
        self.clock.age >= LEARNING[1]
            || self.clock.age >= LEARNING[0]
                && known.count() as f32 >= COVERAGE * returns.count() as f32
    }

    /// Learns from a return that `sift` left over, and says whether it is foreground.
    fn judge(&mut self, point: Point, cell: u32, range: f32, standing: Standing) -> bool {
        let backdrop = self.backdrops.measured(cell, &self.clock);
        if backdrop.explains(range, self.config.margin) {
            backdrop.surface.hit(range, standing.now);
            return backdrop.is_retreating();
        }
        if range < backdrop.surface.range {
            return self.judge_in_front(point, cell, range, standing);
        }
        let uncovered = backdrop.give_way(range, &self.clock);
        let is_retreating = backdrop.is_retreating();
        self.clutter.add(cell, uncovered, standing);
        is_retreating
    }

    fn judge_in_front(&mut self, point: Point, cell: u32, range: f32, standing: Standing) -> bool {
        let margin = self.config.margin + CLUTTER_MARGIN_PER_METRE * range;
        let place = self.clutter.find(cell, range, margin, standing);
        if let Some(place) = place {
            let surface = &self.clutter.of(cell)[place];
            if standing.is_settled(surface)
                && (surface.silence(standing.now) <= FRESH || !self.shields.cover(point))
            {
                self.clutter.of_mut(cell)[place].hit(range, standing.now);
                self.replace_lost_backdrop(cell, place, standing);
                return false;
            }
        }
        let beside_backdrop = self.is_beside_backdrop(cell, range, margin, standing);
        if self.shields.cover(point) {
            if let Some(place) = place {
                self.clutter.of_mut(cell).remove(place);
            }
            return !beside_backdrop;
        }
        let backdrop = &mut self.backdrops.cells[cell as usize];
        match place {
            // A scan pattern that never repeats goes on finding directions between the known ones.
            _ if beside_backdrop && backdrop.surface.is_sky() => {
                *backdrop = Backdrop::new(Surface::new(range, standing.now));
            }
            Some(place) => self.clutter.of_mut(cell)[place].hit(range, standing.now),
            None => self.clutter.add(cell, Surface::new(range, standing.now), standing),
        }
        !beside_backdrop && !self.is_beside_clutter(cell, range, 2.0 * margin, standing)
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
        self.backdrops.directions.around(cell).skip(1).any(|beside| {
            let surface = &self.backdrops.cells[beside as usize].surface;
            surface.span >= trusted_after
                && self.backdrops.measured(beside, &self.clock).explains(range, margin)
        })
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
}

impl Filter for AdaptiveBackground {
    fn filter(&mut self, scan: &Scan, predicted: &[Prediction]) -> Result<Vec<u32>, StageError> {
        TooManyPoints::check(scan.points)?;
        self.backdrops.directions.locate(scan.points, &mut self.rays);
        if self.rays.ranges.iter().all(|&range| range == 0.0) {
            return Ok(Vec::new());
        }
        self.clock.advance(scan.time);
        self.shields.raise(predicted, scan.time, self.config.absorb_after);
        self.learning = self.learning && !self.has_learned();
        // While the model is young, what has been there for half its life is part of the scene.
        let settled_after = ticks(self.config.settle_after).min(self.clock.age / 2);
        let standing = Standing { now: self.clock.now, settled_after };
        let mut kept = self.sift();
        kept.retain(|&index| {
            let (cell, range) = (self.rays.cells[index as usize], self.rays.ranges[index as usize]);
            self.judge(scan.points[index as usize], cell, range, standing) && !self.learning
        });
        Ok(kept)
    }

    fn is_learning(&self) -> bool {
        self.learning
    }
}
