//! Finds out whether a detector is noisier than the settings say.
//!
//! Each detection is compared with the line through the two before it, which owes nothing to the
//! filter. If over half miss it by more than the median that the assumed noise would give, that
//! noise is raised. Being a vote, this is not thrown by outliers.

use std::f64::consts::LN_2;

use nalgebra::Vector2;
use serde::{Deserialize, Serialize};

/// The share of the assumed variance that the misses are held to. Real errors last over several
/// frames, so most of them do not show from one to the next. Chosen on KITTI and PETS09.
const VISIBLE_SHARE: f64 = 0.25;
/// The most that the logarithm of the roughness changes in a frame.
const STEP: f64 = 0.3;
/// The most roughness: ten times the standard deviation in the settings.
const MOST_ROUGHNESS: f64 = 100.0;
/// Detections before a track has a vote. Shorter chains arise in clutter by chance.
const VOTING_HITS: u32 = 4;

/// One track's last two detections.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Jitter {
    /// The factor on the detector's variance. It is the same in every track.
    pub roughness: f64,
    position: Vector2<f64>,
    displacement: Vector2<f64>,
    /// The seconds that `displacement` took.
    seconds: f64,
    hits: u32,
}

impl Jitter {
    /// For a new track at `position`, which takes over what `other` has learned.
    #[inline]
    pub fn new(position: Vector2<f64>, other: Option<&Self>) -> Self {
        let roughness = other.map_or(1.0, |other| other.roughness);
        Self { roughness, position, displacement: Vector2::zeros(), seconds: 0.0, hits: 1 }
    }
}

/// One frame's votes.
#[derive(Default)]
pub(super) struct Ballot {
    rougher: u32,
    cast: u32,
}

impl Ballot {
    /// Takes in a track's next detection, `seconds` after its last. `variance` and `diffusion` are
    /// the measurement and process noise that are assumed on each axis.
    #[inline]
    pub fn cast(
        &mut self,
        track: &mut Jitter,
        position: Vector2<f64>,
        seconds: f64,
        variance: f64,
        diffusion: f64,
    ) {
        let displacement = position - track.position;
        if track.hits >= VOTING_HITS {
            let ratio = seconds / track.seconds;
            let expected = variance * (1.0 + (1.0 + ratio).powi(2) + ratio.powi(2))
                + diffusion * seconds.powi(2) * (seconds + track.seconds) / 3.0;
            let miss = (displacement - ratio * track.displacement).norm_squared();
            // 2 ln 2 is the median of a chi-square with two degrees of freedom.
            self.rougher += u32::from(miss > 2.0 * LN_2 * expected * VISIBLE_SHARE);
            self.cast += 1;
        }
        *track = Jitter {
            position,
            displacement,
            seconds,
            hits: track.hits.saturating_add(1),
            ..*track
        };
    }

    /// Moves every track's roughness by the result.
    #[inline]
    pub fn apply<'a>(self, tracks: impl Iterator<Item = &'a mut Jitter>) {
        // Two abstentions, so that a lone track moves it less than a crowd does.
        let majority = 2.0 * f64::from(self.rougher) - f64::from(self.cast);
        let factor = (STEP * majority / f64::from(self.cast + 2)).exp();
        tracks.for_each(|track| {
            track.roughness = (track.roughness * factor).clamp(1.0, MOST_ROUGHNESS)
        });
    }
}
