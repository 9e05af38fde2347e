use perception_core::{Cluster, Event, Health, PointCloud, Scan, Timestamp, Track};

/// What the pipeline made of one frame.
#[derive(Clone, Debug)]
pub struct LidarOutput {
    pub(super) time: Timestamp,
    pub(super) tracks: Vec<Track>,
    pub(super) events: Vec<Event>,
    pub(super) health: Health,
    pub(super) foreground: Vec<u32>,
    pub(super) objects: PointCloud,
    pub(super) clusters: Vec<Cluster>,
}

impl LidarOutput {
    /// The confirmed tracks: in the site's coordinates if a mount is set, and else in the recording's.
    pub fn tracks(&self) -> &[Track] {
        &self.tracks
    }

    /// What the frame raised in zones, on lines, and about the sensor.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// The sensor's state. Unless it is ready, no tracks does not mean an empty scene.
    pub fn health(&self) -> Health {
        self.health
    }

    /// The indices of the frame's points that are not background.
    pub fn foreground(&self) -> &[u32] {
        &self.foreground
    }

    /// Those points as the clusterer saw them: around the sensor, and turned upright.
    pub fn objects(&self) -> Scan<'_> {
        Scan {
            points: &self.objects.points,
            intensity: self.objects.intensity.as_deref(),
            time: self.time,
        }
    }

    /// The clusters of [`objects`](Self::objects), which [`Track::detection`] indexes.
    pub fn clusters(&self) -> &[Cluster] {
        &self.clusters
    }
}
