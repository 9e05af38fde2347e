//! One trait a stage. A call that fails must leave the stage as it was.

use crate::{Box3, ClassScores, Cluster, Detection, Prediction, Scan, Timestamp, Track};

/// Whatever error a stage has. The stages in this workspace box their own typed errors, which
/// `downcast_ref` gives back.
pub type StageError = Box<dyn std::error::Error + Send + Sync>;

/// Picks the points of a scan that are worth a closer look.
pub trait Filter: Send {
    /// The indices of the points to keep, ascending. `predicted` is in the scan's coordinates.
    fn filter(&mut self, scan: &Scan, predicted: &[Prediction]) -> Result<Vec<u32>, StageError>;

    /// Whether it has seen too little of the scene to be trusted: keeping no points then does not
    /// mean that nothing is there.
    fn is_learning(&self) -> bool {
        false
    }
}

/// Groups points into objects.
pub trait Clusterer: Send {
    /// The objects in `scan`; a point in none of them is noise. `predicted` is in the scan's coordinates.
    fn cluster(
        &mut self,
        scan: &Scan,
        predicted: &[Prediction],
    ) -> Result<Vec<Cluster>, StageError>;
}

/// Follows detections from frame to frame.
pub trait Tracker<Shape = Box3>: Send {
    /// Takes one frame's detections and returns the confirmed tracks.
    fn update(
        &mut self,
        time: Timestamp,
        detections: &[Detection<Shape>],
    ) -> Result<Vec<Track<Shape>>, StageError>;

    /// Where its objects are expected at `time`. A tracker that gives none still works in a
    /// pipeline, but the other stages then get no help from it.
    fn predict(&self, _time: Timestamp) -> Vec<Prediction<Shape>> {
        Vec::new()
    }

    /// Drops every track and forgets the time, as after a clock reset. Ids go on from where they were.
    fn reset(&mut self);
}

/// Says what objects are.
pub trait Classifier: Send {
    /// One answer for each of `objects`, which are lists of indices into `scan`. The whole scan is
    /// given so that a segmenter can fill this stage.
    fn classify(&mut self, scan: &Scan, objects: &[&[u32]])
    -> Result<Vec<ClassScores>, StageError>;
}
