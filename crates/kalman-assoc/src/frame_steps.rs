//! The steps of [`MultiTracker::update`].

use perception_core::{Detection, StageError, Timestamp, TrackId};

use crate::{
    Associator, Candidates, Cost, History, Measurement, MotionModel, MultiTracker, SavedTracks,
};

/// Seconds of evidence that a track's first detection stands for.
const FIRST_SIGHT: f64 = 0.1;
/// The most seconds that one frame stands for, however long the step before it.
const LONGEST_SIGHT: f64 = 0.15;
/// The part of a step that is not held against a track until the frame has shown it missing, in
/// seconds. Without it, a sensor slower than a track's lifetime could never confirm one.
const GRACE: f64 = 3.0;
/// Seconds hidden after which a track's return tells as little of a score as a birth does.
const NOVEL_AFTER: f64 = 0.25;
/// Seconds of sightings that stand in for a good score where all scores are equal.
const FLAT_SIGHTINGS: f64 = 0.3;

impl<M: MotionModel, C: Cost<M>, A: Associator> MultiTracker<M, C, A> {
    /// Moves the tracks on to `time` and fills `matches`. If it fails, the tracks are as they were.
    pub(crate) fn associate(
        &mut self,
        time: Timestamp,
        detections: &[Detection<M::Shape>],
    ) -> Result<(), StageError> {
        let seconds = self.step_to(time);
        let (life, histories) = (&self.life, &self.tracks.histories);
        self.predicted.clone_from(&self.tracks.states);
        self.model.predict(&mut self.predicted, seconds);

        self.pairs.clear();
        self.matches.clear();
        self.matches.resize(histories.len(), None);
        let is_alive =
            |history: &History| life.keeps(history, time.seconds_since(history.last_seen) - GRACE);
        if histories.iter().any(is_alive) {
            let frame =
                Candidates { model: &self.model, states: &self.predicted, histories, detections };
            self.cost.pairs(&frame, &mut self.pairs)?;
            if seconds > GRACE {
                self.pairs.retain(|pair| histories.get(pair.row).is_none_or(is_alive));
            }
            self.associator.associate(&self.pairs, detections.len(), &mut self.matches)?;
        }
        if let Some(index) = self.matches.iter().flatten().find(|index| **index >= detections.len())
        {
            return Err(
                format!("the associator chose detection {index} of {}", detections.len()).into()
            );
        }
        std::mem::swap(&mut self.tracks.states, &mut self.predicted);
        self.tracks.time = Some(time);
        Ok(())
    }

    pub(crate) fn start_tracks(&mut self, time: Timestamp, detections: &[Detection<M::Shape>]) {
        self.is_taken.clear();
        self.is_taken.resize(detections.len(), false);
        self.matches.iter().flatten().for_each(|&index| self.is_taken[index] = true);
        let unmatched =
            || detections.iter().enumerate().filter(|(index, _)| !self.is_taken[*index]);
        if unmatched().next().is_none() {
            return;
        }
        let tracks = &mut self.tracks;
        self.predicted.clear();
        self.predicted.extend(self.model.start(&tracks.states, unmatched().map(|(_, new)| new)));
        for (state, (index, new)) in self.predicted.drain(..).zip(unmatched()) {
            tracks.states.push(state);
            tracks.histories.push(History::new(tracks.births, time, new.shape.center(), new.score));
            tracks.births += 1;
            self.matches.push(Some(index));
        }
    }

    pub(crate) fn weigh_evidence(
        &mut self,
        time: Timestamp,
        detections: &[Detection<M::Shape>],
        range: impl Fn(usize) -> f64,
    ) {
        let (tracks, life) = (&mut self.tracks, &self.life);
        let previous = tracks.detected.replace(time);
        let step = previous.map_or(FIRST_SIGHT, |last| time.seconds_since(last));
        tracks.scores.note(detections);
        let least_seen = if tracks.scores.are_flat(life.scores) { FLAT_SIGHTINGS } else { 0.0 };
        for ((history, state), index) in
            tracks.histories.iter_mut().zip(&tracks.states).zip(&self.matches)
        {
            history.is_hidden = index.is_none();
            let Some(index) = *index else {
                life.miss(history, step.min(LONGEST_SIGHT));
                continue;
            };
            let (detection, is_new) = (&detections[index], history.born == time);
            let step = if is_new { FIRST_SIGHT } else { step };
            let is_novel =
                previous.map(|last| is_new || last.seconds_since(history.last_seen) > NOVEL_AFTER);
            let strength = tracks.scores.strength(life.scores, detection, is_novel);
            history.observe(detection, time, step.min(LONGEST_SIGHT));
            history.seen_for += step;
            history.strays = if is_novel == Some(true) && !is_new {
                history.strays.saturating_add(1)
            } else {
                0
            };
            history.travelled = self.model.travelled(state).unwrap_or_else(|| {
                let center = self.model.estimate(state).shape.center();
                history.travelled.max((center - history.origin).xy().norm())
            });
            life.hit(history, strength, range(index), step.min(LONGEST_SIGHT));
            if history.id.is_none() && life.confirms(history, least_seen) {
                tracks.ids_given += 1;
                history.id = Some(TrackId(tracks.ids_given));
            }
        }
    }

    pub(crate) fn end_tracks(&mut self, time: Timestamp) {
        let SavedTracks { states, histories, .. } = &mut self.tracks;
        let mut kept = 0;
        for track in 0..histories.len() {
            let unseen = time.seconds_since(histories[track].last_seen);
            if self.life.keeps(&histories[track], unseen) && !self.model.has_ended(&states[track]) {
                if kept != track {
                    states.swap(kept, track);
                    histories.swap(kept, track);
                    self.matches.swap(kept, track);
                }
                kept += 1;
            }
        }
        states.truncate(kept);
        histories.truncate(kept);
        self.matches.truncate(kept);
    }
}
