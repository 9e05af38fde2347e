mod backdrop;
mod clock;
mod clutter;
mod commotion;
mod shields;
mod surface;
mod verdict;
mod vigil;

use perception_core::{
    Filter, Health, Point, Prediction, Scan, SettingError, Snapshot, SnapshotError, StageError,
    TooManyPoints, check_range,
};
use serde::{Deserialize, Serialize};

use self::backdrop::{Backdrop, Backdrops};
use self::clock::{Clock, SECOND, Ticks, ticks};
use self::clutter::{Clutter, Standing};
use self::commotion::Commotion;
use self::shields::Shields;
use self::surface::Surface;
use self::vigil::{ARMS_LENGTH, SECTORS, Vigil, count_by_sector};
use crate::directions::Rays;

/// The side of a direction cell: a person at 70 m still fills one.
const CELL_ANGLE: f32 = 0.4f32.to_radians();
/// Learning ends between these ages, once `COVERAGE` of a scan's returns are from known directions.
const LEARNING: [Ticks; 2] = [3 * SECOND / 10, 3 * SECOND / 2];
const COVERAGE: f32 = 0.7;

/// One return in this many is enough to tell whether the sensor was knocked or partly covered.
const TALLY_STRIDE: usize = 7;
/// Sway is measured on one return in this many, taken as this many times their mean, and remembered this long.
const UNREST_STRIDE: usize = 83;
const UNREST_GAIN: f32 = 3.0;
const UNREST_MEMORY: Ticks = 30 * SECOND;
/// A knock leaves most returns at over this share of their former range.
const DISPLACED: f32 = 0.7;
const SNAPSHOT: &str = "adaptive background 1";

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
///
/// A covered sensor is [`Health::Blocked`], and nothing is learned meanwhile. So is one that has lost a
/// quarter of its view, but it goes on with the rest. One that is knocked is [`Health::Moved`] until
/// the scene has been learned again.
#[derive(Clone, Debug)]
pub struct AdaptiveBackground {
    config: BackgroundConfig,
    clock: Clock,
    /// `Ready`, or why the scene is being learned.
    health: Health,
    /// The share of the greatest sway that the mount has lately shown.
    unrest: f32,
    vigil: Vigil,
    backdrops: Backdrops,
    clutter: Clutter,
    shields: Shields,
    commotion: Commotion,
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
            health: Health::Learning,
            unrest: 0.0,
            vigil: Vigil::default(),
            clutter: Clutter::new(backdrops.cells.len()),
            backdrops,
            shields: Shields::default(),
            commotion: Commotion::default(),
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
            } else if backdrop.explains(range, self.config.margin, self.unrest)
                && !backdrop.is_retreating()
            {
                backdrop.hit(range, self.clock.now);
            } else if self.health != Health::Ready && backdrop.surface.is_sky() {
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

    /// The returns from beyond arm's length in each sector.
    fn returns_by_sector(&self) -> [f32; SECTORS] {
        let rays = self.rays.cells.iter().zip(&self.rays.ranges).step_by(TALLY_STRIDE);
        let returns = rays.filter(|(_, range)| **range > ARMS_LENGTH);
        count_by_sector(
            TALLY_STRIDE,
            returns.map(|(&cell, _)| self.backdrops.directions.turn_of(cell)),
        )
    }

    /// Whether `others`, which the backdrops did not explain, show that the sensor has moved.
    fn is_knocked(&mut self, points: &[Point], returns: &[f32; SECTORS], others: &[u32]) -> bool {
        let turn = |index: usize| self.backdrops.directions.turn_of(self.rays.cells[index]);

        let others = others.iter().step_by(TALLY_STRIDE).map(|&index| index as usize);
        let backdrop =
            |index: usize| self.backdrops.cells[self.rays.cells[index] as usize].surface.range;
        // What is far in front of its backdrop is more likely a passing bus.
        let is_displaced = |index: usize| {
            let range = self.rays.ranges[index];
            range > ARMS_LENGTH
                && (backdrop(index).is_infinite() || range > DISPLACED * backdrop(index))
        };
        let untracked =
            others.filter(|&index| is_displaced(index) && !self.shields.cover(points[index]));
        self.vigil.is_knocked(
            returns,
            &count_by_sector(TALLY_STRIDE, untracked.map(turn)),
            &self.clock,
        )
    }

    /// Raises `unrest` at once to what the scan shows, and lets it fall slowly.
    fn measure_unrest(&mut self) {
        let rays = self.rays.cells.iter().zip(&self.rays.ranges).step_by(UNREST_STRIDE);
        let swings = rays
            .filter_map(|(&cell, &range)| self.backdrops.measured(cell, &self.clock).swing(range));
        let (count, sum) =
            swings.fold((0.0, 0.0), |(count, sum), swing| (count + 1.0, sum + swing));
        let faded = self.unrest * (1.0 - self.clock.step as f32 / UNREST_MEMORY as f32);
        self.unrest = faded.max(UNREST_GAIN * sum / (count + 1.0));
    }

    fn forget_scene(&mut self) {
        self.backdrops.cells.fill(Backdrop::SKY);
        self.clutter = Clutter::new(self.backdrops.cells.len());
        (self.clock.age, self.health) = (0, Health::Moved);
    }
}

impl Filter for AdaptiveBackground {
    fn filter(&mut self, scan: &Scan, predicted: &[Prediction]) -> Result<Vec<u32>, StageError> {
        TooManyPoints::check(scan.points)?;
        self.backdrops.directions.locate(scan.points, &mut self.rays);
        self.clock.arrive(scan.time);
        if !self.vigil.can_see(&self.rays.ranges, self.clock.step) {
            return Ok(Vec::new());
        }
        let returns = self.returns_by_sector();
        self.vigil.look_for_cover(&returns, self.clock.step);
        self.clock.advance();
        self.shields.raise(predicted, scan.time, self.config.absorb_after);
        if self.health != Health::Ready && self.has_learned() {
            self.health = Health::Ready;
        }
        self.measure_unrest();
        let others = self.sift();
        if self.health == Health::Ready && self.is_knocked(scan.points, &returns, &others) {
            self.forget_scene();
            return Ok(Vec::new());
        }
        // While the model is young, what has been there for half its life is part of the scene.
        let settled_after = ticks(self.config.settle_after).min(self.clock.age / 2);
        let standing = Standing { now: self.clock.now, settled_after };
        let verdicts: Vec<_> =
            others.iter().map(|&index| self.judge(scan.points, index as usize, standing)).collect();
        Ok(if self.health == Health::Ready {
            self.foreground(scan.points, &others, &verdicts)
        } else {
            Vec::new()
        })
    }

    fn health(&self) -> Health {
        if self.vigil.is_blocked() { Health::Blocked } else { self.health }
    }

    fn snapshot(&self) -> Result<Snapshot, StageError> {
        let Self { clock, health, unrest, vigil, backdrops, clutter, shields, .. } = self;
        Ok(Snapshot::new(
            SNAPSHOT,
            &(clock, health, unrest, vigil, &backdrops.cells, clutter, shields),
        )?)
    }

    fn resume(&mut self, snapshot: &Snapshot) -> Result<(), StageError> {
        let (clock, health, unrest, vigil, cells, clutter, shields): (
            _,
            _,
            _,
            _,
            Vec<Backdrop>,
            Clutter,
            _,
        ) = snapshot.open(SNAPSHOT)?;
        if cells.len() != self.backdrops.cells.len() || !clutter.fits(cells.len()) {
            return Err(SnapshotError::Damaged("its directions do not match".into()).into());
        }
        (self.clock, self.health, self.unrest, self.vigil) = (clock, health, unrest, vigil);
        (self.backdrops.cells, self.clutter, self.shields) = (cells, clutter, shields);
        Ok(())
    }
}
