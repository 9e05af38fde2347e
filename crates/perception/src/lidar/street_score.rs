use perception_core::{Pose, Track};
use perception_metrics::{GroundDistance, Sequence, TrackingScores, Truth};
use perception_sim::LidarFrame;

/// Scores tracks against the simulator's truth, by the distance between centres seen from above.
///
/// An object with fewer than [`MIN_POINTS`](Self::MIN_POINTS) points in a frame is neither right nor
/// wrong to report there.
pub struct StreetScore {
    sequence: Sequence<GroundDistance>,
    to_tracks: Pose,
    frames: u64,
}

impl StreetScore {
    /// The fewest points on an object that must be tracked.
    pub const MIN_POINTS: usize = 10;
    /// The farthest that a track may be from its object, in metres, as in the nuScenes benchmark.
    pub const MATCH_DISTANCE: f64 = 2.0;

    /// For tracks whose coordinates `to_tracks` leads to from the sensor's: the pipeline's mount, if it has one.
    pub fn new(to_tracks: Pose) -> Self {
        let distance = GroundDistance::new(Self::MATCH_DISTANCE).expect("the distance is positive");
        Self { sequence: Sequence::new(distance), to_tracks, frames: 0 }
    }

    /// Takes the next frame and the tracks made of it.
    pub fn push(
        &mut self,
        frame: &LidarFrame,
        tracks: &[Track],
    ) -> Result<(), perception_metrics::MetricError> {
        let truth = frame.objects.iter().map(|object| {
            let shape = object.track.shape.transformed(&self.to_tracks);
            Truth::new(object.track.id.0, shape).ignored_if(object.points < Self::MIN_POINTS)
        });
        self.sequence.push(self.frames, &truth.collect::<Vec<_>>(), tracks)?;
        self.frames += 1;
        Ok(())
    }

    /// The scores so far.
    pub fn scores(&self) -> TrackingScores {
        self.sequence.score()
    }
}

impl Default for StreetScore {
    fn default() -> Self {
        Self::new(Pose::identity())
    }
}
