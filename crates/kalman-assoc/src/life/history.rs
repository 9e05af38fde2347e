use nalgebra::Vector3;
use perception_core::{Class, ClassEvidence, Detection, Timestamp, TrackId};
use serde::{Deserialize, Serialize};

/// Seconds over which a track's score and looks follow its detections.
const MEMORY: f64 = 1.0;
/// Seconds over which old class evidence fades.
const CLASS_MEMORY: f64 = 10.0;

/// What is known of a track besides its motion.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct History {
    pub(crate) id: Option<TrackId>,
    /// Tells tracks apart before they have ids, and ascends in order of birth.
    pub(crate) serial: u64,
    pub(crate) born: Timestamp,
    pub(crate) last_seen: Timestamp,
    /// How sure it is to be real, in the units of the [`Existence`](crate::Existence) rule.
    pub(crate) evidence: f64,
    /// The strength of its latest detection, and the seconds that it counted for.
    pub(crate) strength: f64,
    pub(crate) sight: f64,
    /// Seconds lately seen, less a multiple of those unseen.
    pub(crate) steadiness: f64,
    /// The seconds of all the steps that ended with it seen.
    pub(crate) seen_for: f64,
    /// Whether the latest frame had no detection for it.
    pub(crate) is_hidden: bool,
    /// How many of its latest detections in a row each came out of nowhere, after a time hidden.
    pub(crate) strays: u8,
    pub(crate) score: f32,
    pub(crate) travelled: f64,
    pub(crate) origin: Vector3<f64>,
    classes: ClassEvidence,
    /// Of unit length, or empty.
    appearance: Vec<f32>,
}

impl History {
    pub(crate) fn new(serial: u64, time: Timestamp, origin: Vector3<f64>, score: f32) -> Self {
        Self {
            id: None,
            serial,
            born: time,
            last_seen: time,
            evidence: 0.0,
            strength: 0.0,
            sight: 0.0,
            is_hidden: false,
            seen_for: 0.0,
            steadiness: 0.0,
            strays: 0,
            score,
            travelled: 0.0,
            origin,
            classes: ClassEvidence::default(),
            appearance: Vec::new(),
        }
    }

    /// The track's id, or `None` while it is tentative.
    pub fn id(&self) -> Option<TrackId> {
        self.id
    }

    /// When a detection last fed it.
    pub fn last_seen(&self) -> Timestamp {
        self.last_seen
    }

    /// Its class, by the evidence so far.
    pub fn class(&self) -> &Class {
        self.classes.leader()
    }

    /// The running mean of its embeddings, of unit length; empty if it has had none.
    pub fn appearance(&self) -> &[f32] {
        &self.appearance
    }

    /// The share of its class evidence that speaks against `class`; zero if either is unknown.
    #[inline]
    pub fn class_conflict(&self, class: &Class) -> f32 {
        let total = if *class == Class::Unknown { 0.0 } else { self.classes.total() };
        if total > 0.0 { 1.0 - self.classes.weight(class) / total } else { 0.0 }
    }

    /// The cosine between its looks and the detection's, if both have any.
    #[inline]
    pub fn likeness<Shape>(&self, detection: &Detection<Shape>) -> Option<f32> {
        let seen = detection.appearance.as_ref().filter(|_| !self.appearance.is_empty())?;
        Some(dot(&self.appearance, seen) / length(seen)?)
    }

    /// Takes in a detection that counts for `seconds`.
    #[inline]
    pub(crate) fn observe<Shape>(
        &mut self,
        detection: &Detection<Shape>,
        time: Timestamp,
        seconds: f64,
    ) {
        self.last_seen = time;
        let gain = (seconds / (seconds + MEMORY)) as f32;
        self.score += gain * (detection.score - self.score);
        if detection.class != Class::Unknown {
            self.classes.fade((1.0 - seconds / CLASS_MEMORY) as f32);
            self.classes.add(&detection.class, detection.score.max(f32::EPSILON));
        }
        if let Some(seen) = &detection.appearance
            && let Some(seen_length) = length(seen)
        {
            self.appearance.resize(seen.len(), 0.0);
            for (mean, value) in self.appearance.iter_mut().zip(seen) {
                *mean += gain * (value / seen_length - *mean);
            }
            let mean_length = length(&self.appearance).unwrap_or(1.0);
            self.appearance.iter_mut().for_each(|mean| *mean /= mean_length);
        }
    }
}

/// Summed in eight lanes, which the compiler can keep in one vector.
fn dot(a: &[f32], b: &[f32]) -> f32 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<8>(), b.as_chunks::<8>());
    let sums = (a.iter().zip(b))
        .fold([0.0; 8], |sums, (a, b)| std::array::from_fn(|lane| sums[lane] + a[lane] * b[lane]));
    sums.into_iter().chain(a_rest.iter().zip(b_rest).map(|(a, b)| a * b)).sum()
}

/// `None` for a vector that has no direction.
fn length(vector: &[f32]) -> Option<f32> {
    Some(dot(vector, vector).sqrt()).filter(|length| length.is_normal())
}
