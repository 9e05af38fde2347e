//! Notices that the sensor has been covered or knocked.

use serde::{Deserialize, Serialize};

use super::clock::{Clock, SECOND, Ticks};

/// Returns nearer than this many metres come from a cover or from dirt on the window.
pub(super) const ARMS_LENGTH: f32 = 1.0;
/// The view is lost when it gives less than this share of its usual returns.
const BLIND_SHARE: f32 = 0.2;
/// It must stay lost this long to be more than a dropped frame.
const BLOCKED_AFTER: Ticks = 3 * SECOND / 10;
/// The usual number of returns is the mean over about this long.
const RETURNS_MEMORY: Ticks = 60 * SECOND;
/// The view is judged in this many sectors, each against its mean over about `SECTOR_MEMORY`.
pub(super) const SECTORS: usize = 72;
const SECTOR_MEMORY: Ticks = SECOND / 10;
/// A sector with fewer returns than this is not judged.
const FEWEST_RETURNS: f32 = 40.0;
/// A sector is dark when it gives less than this share of its usual returns. The view is partly covered once
/// sectors that used to give `COVERED` of all have been dark for longer than a bus takes to pass.
const DARK_SHARE: f32 = 0.05;
const COVERED: f32 = 0.25;
const COVERED_AFTER: Ticks = 3 * SECOND;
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
    /// Each sector's usual number of returns; empty until a scan has been seen.
    usual_counts: Vec<f32>,
    covered_for: Ticks,
}

/// The returns in each sector, given the turn around the sensor of every `stride`th.
pub(super) fn count_by_sector(stride: usize, turns: impl Iterator<Item = f32>) -> [f32; SECTORS] {
    let mut counts = [0.0; SECTORS];
    turns.for_each(|turn| counts[(turn * SECTORS as f32) as usize] += stride as f32);
    counts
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

    /// Takes a scan's `returns` from beyond arm's length in each sector. A dark sector's usual number is kept.
    pub fn look_for_cover(&mut self, returns: &[f32; SECTORS], step: Ticks) {
        if self.usual_counts.len() != SECTORS {
            self.usual_counts = returns.to_vec();
        }
        let (mut dark, all) = (0.0, self.usual_counts.iter().sum::<f32>());
        for (usual, &returns) in self.usual_counts.iter_mut().zip(returns) {
            if *usual >= FEWEST_RETURNS && returns < DARK_SHARE * *usual {
                dark += *usual;
            } else {
                *usual += (returns - *usual) * step as f32 / RETURNS_MEMORY as f32;
            }
        }
        self.covered_for =
            if dark > COVERED * all { self.covered_for.saturating_add(step) } else { 0 };
    }

    pub fn is_blocked(&self) -> bool {
        self.blind_for >= BLOCKED_AFTER || self.covered_for >= COVERED_AFTER
    }

    /// Whether the whole scene has shifted at once, by a scan's `returns` in each sector and those of them
    /// that are `unexplained`. If so, what was usual is forgotten.
    pub fn is_knocked(
        &mut self,
        returns: &[f32; SECTORS],
        unexplained: &[f32; SECTORS],
        clock: &Clock,
    ) -> bool {
        let weight = clock.step as f32 / (clock.step + SECTOR_MEMORY) as f32;
        let is_first = self.usual_shares.is_empty();
        self.usual_shares.resize(SECTORS, 0.0);
        let (mut judged, mut upset) = (0.0, 0.0);
        for ((usual, &returns), unexplained) in
            self.usual_shares.iter_mut().zip(returns).zip(unexplained)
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
            self.usual_counts.clear();
        }
        is_knocked
    }
}
