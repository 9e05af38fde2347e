//! Gives an object its old id when it comes out from behind something.
//!
//! A track that has been unseen for seconds could be almost anywhere, and would seize on any stray
//! detection. So it is left to end, and a new track takes over its id once that has shown, by where
//! it is and how it moves, that it is the same object.

use std::collections::BTreeMap;

use nalgebra::{Vector2, Vector3};
use perception_core::{Timestamp, Track, TrackId, TrackState};
use serde::{Deserialize, Serialize};

/// Seconds over which the velocity that carries a hidden object on is averaged.
const COURSE_MEMORY: f64 = 3.0;
/// How far off its course an object may be, in metres, plus these shares of the way gone along and across it.
const OFF_COURSE: [f64; 3] = [1.5, 0.5, 0.25];
/// How much its velocity may differ, in m/s, plus this share of its speed.
const OFF_PACE: [f64; 2] = [0.9, 0.4];
/// Past this many metres or seconds unseen, a course says too little.
const LONGEST_WAY: f64 = 40.0;
const LONGEST_WALK: f64 = 20.0;
/// Below this speed in m/s an object was waiting, and may set off any way.
pub(super) const WAITING: f64 = 0.5;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Trace {
    /// The id that it is reported under; `None` once another track has taken that over.
    id: Option<TrackId>,
    seen: Timestamp,
    position: Vector2<f64>,
    course: Vector2<f64>,
    length: f64,
    is_waiting: bool,
}

impl Trace {
    /// How far `track` is from being this object at `time`, from 0 up to 1; `None` if it cannot be.
    fn misfit(&self, track: &Track, time: Timestamp) -> Option<f64> {
        let (seconds, velocity) = (time.seconds_since(self.seen), track.velocity.xy());
        let room = OFF_COURSE[0] + self.length.max(track.shape.size.x) / 4.0;
        let misfit = |way: Vector2<f64>, pace: f64| {
            let ahead =
                way.try_normalize(0.0).or(velocity.try_normalize(0.0)).unwrap_or(Vector2::x());
            let error = track.shape.center.xy() - self.position - way;
            let along = error.dot(&ahead) / (room + OFF_COURSE[1] * way.norm());
            let misfits = Vector3::new(
                along,
                error.perp(&ahead) / (OFF_COURSE[0] + OFF_COURSE[2] * way.norm()),
                pace,
            );
            (way.norm() <= LONGEST_WAY && misfits.amax() < 1.0)
                .then(|| misfits.norm_squared() / 3.0)
        };
        let pace =
            (velocity - self.course).norm() / (OFF_PACE[0] + OFF_PACE[1] * self.course.norm());
        let went_on = misfit((2.0 * self.course + velocity) * seconds / 3.0, pace)
            .filter(|_| seconds <= LONGEST_WALK);
        let waited = misfit(Vector2::zeros(), 0.5).filter(|_| self.is_waiting);
        went_on.into_iter().chain(waited).reduce(f64::min)
    }
}

/// What is remembered of each of the inner tracker's ids.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Reunion {
    traces: BTreeMap<TrackId, Trace>,
    ids_given: u64,
}

impl Reunion {
    /// The id under which the inner tracker's `id` is reported.
    pub fn reported(&self, id: TrackId) -> Option<TrackId> {
        self.traces.get(&id)?.id
    }

    /// Renames `tracks`, and remembers objects for `memory` seconds unseen.
    pub fn rename(&mut self, time: Timestamp, tracks: &mut Vec<Track>, memory: f64) {
        self.traces.retain(|_, trace| time.seconds_since(trace.seen) <= memory);
        let mut newcomers = Vec::new();
        for track in tracks.iter().filter(|track| track.state == TrackState::Seen) {
            let (position, velocity, length) =
                (track.shape.center.xy(), track.velocity.xy(), track.shape.size.x);
            let is_waiting = track.speed() < WAITING;
            let trace = self.traces.entry(track.id).or_insert(Trace {
                id: None,
                seen: time,
                position,
                course: velocity,
                length,
                is_waiting,
            });
            let seconds = time.seconds_since(trace.seen).min(COURSE_MEMORY);
            let course = trace.course.lerp(&velocity, seconds / (seconds + COURSE_MEMORY));
            *trace = Trace { id: trace.id, seen: time, position, course, length, is_waiting };
            newcomers.extend(trace.id.is_none().then_some(track));
        }
        if !newcomers.is_empty() {
            self.name(time, &newcomers);
        }
        tracks.retain_mut(|track| self.reported(track.id).map(|id| track.id = id).is_some());
    }

    /// Gives each of `newcomers` the id of the hidden object that it fits best, or else a new one.
    fn name(&mut self, time: Timestamp, newcomers: &[&Track]) {
        let mut hidden: Vec<_> =
            self.traces.values_mut().filter(|trace| trace.seen < time).collect();
        let mut names = Vec::new();
        for track in newcomers {
            let unclaimed = hidden.iter_mut().filter(|trace| trace.id.is_some());
            let fits = unclaimed.filter_map(|trace| Some((trace.misfit(track, time)?, trace)));
            let old =
                fits.min_by(|a, b| a.0.total_cmp(&b.0)).and_then(|(_, trace)| trace.id.take());
            let id = old.unwrap_or_else(|| {
                self.ids_given += 1;
                TrackId(self.ids_given)
            });
            names.push((track.id, id));
        }
        for (inner, id) in names {
            self.traces.entry(inner).and_modify(|trace| trace.id = Some(id));
        }
    }

    /// Forgets every object. Ids go on from where they were.
    pub fn reset(&mut self) {
        self.traces.clear();
    }
}
