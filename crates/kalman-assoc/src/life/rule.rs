use perception_core::{SettingError, check_range};
use serde::{Deserialize, Serialize};

use super::{History, Scores};

/// Room for rounding where sums of time steps meet a setting, in seconds.
pub(crate) const SLACK: f64 = 1e-6;
/// How far evidence can sink below zero, and rise above what confirms, in seconds. Narrow bounds let
/// a track's standing follow its latest detections. Chosen on KITTI, as are the next four.
const EVIDENCE_MARGINS: (f64, f64) = (0.05, 0.15);
/// The strength added for a detection well beyond `far_range`.
const FAR_BONUS: f64 = 0.4;
/// The steadiness from which a track is believed whatever its scores, and the most it can store.
const STEADY: (f64, f64) = (0.8, 1.5);
/// The least strength of a steady track's detections.
const STEADY_STRENGTH: f64 = 0.25;
/// The steadiness lost in a second unseen.
const UNSTEADINESS: f64 = 3.0;
/// Seconds seen that earn the whole `lifetime`. Without this, clutter keeps a false track alive.
const MATURITY: f64 = 1.0;
/// After so many lone detections in a row, a track lives unseen no longer than a tentative one. Its gate
/// widens while it is hidden, so it could otherwise live on clutter for ever.
const STRAYS: u8 = 2;
/// The probabilities at which the LiDAR thesis starts and ends a track.
const THESIS_PROBABILITIES: (f64, f64) = (0.5, 0.2);

/// How a track's claim to be real rises and falls.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub enum Existence {
    /// Seconds of evidence: a certain detection adds the time step, a weak one less, and a miss takes some away.
    /// A young track gets only a share of `lifetime`, and one that lives on lone detections only `tentative_lifetime`.
    Evidence,
    /// The LiDAR thesis's rule. A track is confirmed at birth with a probability of 0.5 and ends below
    /// 0.2. Each miss multiplies the probability by `decay`, and each hit does so to its complement.
    Probability {
        /// The factor for a frame.
        decay: f64,
    },
}

/// When tracks are confirmed, reported and ended. Times are in seconds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LifeSettings {
    /// The evidence that confirms a track. Its first detection counts for 0.1 s, so by default one clear
    /// detection will do; if all scores are equal, it takes 0.3 s of sightings as well.
    pub confirm_after: f64,
    /// How far a track must also have moved from where it was first seen; 0 for no such need.
    pub min_travel: f64,
    /// How long a confirmed track lives unseen. Under [`Existence::Evidence`], one that was seen for
    /// less than a second gets that share of it.
    pub lifetime: f64,
    /// How long a tentative track lives unseen.
    pub tentative_lifetime: f64,
    /// How long an unseen track is still reported, as coasting. No track is reported while its
    /// scores have driven its evidence below zero.
    pub report_coasting: f64,
    /// The evidence lost in each second unseen.
    pub miss_cost: f64,
    /// What the detector's scores mean.
    pub scores: Scores,
    /// The distance in metres around which real objects get low scores, and are forgiven them; 0 for never.
    pub far_range: f64,
    /// The rule that these settings feed.
    pub existence: Existence,
}

impl Default for LifeSettings {
    fn default() -> Self {
        Self {
            confirm_after: 0.03,
            min_travel: 0.0,
            lifetime: 2.0,
            tentative_lifetime: 0.2,
            report_coasting: 0.1,
            miss_cost: 0.4,
            scores: Scores::Learned,
            far_range: 48.0,
            existence: Existence::Evidence,
        }
    }
}

impl LifeSettings {
    pub(crate) fn check(&self) -> Result<(), SettingError> {
        const DAY: f64 = 86_400.0;
        check_range("confirm_after", self.confirm_after, 0.0..=DAY)?;
        check_range("min_travel", self.min_travel, 0.0..=1e6)?;
        check_range("lifetime", self.lifetime, 0.0..=DAY)?;
        check_range("tentative_lifetime", self.tentative_lifetime, 0.0..=DAY)?;
        check_range("report_coasting", self.report_coasting, 0.0..=DAY)?;
        check_range("miss_cost", self.miss_cost, 0.0..=1e3)?;
        check_range("far_range", self.far_range, 0.0..=1e6)?;
        if let Scores::Fixed { neutral, certain } = self.scores {
            check_range("certain", certain, 0.002..=1.0)?;
            check_range("neutral", neutral, 0.0..=certain - 0.001)?;
        }
        match self.existence {
            Existence::Evidence => Ok(()),
            Existence::Probability { decay } => check_range("decay", decay, 0.0..=1.0),
        }
    }

    /// Credits a track with a detection of this `strength`, `range` metres away, that counts for `seconds`.
    #[inline]
    pub(crate) fn hit(&self, history: &mut History, mut strength: f64, range: f64, seconds: f64) {
        if self.far_range > 0.0 {
            // From nothing at three quarters of `far_range` to all at five quarters.
            strength += FAR_BONUS * (2.0 * range / self.far_range - 1.5).clamp(0.0, 1.0);
        }
        if self.scores == Scores::Learned && history.steadiness + SLACK >= STEADY.0 {
            strength = strength.max(STEADY_STRENGTH);
        }
        history.steadiness = (history.steadiness + seconds).min(STEADY.1);
        (history.strength, history.sight) = (strength.clamp(-1.0, 1.0), seconds);
        history.evidence = match self.existence {
            Existence::Evidence => (history.evidence + history.strength * seconds)
                .clamp(-EVIDENCE_MARGINS.0, self.confirm_after + EVIDENCE_MARGINS.1),
            Existence::Probability { .. } if history.born == history.last_seen => {
                THESIS_PROBABILITIES.0
            }
            Existence::Probability { decay } => 1.0 - decay * (1.0 - history.evidence),
        };
    }

    /// Charges a track for `seconds` unseen.
    #[inline]
    pub(crate) fn miss(&self, history: &mut History, seconds: f64) {
        history.steadiness = (history.steadiness - UNSTEADINESS * seconds).max(0.0);
        history.evidence = match self.existence {
            // Being hidden uses up what speaks for a track, but does not speak against it.
            Existence::Evidence => {
                (history.evidence - self.miss_cost * seconds).max(history.evidence.min(0.0))
            }
            Existence::Probability { decay } => decay * history.evidence,
        };
    }

    /// Whether a tentative track is to be confirmed. It must also have been seen for `least_seen` seconds.
    #[inline]
    pub(crate) fn confirms(&self, history: &History, least_seen: f64) -> bool {
        let is_proven = history.evidence + SLACK >= self.confirm_after
            && history.seen_for + SLACK >= least_seen;
        (is_proven || self.existence != Existence::Evidence) && history.travelled >= self.min_travel
    }

    /// Whether a confirmed track that has gone `unseen` for that long is given out.
    #[inline]
    pub(crate) fn reports(&self, history: &History, unseen: f64) -> bool {
        unseen <= self.report_coasting + SLACK && history.evidence >= 0.0
    }

    /// Whether a track that has gone `unseen` for that long lives on.
    #[inline]
    pub(crate) fn keeps(&self, history: &History, unseen: f64) -> bool {
        let lifetime = match self.existence {
            Existence::Probability { .. } if history.evidence < THESIS_PROBABILITIES.1 => {
                return false;
            }
            _ if history.id.is_none() => self.tentative_lifetime,
            Existence::Probability { .. } => self.lifetime,
            Existence::Evidence if history.strays >= STRAYS => self.tentative_lifetime,
            Existence::Evidence => (self.lifetime * history.seen_for / MATURITY)
                .max(self.tentative_lifetime)
                .min(self.lifetime),
        };
        unseen <= lifetime + SLACK
    }
}
