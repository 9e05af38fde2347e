//! What is known of one track in one frame, and whether one person could link two such sights.

use perception_core::nalgebra::Vector2;
use perception_core::{Class, SettingError, Timestamp, TrackId, check_range};
use serde::{Deserialize, Serialize};

use crate::looks::normalise;

/// How far a hidden person strays from their course: at once, and more each second. In body heights.
const STRAY: (f64, f64) = (0.3, 0.35);
/// Seconds for which a hidden person is expected to keep their course.
const COURSE_KEPT: f64 = 2.0;
/// The area in which a stranger would turn up, in square body heights: about a camera's view.
const VIEW_AREA: f64 = 60.0;
/// Seconds in which the odds of a person's return fall by a factor of e: most who are long gone have left.
const RETURN_TIME: f64 = 4.0;
/// The share of those who turn or stop while hidden.
const TURNING_SHARE: f64 = 0.15;

/// One track in one frame. Lengths are in any one unit, such as metres on the ground or pixels.
#[derive(Clone, Debug, PartialEq)]
pub struct Glimpse {
    /// The id that the tracker gave it.
    pub track: TrackId,
    /// Where it is.
    pub position: Vector2<f64>,
    /// How far it moves in a second.
    pub velocity: Vector2<f64>,
    /// Its height, which distances are measured against.
    pub height: f64,
    /// What it is. Tracks of two known classes are never joined.
    pub class: Class,
    /// How it looks, if a clean crop was embedded in this frame. Leave out crops that overlap
    /// another person. A vector of zeros, or with a NaN, counts as none.
    pub embedding: Option<Vec<f32>>,
}

impl Glimpse {
    /// A track that stands still, with no class or embedding.
    pub fn new(track: TrackId, position: impl Into<Vector2<f64>>, height: f64) -> Self {
        let (position, velocity) = (position.into(), Vector2::zeros());
        Self { track, position, velocity, height, class: Class::Unknown, embedding: None }
    }

    /// The same with this embedding.
    pub fn with_embedding(self, embedding: Vec<f32>) -> Self {
        Self { embedding: Some(embedding), ..self }
    }

    pub(crate) fn direction(&self) -> Option<Vec<f32>> {
        let mut direction = self.embedding.clone()?;
        normalise(&mut direction).then_some(direction)
    }

    pub(crate) fn at(&self, time: Timestamp) -> Waypoint {
        let Self { position, velocity, height, .. } = *self;
        Waypoint { time, position, velocity, height, class: self.class.clone() }
    }
}

/// Embeddings of two lengths, which cannot be compared.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("track {track} has an embedding of {found} numbers, but earlier ones have {expected}")]
pub struct EmbeddingLength {
    /// The track with the odd one.
    pub track: TrackId,
    /// Its length.
    pub found: usize,
    /// That of the others.
    pub expected: usize,
}

/// The length of every embedding in `glimpses`, which must be `known` if that is given.
pub(crate) fn common_length<'a>(
    mut known: Option<usize>,
    glimpses: impl IntoIterator<Item = &'a Glimpse>,
) -> Result<Option<usize>, EmbeddingLength> {
    for glimpse in glimpses {
        let Some(found) = glimpse.embedding.as_ref().map(Vec::len) else { continue };
        let expected = *known.get_or_insert(found);
        if found != expected {
            return Err(EmbeddingLength { track: glimpse.track, found, expected });
        }
    }
    Ok(known)
}

#[derive(Clone, Debug)]
pub(crate) struct Waypoint {
    pub time: Timestamp,
    position: Vector2<f64>,
    velocity: Vector2<f64>,
    height: f64,
    class: Class,
}

/// When two tracks are taken for one person.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct MatchConfig {
    /// The most seconds that a person can be away and get their id back.
    pub max_absence: f64,
    /// The fastest that they move meanwhile, in body heights a second, unless they were faster before.
    pub max_speed: f64,
    /// The log-odds, from looks and path together, that a match needs.
    pub min_evidence: f64,
    /// The log-odds by which it must beat the next candidate.
    pub margin: f64,
}

impl Default for MatchConfig {
    fn default() -> Self {
        Self { max_absence: 5.0, max_speed: 1.5, min_evidence: 3.0, margin: 1.0 }
    }
}

impl MatchConfig {
    pub(crate) fn check(&self) -> Result<(), SettingError> {
        check_range("max_absence", self.max_absence, 0.0..=86_400.0)?;
        check_range("max_speed", self.max_speed, 0.0..=1e3)?;
        check_range("min_evidence", self.min_evidence, -100.0..=100.0)?;
        check_range("margin", self.margin, 0.0..=100.0)
    }

    /// The log-odds, by place and time alone, that whoever was last seen at `from` is the one first
    /// seen at `to`. `None` if nobody could have walked it.
    pub(crate) fn path_evidence(&self, from: &Waypoint, to: &Waypoint) -> Option<f64> {
        let seconds = to.time.seconds_since(from.time);
        let is_alike =
            from.class == to.class || [&from.class, &to.class].contains(&&Class::Unknown);
        if seconds <= 0.0 || seconds > self.max_absence || !is_alike {
            return None;
        }
        let (height, step) = (from.height.midpoint(to.height), to.position - from.position);
        let course = (from.velocity + to.velocity) / 2.0;
        let kept = course * seconds.min(COURSE_KEPT);
        let miss = (step - kept).norm().min((step - course * seconds).norm()) / height;
        let reach = 2.0 * STRAY.0 + self.max_speed * seconds;
        let variance = (STRAY.0 + STRAY.1 * seconds).powi(2);
        let on_course = (-miss * miss / (2.0 * variance)).exp() / (2.0 * variance);
        let density = (1.0 - TURNING_SHARE) * on_course + TURNING_SHARE / (reach * reach);
        let evidence = (density * VIEW_AREA / std::f64::consts::PI).ln() - seconds / RETURN_TIME;
        (miss.min(step.norm() / height) <= reach && evidence.is_finite()).then_some(evidence)
    }
}
