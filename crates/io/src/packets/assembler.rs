//! Packets in, sweeps out: the one decoder behind captures and sockets.

use std::net::IpAddr;
use std::path::{Path, PathBuf};

use perception_core::{Frame, MAX_POINTS, PointCloud, Timestamp};

use super::{Sensor, Turn};
use crate::recording::Tally;
use crate::{Coordinates, Error, OpenOptions, Result};

/// Seconds by which the sensor's clock and the receiver's may differ over one step before the
/// sensor's is taken to have been set.
const CLOCK_JUMP: f64 = 1.0;
/// How fast frame times are pulled towards the receiver's clock: above any crystal's drift.
const SLEW: f64 = 200e-6;

pub(super) struct Assembler {
    path: PathBuf,
    /// Every make that might be sending, until one is.
    sensors: Vec<Box<dyn Sensor>>,
    /// Why Ouster is not among them.
    hint: Option<String>,
    sender: Option<IpAddr>,
    tally: Tally,
    /// The size of the largest packet that did not fit.
    largest_foreign: usize,
    sweep: Option<Frame>,
    sweeps: u64,
    /// Room for the next sweep, going by the last.
    capacity: usize,
    /// When the last sweep began: by the sensor's clock, by the receiver's, and as given out.
    clocks: Option<[Timestamp; 3]>,
    /// The first two of those, for the last packet.
    last_packet: Option<(Timestamp, Timestamp)>,
}

impl Assembler {
    /// `beside` is a file that may be an Ouster's metadata, for when the options name none.
    pub fn new(
        path: &Path,
        beside: Option<PathBuf>,
        options: &OpenOptions,
        tally: Tally,
    ) -> Result<Self> {
        if options.coordinates != Coordinates::default() {
            let cause = "packets are in metres around their sensor, so they take no unit or sensor position";
            return Err(Error::invalid(path, cause));
        }
        let mut sensors: Vec<Box<dyn Sensor>> = Vec::new();
        let hint = match options.metadata.as_ref().or(beside.as_ref()).map(|path| ouster(path)) {
            Some(Ok(ouster)) => {
                sensors.push(ouster);
                None
            }
            Some(Err(error)) if options.metadata.is_some() => return Err(error),
            Some(Err(error)) => Some(error.to_string()),
            None => Some("an Ouster needs its JSON file (--metadata)".into()),
        };
        #[cfg(feature = "velodyne")]
        if options.metadata.is_none() {
            sensors.push(Box::new(super::velodyne::Velodyne::default()));
        }
        Ok(Self {
            path: path.into(),
            sensors,
            hint,
            sender: options.sender,
            tally,
            largest_foreign: 0,
            sweep: None,
            sweeps: 0,
            capacity: 0,
            clocks: None,
            last_packet: None,
        })
    }

    /// Takes one UDP payload, and returns the sweep that it closes, if any.
    pub fn push(&mut self, sender: IpAddr, payload: &[u8], arrival: Timestamp) -> Option<Frame> {
        let (lost, starts_sweep, nanos) = match self.admit(sender, payload) {
            Some(Turn::Next { lost, starts_sweep, nanos }) => (lost, starts_sweep, nanos),
            Some(Turn::Late) => {
                self.tally.count(|skipped| skipped.late += 1);
                return None;
            }
            None => {
                self.largest_foreign = self.largest_foreign.max(payload.len());
                self.tally.count(|skipped| skipped.foreign += 1);
                return None;
            }
        };
        let clock = Timestamp::from_nanos(nanos);
        let last = self.last_packet.replace((clock, arrival));
        if lost > 0 && last.is_some_and(|last| step(last, (clock, arrival)).is_some()) {
            self.tally.count(|skipped| skipped.lost += lost);
        }
        // A head that has stopped turning must not fill the memory.
        let is_full =
            self.sweep.as_ref().is_some_and(|sweep| sweep.cloud.points.len() > MAX_POINTS / 16);
        let finished = if starts_sweep || is_full { self.flush() } else { None };
        let mut sweep = self.sweep.take().unwrap_or_else(|| self.begin(clock, arrival));
        self.sensors[0].decode(payload, &mut sweep.cloud);
        self.sweep = Some(sweep);
        finished
    }

    /// The first sensor to be heard is the only one from then on.
    fn admit(&mut self, sender: IpAddr, payload: &[u8]) -> Option<Turn> {
        if self.sender.is_some_and(|chosen| chosen != sender) {
            return None;
        }
        let mut sensors = self.sensors.iter_mut().enumerate();
        let (index, turn) =
            sensors.find_map(|(index, sensor)| Some((index, sensor.admit(payload)?)))?;
        self.sensors.swap(0, index);
        self.sensors.truncate(1);
        self.sender = Some(sender);
        Some(turn)
    }

    /// Times have the receiver's epoch, which is known, and the sensor's steps, which have no jitter.
    fn begin(&mut self, clock: Timestamp, arrival: Timestamp) -> Frame {
        let time = self.clocks.map_or(arrival, |[last_clock, last_arrival, last]| {
            let seconds = step((last_clock, last_arrival), (clock, arrival))
                .unwrap_or_else(|| arrival.seconds_since(last_arrival).max(1e-3));
            let behind = arrival.seconds_since(last) - seconds;
            last.after(seconds + behind.clamp(-SLEW * seconds, SLEW * seconds))
        });
        self.clocks = Some([clock, arrival, time]);
        let name = format!("{:06}", self.sweeps);
        self.sweeps += 1;
        let intensity = Some(Vec::with_capacity(self.capacity));
        let cloud = PointCloud { intensity, ..PointCloud::new(Vec::with_capacity(self.capacity)) };
        Frame { name, time, cloud }
    }

    /// The sweep so far.
    pub fn flush(&mut self) -> Option<Frame> {
        self.sweep.take().inspect(|sweep| self.capacity = sweep.cloud.points.len() * 9 / 8)
    }

    /// Fails if no packet has been a sensor's, and says what would be.
    pub fn check_heard(&self) -> Result<()> {
        if self.sweeps > 0 {
            return Ok(());
        }
        let from = self.sender.map(|sender| format!(" from {sender}")).unwrap_or_default();
        let expected =
            self.hint.iter().cloned().chain(self.sensors.iter().map(|s| s.expectation()));
        let cause = format!(
            "no LiDAR packets{from} among {} (the largest UDP payload has {} bytes): {}",
            self.tally.skipped().foreign,
            self.largest_foreign,
            expected.collect::<Vec<_>>().join("; "),
        );
        Err(Error::invalid(&self.path, cause))
    }
}

/// Seconds between two packets by the sensor's clock, unless the receiver's shows that it was set.
fn step(from: (Timestamp, Timestamp), to: (Timestamp, Timestamp)) -> Option<f64> {
    let (sensor, receiver) = (to.0.seconds_since(from.0), to.1.seconds_since(from.1));
    (sensor > 0.0 && (sensor - receiver).abs() < CLOCK_JUMP).then_some(sensor)
}

#[cfg(feature = "ouster")]
fn ouster(metadata: &Path) -> Result<Box<dyn Sensor>> {
    Ok(Box::new(super::ouster::Ouster::new(metadata)?))
}

#[cfg(not(feature = "ouster"))]
fn ouster(metadata: &Path) -> Result<Box<dyn Sensor>> {
    Err(Error::built_without(metadata, "ouster"))
}
