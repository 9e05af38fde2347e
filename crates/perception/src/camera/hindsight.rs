//! A whole recording's tracks, repaired and with their gaps filled.

use std::collections::HashMap;

use perception_core::{Timestamp, Track, TrackState};
use reid::{EmbeddingLength, Repair};
use stereo_track::Figure;

use super::following::{Fed, glimpse, sighting_of};

type Frames = Vec<Vec<Track<Figure>>>;

pub(super) struct Hindsight {
    repair: Repair,
    max_gap: f64,
    times: Vec<Timestamp>,
    tracks: Frames,
    fed: Vec<Vec<Fed>>,
}

impl Hindsight {
    pub fn new(repair: Repair, max_gap: f64) -> Self {
        Self { repair, max_gap, times: Vec::new(), tracks: Vec::new(), fed: Vec::new() }
    }

    pub fn record(&mut self, time: Timestamp, tracks: Vec<Track<Figure>>, fed: Vec<Fed>) {
        self.times.push(time);
        self.tracks.push(tracks);
        self.fed.push(fed);
    }

    /// `smoothed` are the tracker's own second thoughts, if it has any.
    pub fn finish(self, smoothed: Option<Frames>) -> Result<Frames, EmbeddingLength> {
        let mut frames =
            smoothed.filter(|all| all.len() == self.times.len()).unwrap_or(self.tracks);
        frames.iter_mut().for_each(|tracks| tracks.retain(|track| track.state == TrackState::Seen));
        let glimpses: Vec<_> = (self.times.iter().zip(&frames).zip(&self.fed))
            .map(|((time, tracks), fed)| {
                (*time, tracks.iter().map(|track| glimpse(track, fed)).collect())
            })
            .collect();
        for ((tracks, ids), fed) in
            frames.iter_mut().zip(self.repair.run(&glimpses)?).zip(&self.fed)
        {
            for (track, id) in tracks.iter_mut().zip(ids) {
                (track.id, track.detection) = (id, sighting_of(track, fed));
            }
        }
        fill_gaps(&mut frames, &self.times, self.max_gap);
        Ok(frames)
    }
}

/// Draws each track in a straight line through the frames in which it was hidden.
fn fill_gaps(frames: &mut Frames, times: &[Timestamp], max_gap: f64) {
    let mut last_seen = HashMap::new();
    for frame in 0..frames.len() {
        let (earlier, rest) = frames.split_at_mut(frame);
        for track in &rest[0] {
            let Some((then, before)) = last_seen.insert(track.id, (frame, track.shape)) else {
                continue;
            };
            let gap = times[frame].seconds_since(times[then]);
            for hidden in (then + 1..frame).take_while(|_| gap > 0.0 && gap <= max_gap) {
                let shape =
                    before.between(&track.shape, times[hidden].seconds_since(times[then]) / gap);
                let state = TrackState::Coasting;
                earlier[hidden].push(Track { shape, state, detection: None, ..track.clone() });
            }
        }
    }
    frames.iter_mut().for_each(|tracks| tracks.sort_by_key(|track| track.id));
}
