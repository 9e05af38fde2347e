use std::collections::BTreeMap;

use perception_core::nalgebra::Vector2;

/// Seconds without a sample after which an id is taken to have left and come back.
const LONGEST_GAP: f64 = 1.5;

/// Where one object is over time, seen from above. It goes straight from each sample to the next.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Path {
    pub(super) samples: Vec<(f64, Vector2<f64>)>,
}

impl Path {
    /// The paths in `sightings` of an id, a time and a place, in any order. A path is cut where its
    /// id goes unseen for over 1.5 s. Sightings that are not finite or repeat a time are left out.
    pub fn gather(sightings: impl IntoIterator<Item = (u64, f64, Vector2<f64>)>) -> Vec<Self> {
        let mut by_id = BTreeMap::<_, Vec<_>>::new();
        for (id, time, place) in sightings {
            if (time + place.sum()).is_finite() {
                by_id.entry(id).or_default().push((time, place));
            }
        }
        let mut paths = Vec::new();
        for mut samples in by_id.into_values() {
            samples.sort_by(|a, b| a.0.total_cmp(&b.0));
            samples.dedup_by_key(|sample| sample.0);
            let runs = samples.chunk_by(|a, b| b.0 - a.0 <= LONGEST_GAP);
            paths.extend(runs.map(|run| Self { samples: run.to_vec() }));
        }
        paths
    }

    /// The time of the first sample, in seconds.
    pub fn start(&self) -> f64 {
        self.samples.first().map_or(0.0, |sample| sample.0)
    }

    /// The time of the last sample.
    pub fn end(&self) -> f64 {
        self.samples.last().map_or(0.0, |sample| sample.0)
    }

    /// Where the object is at `time`, if it is there at all.
    pub fn at(&self, time: f64) -> Option<Vector2<f64>> {
        /// Seconds by which a sum of steps may miss a sample's time.
        const SLACK: f64 = 1e-6;
        let next = self.samples.partition_point(|sample| sample.0 < time - SLACK);
        let (end, to) = *self.samples.get(next)?;
        if end <= time + SLACK {
            return Some(to);
        }
        let (start, from) = self.samples[next.checked_sub(1)?];
        Some(from.lerp(&to, (time - start) / (end - start)))
    }
}
