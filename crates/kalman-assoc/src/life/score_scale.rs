//! Turns scores into evidence. Detectors use the range from 0 to 1 very differently: one gives a
//! clear object 0.85, and another gives that to a hedge. What tells them apart without labels is that
//! false detections come out of nowhere, while true ones mostly continue a track.

use nalgebra::{Matrix2, Vector2};
use perception_core::{Class, Detection};
use serde::{Deserialize, Serialize};

/// What a detection's score says about its object being real.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub enum Scores {
    /// The tracker learns it for each class as it goes, from how often each score starts a new track.
    Learned,
    /// Scores have a known meaning.
    Fixed {
        /// The score that speaks neither for nor against a track.
        neutral: f32,
        /// The score from which a detection counts in full.
        certain: f32,
    },
}

/// Classes past this many share the last one's calibration.
const MAX_CLASSES: usize = 128;
/// Log-odds are cut off here, because many detectors round their best scores to exactly 1.
const MOST_LOG_ODDS: f64 = 8.0;
/// Scores above these log-odds are not learned from: what is novel there is a real arrival.
const MOST_DOUBTFUL: f64 = 4.0;
/// The log-odds of being novel at which a detection is about as often false as true. On KITTI's
/// training split and on PETS09, this holds for detectors whose scores differ widely.
const NEUTRAL_NOVELTY: f64 = -1.8;
/// How far below that a detection counts in full.
const NOVELTY_SPAN: f64 = 5.0;
/// The strength of a detection while all scores are equal.
const FLAT_STRENGTH: f64 = 0.75;

#[inline]
fn log_odds(score: f32) -> f64 {
    f64::from((score / (1.0 - score)).ln()).clamp(-MOST_LOG_ODDS, MOST_LOG_ODDS)
}

/// What the tracker has learned of its detector's scores.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct SeenScores {
    first: Option<f32>,
    /// Whether any score has differed from the first.
    vary: bool,
    classes: Vec<(Class, Novelty)>,
}

impl SeenScores {
    pub fn note<Shape>(&mut self, detections: &[Detection<Shape>]) {
        self.vary = self.vary
            || detections.iter().any(|seen| *self.first.get_or_insert(seen.score) != seen.score);
    }

    /// Whether the scores are to be learned but have all been the same, and so say nothing.
    #[inline]
    pub fn are_flat(&self, scores: Scores) -> bool {
        scores == Scores::Learned && !self.vary
    }

    /// How strongly `detection` speaks for its track: 0 is neutral and 1 is certain. `is_novel` says
    /// whether it came out of nowhere, if that is known, and is learned from.
    #[inline]
    pub fn strength<Shape>(
        &mut self,
        scores: Scores,
        detection: &Detection<Shape>,
        is_novel: Option<bool>,
    ) -> f64 {
        let odds = log_odds(detection.score);
        match scores {
            Scores::Fixed { neutral, certain } => {
                (odds - log_odds(neutral)) / (log_odds(certain) - log_odds(neutral)).max(1e-3)
            }
            Scores::Learned if !self.vary => FLAT_STRENGTH,
            Scores::Learned => {
                let novelty = self.novelty(&detection.class);
                let novel_odds = novelty.log_odds(odds);
                if let Some(is_novel) = is_novel.filter(|_| odds <= MOST_DOUBTFUL) {
                    novelty.learn(odds, is_novel);
                }
                (NEUTRAL_NOVELTY - novel_odds) / NOVELTY_SPAN
            }
        }
    }

    #[inline]
    fn novelty(&mut self, class: &Class) -> &mut Novelty {
        let known = self.classes.iter().position(|(known, _)| known == class);
        if known.is_none() && self.classes.len() < MAX_CLASSES {
            self.classes.push((class.clone(), Novelty::PRIOR));
        }
        let index = known.unwrap_or(self.classes.len() - 1);
        &mut self.classes[index].1
    }
}

/// The log-odds that a detection is novel, as a line in the log-odds of its score: logistic
/// regression, one sample at a time, with a Gaussian belief about the intercept and the slope.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Novelty {
    line: Vector2<f64>,
    covariance: Matrix2<f64>,
}

impl Novelty {
    /// Neutral at a score of 0.73, give or take much: the middle of the detectors measured.
    const PRIOR: Self =
        Self { line: Vector2::new(-1.0, -0.8), covariance: Matrix2::new(1.0, 0.0, 0.0, 0.03) };
    /// A better score is always better evidence, whatever a short run of samples says.
    const FLATTEST_SLOPE: f64 = -0.4;
    /// The share of the prior's doubt that returns with each sample, so that learning never stops.
    const FORGETTING: f64 = 1e-5;

    #[inline]
    fn log_odds(&self, odds: f64) -> f64 {
        self.line.x + self.line.y * odds
    }

    #[inline]
    fn learn(&mut self, odds: f64, is_novel: bool) {
        let input = Vector2::new(1.0, odds);
        let expected = 1.0 / (1.0 + (-self.log_odds(odds)).exp());
        let (spread, weight) = (self.covariance * input, expected * (1.0 - expected));
        let shrink = 1.0 / (1.0 + weight * input.dot(&spread));
        self.line += spread * shrink * (f64::from(is_novel) - expected);
        self.line.y = self.line.y.min(Self::FLATTEST_SLOPE);
        self.covariance -= spread * spread.transpose() * (weight * shrink);
        self.covariance += (Self::PRIOR.covariance - self.covariance) * Self::FORGETTING;
    }
}
