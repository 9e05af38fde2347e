//! What the answers so far say of one track.

use std::collections::VecDeque;

use perception_core::nalgebra::Vector2;
use perception_core::{Box3, Class, ClassEvidence, ClassScores, Timestamp, Track};
use pointnet::decide;
use serde::{Deserialize, Serialize};

use super::{LabellingConfig, Rule};

/// The thesis's vote (its section 5.4).
const VOTE_FRAMES: usize = 10;
const VOTES_NEEDED: usize = 8;
/// An answer from fewer points counts for less: this is where the classifier's accuracy levels off.
const FULL_WEIGHT_POINTS: f32 = 50.0;
/// A first label needs half a sure answer.
const LEAST_WEIGHT: f32 = 0.5;
/// A class is settled by three sure answers, if it holds this share of all evidence.
const SETTLED_WEIGHT: f32 = 2.5;
const SETTLED_SHARE: f32 = 0.75;
/// This much of an answer against the label unsettles it.
const DOUBT: f32 = 0.1;
/// A track still open after this many looks is ambiguous, and the next frame will hardly differ:
/// from then on it is looked at only three times as often as a settled one.
const EAGER_LOOKS: u32 = 5;
/// What has come this many metres is no bush or bin. An answer of `other` then mostly means that it was
/// seen in part or with a neighbour, and counts for this share.
const TRAVELLED: f64 = 3.0;
const OTHER_SHARE: f32 = 0.05;
/// A box this tall, in metres, shows where a person's head is. A lower head is followed by this share a frame.
const UPRIGHT: f64 = 1.1;
const HEAD_GAIN: f64 = 0.05;
/// A pedestrian whose top sinks by the first of these many metres has stooped, or is now their dog. They
/// are back once it is within the second.
const STOOP: [f64; 2] = [0.5, 0.4];

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Opinion {
    pub label: Class,
    /// When the tracker last reported the track.
    pub reported: Timestamp,
    /// Where it was first reported, and whether it has been far from there.
    origin: Option<Vector2<f64>>,
    has_travelled: bool,
    evidence: ClassEvidence,
    /// The answers since the last that bore the label out.
    dissent: ClassEvidence,
    /// The height of its top when it last stood upright.
    head: Option<f64>,
    /// The evidence from before it stooped.
    shelved: Option<ClassEvidence>,
    votes: VecDeque<Class>,
    looks: u32,
    last_look: Timestamp,
    last_points: usize,
}

impl Opinion {
    /// Takes a report of the track.
    pub fn note(&mut self, time: Timestamp, track: &Track) {
        let place = track.shape.center.xy();
        self.reported = time;
        self.has_travelled |= (place - *self.origin.get_or_insert(place)).norm() > TRAVELLED;
    }

    /// Takes a pedestrian's label away while the track is much lower than it was, so that it must be earned again.
    pub fn check_stature(&mut self, shape: &Box3) {
        let sunk = self.head.map_or(0.0, |head| head - shape.top());
        if let Some(evidence) = self.shelved.take_if(|_| sunk < STOOP[1])
            && self.label == Class::Unknown
        {
            (self.label, self.evidence, self.looks) = (Class::Pedestrian, evidence, 0);
        }
        if self.shelved.is_some() {
            return;
        }
        if shape.size.z >= UPRIGHT {
            self.head = Some(shape.top() + (1.0 - HEAD_GAIN) * sunk.max(0.0));
        } else if self.label == Class::Pedestrian && sunk > STOOP[0] {
            self.shelved = Some(std::mem::take(&mut self.evidence));
            (self.label, self.dissent, self.looks) = (Class::Unknown, ClassEvidence::default(), 0);
        }
    }

    /// Whether the track, now seen with this many `points`, should be classified.
    pub fn wants_look(&self, config: &LabellingConfig, time: Timestamp, points: usize) -> bool {
        let weight = self.evidence.weight(&self.label);
        let is_settled = weight >= SETTLED_WEIGHT
            && weight >= SETTLED_SHARE * self.evidence.total()
            && self.dissent.total() < DOUBT;
        let interval = match is_settled {
            true => config.recheck_every,
            false if self.looks < EAGER_LOOKS => 0.0,
            false => config.recheck_every / 3.0,
        };
        config.rule == Rule::Vote
            || points >= 2 * self.last_points
            || time.seconds_since(self.last_look).abs() >= interval
    }

    pub fn add_evidence(
        &mut self,
        config: &LabellingConfig,
        time: Timestamp,
        points: usize,
        scores: &ClassScores,
    ) {
        let elapsed = time.seconds_since(self.last_look).abs();
        self.evidence.fade((-elapsed / config.half_life).exp2() as f32);
        let weight = (points as f32 / FULL_WEIGHT_POINTS).min(1.0);
        for (class, probability) in &scores.probabilities {
            let share =
                if self.has_travelled && *class == Class::Other { OTHER_SHARE } else { 1.0 };
            self.evidence.add(class, share * weight * probability);
            self.dissent.add(class, share * weight * probability);
        }
        if scores.best().is_some_and(|(best, _)| *best == self.label) {
            self.dissent = ClassEvidence::default();
        } else if self.dissent.weight(self.dissent.leader()) >= SETTLED_WEIGHT {
            // Its id has most likely passed to another object, of which the old answers say nothing.
            self.evidence = std::mem::take(&mut self.dissent);
        }
        let leader = self.evidence.leader();
        if self.evidence.weight(leader) > (self.evidence.total() / 2.0).max(LEAST_WEIGHT) {
            self.label = leader.clone();
        }
        (self.looks, self.last_look, self.last_points) =
            (self.looks.saturating_add(1), time, points);
    }

    /// Counts one frame, in which the track was classified or not seen.
    pub fn add_vote(&mut self, scores: Option<&ClassScores>) {
        self.votes.truncate(VOTE_FRAMES - 1);
        self.votes.push_front(scores.map_or(Class::Unknown, decide));
        let wins =
            |class: &&Class| self.votes.iter().filter(|vote| vote == class).count() >= VOTES_NEEDED;
        self.label = self.votes.iter().find(wins).cloned().unwrap_or_default();
    }
}
