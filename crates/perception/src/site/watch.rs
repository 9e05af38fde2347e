use perception_core::{Event, EventKind, Health, Snapshot, StageError, Timestamp, Track};
use scene_events::Monitor;
use serde::{Deserialize, Serialize};

/// Seconds that a tracker needs to confirm what a sensor that has just become ready shows it.
const CONFIRMING: f64 = 1.0;
/// A step this many times the usual one has lost frames in it.
const LONG_STEP: f64 = 1.8;
/// The share by which each step moves the usual one.
const STEP_GAIN: f64 = 0.1;
const SNAPSHOT: &str = "site watch 1";

/// Raises a site's events: those of its zones and lines, and those of its sensor.
#[derive(Clone, Debug)]
pub(crate) struct Watch {
    pub monitor: Monitor,
    sensor: Sensor,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Sensor {
    latest: Option<Timestamp>,
    usual_step: Option<f64>,
    announced: Option<Health>,
    /// When it was last anything but ready.
    troubled: Option<Timestamp>,
}

impl Watch {
    pub fn new(settings: scene_events::Settings) -> Result<Self, scene_events::Error> {
        Ok(Self { monitor: Monitor::new(settings)?, sensor: Sensor::default() })
    }

    /// The time of the latest frame.
    pub fn latest(&self) -> Option<Timestamp> {
        self.sensor.latest
    }

    /// The health as of the latest frame. It is ready only once tracks have had time to appear.
    pub fn health(&self) -> Health {
        self.sensor.announced.unwrap_or(Health::Learning)
    }

    /// Takes a frame later than the one before, with its tracks in the site's coordinates.
    pub fn observe(
        &mut self,
        time: Timestamp,
        health: Health,
        tracks: &[Track],
    ) -> Result<Vec<Event>, scene_events::Error> {
        let mut sensor = self.sensor;
        let kinds = [sensor.note_step(time), sensor.note_health(time, health)];
        let mut events: Vec<_> =
            kinds.into_iter().flatten().map(|kind| Event { time, kind }).collect();
        events.extend_from_slice(self.monitor.update(
            time,
            sensor.announced.unwrap_or(health),
            tracks,
        )?);
        self.sensor = sensor;
        Ok(events)
    }

    /// Ends every visit and forgets the time. The counts are kept.
    pub fn finish(&mut self) -> Vec<Event> {
        (self.sensor.latest, self.sensor.troubled) = (None, None);
        self.monitor.finish().to_vec()
    }

    pub fn snapshot(&self) -> Result<Snapshot, StageError> {
        Ok(Snapshot::new(SNAPSHOT, &(self.sensor, self.monitor.save()))?)
    }

    pub fn resume(&mut self, snapshot: &Snapshot) -> Result<(), StageError> {
        let (sensor, state) = snapshot.open(SNAPSHOT)?;
        self.monitor.restore(state)?;
        self.sensor = sensor;
        Ok(())
    }
}

impl Sensor {
    fn note_step(&mut self, time: Timestamp) -> Option<EventKind> {
        let step = time.seconds_since(self.latest.replace(time)?);
        let usual = self.usual_step.unwrap_or(step);
        // A long step counts too, so that a sensor which has been slowed down soon stops raising this.
        self.usual_step = Some(usual + STEP_GAIN * (step.min(LONG_STEP * usual) - usual));
        (step > LONG_STEP * usual).then_some(EventKind::FramesMissing { seconds: step - usual })
    }

    fn note_health(&mut self, time: Timestamp, state: Health) -> Option<EventKind> {
        if state != Health::Ready {
            self.troubled = Some(time);
        } else if self.troubled.is_some_and(|troubled| time.seconds_since(troubled) < CONFIRMING) {
            return None;
        }
        (self.announced.replace(state) != Some(state)).then_some(EventKind::Health { state })
    }
}
