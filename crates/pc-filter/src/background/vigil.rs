//! Notices that the sensor has been covered or knocked.

use serde::{Deserialize, Serialize};

use super::clock::{Clock, SECOND, Ticks};

/// Returns nearer than this many metres come from a cover or from dirt on the window.
const ARMS_LENGTH: f32 = 1.0;
/// The view is lost when it gives less than this share of its usual returns.
const BLIND_SHARE: f32 = 0.2;
/// It must stay lost this long to be more than a dropped frame.
const BLOCKED_AFTER: Ticks = 3 * SECOND / 10;
/// The usual number of returns is the mean over about this long.
const RETURNS_MEMORY: Ticks = 60 * SECOND;
/// The view is judged in this many sectors, each against its mean over about `SECTOR_MEMORY`.
const SECTORS: usize = 72;
const SECTOR_MEMORY: Ticks = SECOND / 10;
/// A sector with fewer returns than this is not judged.
const FEWEST_RETURNS: f32 = 40.0;
/// A sector is upset when the unexplained share of its returns rises by this much.
const UPSET: f32 = 0.08;
/// Traffic upsets a few sectors at a time. A knock upsets this share of them and more.
const KNOCKED: f32 = 0.45;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Vigil {
    usual_returns: f32,
    blind_for: Ticks,
    /// Each sector's usual unexplained share; empty until a scan has been judged.
    usual_shares: Vec<f32>,
}

/// One scan's returns in each sector, and how many of them nothing accounts for.
pub(super) struct Tally {
    returns: [f32; SECTORS],
    unexplained: [f32; SECTORS],
}

impl Tally {
    /// Each iterator gives the turns around the sensor of every `stride`th of its kind.
    pub fn new(
        stride: usize,
        returns: impl Iterator<Item = f32>,
        unexplained: impl Iterator<Item = f32>,
    ) -> Self {
        fn count(stride: usize, turns: impl Iterator<Item = f32>) -> [f32; SECTORS] {
            let mut counts = [0.0; SECTORS];
            turns.for_each(|turn| counts[(turn * SECTORS as f32) as usize] += stride as f32);
            counts
        }
        Self { returns: count(stride, returns), unexplained: count(stride, unexplained) }
    }
}

impl Vigil {
    /// Whether a scan with these ranges, `step` after the previous one, shows enough to go by.
    pub fn can_see(&mut self, ranges: &[f32], step: Ticks) -> bool {
        let returns =
            ranges.iter().map(|&range| u32::from(range > ARMS_LENGTH)).sum::<u32>() as f32;
        if returns <= BLIND_SHARE * self.usual_returns {
            self.blind_for = self.blind_for.saturating_add(step);
            return false;
        }
        let weight =
            if self.usual_returns == 0.0 { 1.0 } else { step as f32 / RETURNS_MEMORY as f32 };
        self.usual_returns += weight * (returns - self.usual_returns);
        self.blind_for = 0;
        true
    }

    pub fn is_blocked(&self) -> bool {
        self.blind_for >= BLOCKED_AFTER
    }

    /// Whether the whole scene has shifted at once. If so, what was usual is forgotten.
    pub fn is_knocked(&mut self, tally: &Tally, clock: &Clock) -> bool {
        let weight = clock.step as f32 / (clock.step + SECTOR_MEMORY) as f32;
        let is_first = self.usual_shares.is_empty();
        self.usual_shares.resize(SECTORS, 0.0);
        let (mut judged, mut upset) = (0.0, 0.0);
        for ((usual, returns), unexplained) in
            self.usual_shares.iter_mut().zip(tally.returns).zip(tally.unexplained)
        {
            if returns >= FEWEST_RETURNS {
                let rise = unexplained / returns - *usual;
                *usual += rise * if is_first { 1.0 } else { weight };
                judged += 1.0;
                upset += f32::from(rise > UPSET);
            }
        }
        // Someone who steps in front of a narrow view upsets a sector or two, and that is all there is.
        let is_knocked = !is_first && upset >= (KNOCKED * judged).max(5.0);
        if is_knocked {
            self.usual_shares.clear();
        }
        is_knocked
    }
}
