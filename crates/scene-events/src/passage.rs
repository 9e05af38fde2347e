//! One object's way over one line.

use perception_core::{Class, CountingLine, Crossing, Direction, EventKind, Timestamp, TrackId};
use serde::{Deserialize, Serialize};

use crate::belief::admits;
use crate::geometry::{Place, Segment};
use crate::ledger::Ledger;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Passage {
    pub line: usize,
    direction: Direction,
    pub time: Timestamp,
    /// Whether the object has gone past the hysteresis. Until then, a step back undoes the passage.
    pub complete: bool,
    counted_as: Option<Class>,
}

fn segment(line: &CountingLine) -> Segment {
    Segment(line.from, line.to)
}

impl Passage {
    /// Starts a passage, if `step` crosses the line.
    pub fn begin(
        lines: &[CountingLine],
        line: usize,
        step: Segment,
        time: Timestamp,
    ) -> Option<Self> {
        let gate = segment(&lines[line]);
        let direction = gate.side(step.1);
        let passage = Self { line, direction, time, complete: false, counted_as: None };
        gate.is_crossed_by(step).then_some(passage)
    }

    /// Takes a sighting, and says whether the passage stands.
    pub fn follow(&mut self, line: &CountingLine, place: Place) -> bool {
        if !self.complete {
            if segment(line).side(place) != self.direction {
                return false;
            }
            self.complete = segment(line).offset(place) >= line.hysteresis;
        }
        true
    }

    /// Completes the passage of a track that ends just over the line, if it began clear of it. The
    /// track that takes over, if any, begins on the far side and would not be counted.
    pub fn cut_short(&mut self, line: &CountingLine, start: Place) {
        self.complete |= segment(line).offset(start) >= line.hysteresis;
    }

    /// Makes the line's counts hold this passage as `class`, and as nothing else.
    pub fn count(&mut self, line: &CountingLine, id: TrackId, class: &Class, ledger: &mut Ledger) {
        let wanted = self.complete
            && admits(&line.classes, class)
            && line.direction.is_none_or(|only| only == self.direction);
        let class = wanted.then_some(class);
        if class == self.counted_as.as_ref() {
            return;
        }
        let before = std::mem::replace(&mut self.counted_as, class.cloned());
        let (direction, ago) = (self.direction, ledger.now.seconds_since(self.time));
        let mut enter = |class: Class, change, event: fn(Crossing) -> EventKind| {
            ledger.add((self.line, class.clone(), direction), change);
            ledger.raise(event(Crossing { line: line.name.clone(), id, class, direction, ago }));
        };
        if let Some(class) = before {
            enter(class, -1, EventKind::Retract);
        }
        if let Some(class) = class {
            enter(class.clone(), 1, EventKind::Cross);
        }
    }
}
