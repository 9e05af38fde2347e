use perception_core::{Box3, Detection, Pose, Timestamp, Track};

use crate::{Associator, Cost, Measurement, MotionModel, MultiTracker, TrackError};

impl<M: MotionModel<Shape = Box3>, C: Cost<M>, A: Associator> MultiTracker<M, C, A> {
    /// [`update`](Self::update) for a moving sensor: the detections are in its axes, `pose` carries
    /// those to the world's, and the tracks are in the world's.
    pub fn update_with_pose(
        &mut self,
        time: Timestamp,
        pose: &Pose,
        detections: &[Detection],
    ) -> Result<Vec<Track>, TrackError> {
        let turn = pose.rotation.to_rotation_matrix();
        let placed: Vec<_> = (detections.iter())
            .map(|detection| Detection {
                shape: detection.shape.transformed(pose),
                covariance: detection.covariance.map(|own| turn * own * turn.transpose()),
                ..detection.clone()
            })
            .collect();
        self.update_at_ranges(time, &placed, |index| detections[index].shape.range())
    }
}
