use kalman_assoc::nalgebra::Vector2;
use kalman_assoc::{
    Box3, Detection, Measurement, StageError, Timestamp, Track, TrackError, TrackId, TrackState,
    Tracker,
};

use super::network::{Measurements, PublishedNetwork, SPAN, likeliest};
use super::wiring::{self, Algebra, Associated, HIDDEN, MEASUREMENTS, SLOTS};

/// The probability of existence from which a slot is reported. The thesis leaves it open.
const EXISTS: f32 = 0.6;

/// The whole published network as a tracker, fed its own output: ten slots, fifteen detections,
/// about 100 m around the origin, and one step a frame. It is here for comparison, and diverges as
/// the thesis found.
#[derive(Clone, Debug)]
pub struct PublishedTracker {
    network: PublishedNetwork,
    hidden: Vec<f32>,
    positions: Vec<f32>,
    existence: Vec<f32>,
    ids: [Option<TrackId>; SLOTS],
    ids_given: u64,
    time: Option<Timestamp>,
}

impl PublishedTracker {
    /// With all slots empty.
    pub fn new(network: PublishedNetwork) -> Self {
        let [hidden, positions, existence] = [HIDDEN, 2 * SLOTS, SLOTS].map(|len| vec![0.0; len]);
        Self { network, hidden, positions, existence, ids: [None; SLOTS], ids_given: 0, time: None }
    }
}

fn places(positions: &[f32]) -> Vec<Vector2<f32>> {
    positions.as_chunks().0.iter().map(|&[x, y]| Vector2::new(x, y)).collect()
}

impl Tracker for PublishedTracker {
    fn update(
        &mut self,
        time: Timestamp,
        detections: &[Detection],
    ) -> Result<Vec<Track>, StageError> {
        if let Some(previous) = self.time.filter(|previous| time <= *previous) {
            return Err(TrackError::TimeOrder { time, previous }.into());
        }
        if let Some(index) = detections.iter().position(|it| !it.shape.is_valid()) {
            let fault = format!("a box that cannot be tracked: {:?}", detections[index].shape);
            return Err(TrackError::Detection { index, fault }.into());
        }
        let seen = Measurements::new(detections)?;
        let predicted = wiring::predict(&mut self.network, &self.positions, &mut self.hidden);
        let choices = self.network.associate(&places(&predicted), &seen);
        let blend = |shares: &Vec<f32>| -> [f32; 2] {
            seen.0
                .iter()
                .zip(shares)
                .map(|(place, share)| place * *share)
                .sum::<Vector2<f32>>()
                .into()
        };
        let associated = Associated {
            measured: choices.iter().flat_map(blend).collect(),
            missing: choices.iter().flat_map(|shares| [shares[MEASUREMENTS]; 2]).collect(),
            existence: self.existence.iter().flat_map(|&share| [share; 2]).collect(),
        };
        let [positions, logits] =
            wiring::update(&mut self.network, &self.hidden, predicted, associated);
        let before = places(&std::mem::replace(&mut self.positions, positions));
        self.existence = PublishedNetwork::sigmoid(logits);
        let rate = self.time.replace(time).map_or(0.0, |last| 1.0 / time.seconds_since(last));

        let mut tracks = Vec::new();
        for (slot, place) in places(&self.positions).into_iter().enumerate() {
            // A slot that falls empty loses its id.
            let known = self.ids[slot].take();
            if self.existence[slot].is_nan() || self.existence[slot] < EXISTS {
                continue;
            }
            self.ids_given += u64::from(known.is_none());
            let id = *self.ids[slot].insert(known.unwrap_or(TrackId(self.ids_given)));
            let detection = Some(likeliest(&choices[slot])).filter(|&it| it < detections.len());
            let moved = known.map_or(Vector2::zeros(), |_| place - before[slot]);
            tracks.push(Track {
                state: detection.map_or(TrackState::Coasting, |_| TrackState::Seen),
                velocity: moved.cast::<f64>().push(0.0) * SPAN * rate,
                score: self.existence[slot],
                detection,
                ..Track::new(id, Box3::point(place.cast::<f64>().push(0.0) * SPAN))
            });
        }
        Ok(tracks)
    }

    fn reset(&mut self) {
        *self = Self { ids_given: self.ids_given, ..Self::new(self.network.clone()) };
    }
}
