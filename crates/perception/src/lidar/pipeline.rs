use std::time::Instant;

use pc_filter::Crop;
use perception_core::{
    Clusterer, Event, Filter, Frame, Health, PointCloud, Prediction, Scan, Snapshot, StageError,
    Timestamp, Tracker,
};
#[cfg(feature = "viz")]
use perception_viz::Moment;
use scene_events::Monitor;

use super::fragments::{Completed, complete};
use super::level::Level;
use super::{LidarBuilder, LidarError, LidarOutput};
use crate::StageTimes;
use crate::labelling::Labeller;
use crate::site::{Watch, carry};

const SNAPSHOT: &str = "LiDAR pipeline 1";

/// Turns a fixed LiDAR's frames into labelled tracks, and those into events.
pub struct LidarPipeline {
    pub(super) level: Level,
    pub(super) filter: Box<dyn Filter>,
    pub(super) crop: Crop,
    pub(super) clusterer: Box<dyn Clusterer>,
    pub(super) tracker: Box<dyn Tracker>,
    pub(super) labeller: Labeller,
    pub(super) watch: Watch,
    pub(super) frames: u64,
    pub(super) times: StageTimes,
}

impl LidarPipeline {
    /// Starts with the default stages and settings.
    pub fn builder() -> LidarBuilder {
        LidarBuilder::default()
    }

    /// Takes the next frame.
    pub fn process(&mut self, frame: &Frame) -> Result<LidarOutput, LidarError> {
        let (start, time, times) = (Instant::now(), frame.time, &mut self.times);
        if let Some(previous) = self.watch.latest().filter(|previous| time <= *previous) {
            return Err(LidarError::TimeOrder { time, previous });
        }
        let raw = frame.cloud.scan(time)?;
        self.level.take(raw.points);
        let whole = self.level.upright(raw);
        let mut predicted = self.tracker.predict(time);
        self.labeller.recall(&mut predicted);
        let foreground =
            run(times, "filter", || select(&mut *self.filter, &self.crop, &whole, &predicted))?;
        if self.filter.health() == Health::Moved {
            self.tracker.reset();
        }
        let mut objects = PointCloud::default();
        let scan = whole.select(&foreground, &mut objects);
        let clusters = run(times, "cluster", || self.clusterer.cluster(&scan, &predicted))?;
        let detections: Vec<_> = clusters.iter().map(|cluster| cluster.detection.clone()).collect();
        let mut tracks = run(times, "track", || self.tracker.update(time, &detections))?;
        run(times, "classify", || {
            let due =
                tracks.iter().filter(|track| self.labeller.look(time, &clusters, track).is_some());
            match complete(&whole, &foreground, &clusters, due, &predicted) {
                None => self.labeller.label(&scan, &clusters, &mut tracks),
                Some(Completed { points, clusters }) => self.labeller.label(
                    &whole.select(&points, &mut PointCloud::default()),
                    &clusters,
                    &mut tracks,
                ),
            }
        })?;

        let to_output = self.level.to_output(frame.cloud.origin.position());
        tracks.iter_mut().for_each(|track| carry(track, &to_output));
        let mut events = self.watch.observe(time, self.filter.health(), &tracks)?;
        events.extend(self.level.note(raw, self.filter.health()).map(|kind| Event { time, kind }));
        self.frames += 1;
        times.record("total", start.elapsed());
        Ok(LidarOutput {
            time,
            tracks,
            events,
            health: self.watch.health(),
            foreground,
            objects,
            clusters,
        })
    }

    /// Ends every track and visit and forgets the time: call it at the end of a recording, or when the
    /// clock was set back. The background and the counts are kept, and more frames may follow.
    pub fn finish(&mut self) -> Vec<Event> {
        self.tracker.reset();
        self.labeller.reset();
        self.watch.finish()
    }

    /// The latest `frame` and its `output`, for a [`Replay`](perception_viz::Replay).
    #[cfg(feature = "viz")]
    pub fn moment<'a>(&'a self, frame: &'a Frame, output: &'a LidarOutput) -> Moment<'a> {
        let scan = self.level.as_output(Scan::new(&frame.cloud.points, frame.time));
        let sensor = self.level.to_output(frame.cloud.origin.position()).translation.vector;
        let moment = Moment::new(&scan, output.tracks()).with_origin(crate::Origin::Sensor(sensor));
        moment.with_foreground(output.foreground()).with_events(output.events())
    }

    /// The zones' occupancy and the lines' counts.
    pub fn monitor(&self) -> &Monitor {
        &self.watch.monitor
    }

    /// How many frames it has processed, those before a restart included.
    pub fn frames(&self) -> u64 {
        self.frames
    }

    /// The time of the latest frame.
    pub fn latest(&self) -> Option<Timestamp> {
        self.watch.latest()
    }

    /// How long `filter`, `cluster`, `track`, `classify` and the `total` have taken a frame.
    pub fn times(&self) -> &StageTimes {
        &self.times
    }

    /// The background, tracks, labels and counts, for [`LidarBuilder::resume`] after a restart.
    /// [`write_state`](crate::site::write_state) stores it.
    pub fn snapshot(&self) -> Result<Snapshot, StageError> {
        let stages = [self.filter.snapshot()?, self.tracker.snapshot()?, self.watch.snapshot()?];
        Ok(Snapshot::new(
            SNAPSHOT,
            &(self.frames, &self.level.attitude, stages, &self.labeller.state),
        )?)
    }

    pub(super) fn resume(&mut self, snapshot: &Snapshot) -> Result<(), StageError> {
        let (frames, attitude, [filter, tracker, watch], labels): (_, _, [Snapshot; 3], _) =
            snapshot.open(SNAPSHOT)?;
        if !self.level.suits(&attitude) {
            return Err("it was saved with a mount that is turned differently".into());
        }
        (self.frames, self.level.attitude, self.labeller.state) = (frames, attitude, labels);
        self.filter.resume(&filter)?;
        self.tracker.resume(&tracker)?;
        self.watch.resume(&watch)
    }
}

fn run<T>(
    times: &mut StageTimes,
    stage: &'static str,
    work: impl FnOnce() -> Result<T, StageError>,
) -> Result<T, LidarError> {
    times.time(stage, work).map_err(|source| LidarError::Stage { stage, source })
}

/// The crop comes second: it then tests few points, and the background still sees the whole scene.
fn select(
    filter: &mut dyn Filter,
    crop: &Crop,
    scan: &Scan,
    predicted: &[Prediction],
) -> Result<Vec<u32>, StageError> {
    let (mut kept, keeps) = (filter.filter(scan, predicted)?, crop.keeps());
    kept.retain(|&index| scan.points.get(index as usize).is_some_and(|point| keeps(*point)));
    Ok(kept)
}
