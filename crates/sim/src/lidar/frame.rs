use perception_core::{Frame, Pose, Track, TrackState};

use crate::Kind;

/// One actor as it really is, whether the LiDAR saw it or not.
#[derive(Clone, Debug, PartialEq)]
pub struct LidarObject {
    /// Its id, class, whole box and velocity, in the sensor's axes.
    pub track: Track,
    /// What it is, more finely than its class.
    pub kind: Kind,
    /// How many of the frame's points lie on it.
    pub points: usize,
}

/// One sweep and the truth about it.
#[derive(Clone, Debug, PartialEq)]
pub struct LidarFrame {
    /// What the sensor reports, in its own axes. Intensities run from 0 to 1.
    pub frame: Frame,
    /// For each point, the index in `objects` of what it lies on; `None` for scenery and rain.
    pub owners: Vec<Option<u32>>,
    /// Every actor in the world.
    pub objects: Vec<LidarObject>,
    /// From the sensor's axes to the world's, with any sway and bumps.
    pub pose: Pose,
}

impl LidarFrame {
    /// For each point, the object that it lies on.
    pub fn point_objects(&self) -> impl Iterator<Item = Option<&LidarObject>> {
        self.owners.iter().map(|owner| owner.and_then(|index| self.objects.get(index as usize)))
    }

    /// The actors as tracks to score against. Those with fewer than `min_points` points are
    /// `Coasting`, which scoring takes as neither right nor wrong.
    pub fn truth(&self, min_points: usize) -> Vec<Track> {
        (self.objects.iter())
            .map(|object| Track {
                state: if object.points < min_points {
                    TrackState::Coasting
                } else {
                    TrackState::Seen
                },
                ..object.track.clone()
            })
            .collect()
    }
}
