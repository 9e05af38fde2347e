//! One trait a stage. A call that fails must leave the stage as it was.

use std::any::type_name;

use crate::{
    Box3, ClassScores, Cluster, Detection, Health, Prediction, Scan, Snapshot, SnapshotError,
    Timestamp, Track,
};

/// Whatever error a stage has. The stages in this workspace box their own typed errors, which
/// `downcast_ref` gives back.
pub type StageError = Box<dyn std::error::Error + Send + Sync>;

/// Picks the points of a scan that are worth a closer look.
pub trait Filter: Send {
    /// The indices of the points to keep, ascending. `predicted` is in the scan's coordinates.
    fn filter(&mut self, scan: &Scan, predicted: &[Prediction]) -> Result<Vec<u32>, StageError>;

    /// How the sensor stood as of the latest scan. Unless it is ready, keeping no points does not
    /// mean that nothing is there.
    fn health(&self) -> Health {
        Health::Ready
    }

    /// What it has learned, so that a restart can [`resume`](Self::resume) from it.
    fn snapshot(&self) -> Result<Snapshot, StageError> {
        Err(SnapshotError::Unsupported(type_name::<Self>()).into())
    }

    /// Goes on from `snapshot` as if it had never stopped.
    fn resume(&mut self, _snapshot: &Snapshot) -> Result<(), StageError> {
        Err(SnapshotError::Unsupported(type_name::<Self>()).into())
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

    /// What it has learned, so that a restart can [`resume`](Self::resume) from it.
    fn snapshot(&self) -> Result<Snapshot, StageError> {
        Err(SnapshotError::Unsupported(type_name::<Self>()).into())
    }

    /// Goes on from `snapshot` as if it had never stopped.
    fn resume(&mut self, _snapshot: &Snapshot) -> Result<(), StageError> {
        Err(SnapshotError::Unsupported(type_name::<Self>()).into())
    }
}

/// Says what objects are.
pub trait Classifier: Send {
    /// One answer for each of `objects`, which are lists of indices into `scan`. The whole scan is
    /// given so that a segmenter can fill this stage.
    fn classify(&mut self, scan: &Scan, objects: &[&[u32]])
    -> Result<Vec<ClassScores>, StageError>;
}
