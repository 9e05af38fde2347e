//! Scores a stereo pipeline on the simulator's pairs.

use perception_core::nalgebra::Vector3;
use perception_core::{Class, Track, TrackState};
use perception_metrics::{GroundDistance, MetricError, Sequence, TrackingScores, Truth};
use perception_sim::StereoFrame;

/// Objects are scored out to this many metres.
const RANGE: f64 = 20.0;
/// The share of an object that must show for it to be scored. A track on one that shows less is neither right nor wrong.
const VISIBLE: f64 = 0.25;
/// A track within this many metres of an object is on it.
const MATCH_DISTANCE: f64 = 1.0;

/// The scores of pedestrian tracks against a rendered sequence's truth, on the ground: within 1 m, for people
/// inside 20 m of which a quarter or more shows.
pub struct RenderedScore {
    distance: GroundDistance,
    sequence: Sequence<GroundDistance>,
    frames: u64,
}

/// What is needed of a rendered frame to score it, without its images.
#[derive(Clone, Debug)]
pub struct RenderedTruth {
    objects: Vec<Track>,
    camera: Vector3<f64>,
}

impl RenderedTruth {
    /// The truth for a pipeline that is given the frame's pose, or for one that is not.
    pub fn new(frame: &StereoFrame, has_pose: bool) -> Self {
        if has_pose {
            return Self {
                objects: frame.world_truth(VISIBLE, RANGE),
                camera: frame.pose.translation.vector,
            };
        }
        Self { objects: frame.truth(VISIBLE, RANGE), camera: Vector3::zeros() }
    }
}

impl Default for RenderedScore {
    fn default() -> Self {
        let distance = || GroundDistance::new(MATCH_DISTANCE).expect("the distance is in range");
        Self { distance: distance(), sequence: Sequence::new(distance()), frames: 0 }
    }
}

impl RenderedScore {
    /// Adds the next frame.
    pub fn push(&mut self, truth: &RenderedTruth, tracks: &[Track]) -> Result<(), MetricError> {
        let is_person = |track: &&Track| track.class == Class::Pedestrian;
        let objects: Vec<_> = (truth.objects.iter().filter(is_person))
            .map(|object| {
                Truth::new(object.id.0, object.shape)
                    .ignored_if(object.state == TrackState::Coasting)
            })
            .collect();
        let tracks: Vec<_> = tracks.iter().filter(is_person).cloned().collect();
        let is_far = |index: usize| (tracks[index].shape.center - truth.camera).xy().norm() > RANGE;
        self.sequence.push_excusing(self.frames, &objects, &tracks, is_far)?;
        self.frames += 1;
        Ok(())
    }

    /// HOTA, MOTA, IDF1 and the rest.
    pub fn scores(&self) -> TrackingScores {
        self.sequence.score()
    }

    /// The mean distance of the matched tracks from their objects, in metres.
    pub fn mean_offset(&self) -> f64 {
        self.distance.metres(self.scores().clear.motp())
    }
}
