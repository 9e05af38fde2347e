//! A file, a folder or a sensor as a stream of frames.

mod container;
mod folder;
mod name_time;
mod read_ahead;
mod skipped;

use std::net::{IpAddr, SocketAddr};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use perception_core::{Frame, Timestamp, check_range};

pub(crate) use container::Container;
pub use folder::{cloud_files, is_cloud_file, natural_order};
pub use skipped::Skipped;
pub(crate) use skipped::Tally;

use crate::{Coordinates, Error, Result, check_metres, read_cloud};

/// How to open a recording.
#[derive(Clone, Debug, PartialEq)]
pub struct OpenOptions {
    /// Frames a second, for frames that carry no time. The default is 10.
    pub rate: f64,
    /// The unit and the sensor's position.
    pub coordinates: Coordinates,
    /// Threads that decode frames ahead of the caller, each holding two at most. With the default,
    /// 0, a frame is read when it is asked for. A bag or a capture uses one at most.
    pub read_ahead: usize,
    /// Whether a frame that fails [`check_metres`] is an error. Off by default.
    pub require_metres: bool,
    /// Whether a folder is a collection, not a sequence: clouds of any format and name are then
    /// read, and only text that seems to be notes on them is skipped. Off by default.
    pub collection: bool,
    /// The topic to read from a bag. It is needed only if several hold PointCloud2.
    pub topic: Option<String>,
    /// An Ouster's JSON metadata. For `a.pcap`, the default is `a.json` or `a_0.json`.
    pub metadata: Option<PathBuf>,
    /// The sensor whose packets to read. The default is the first one heard.
    pub sender: Option<IpAddr>,
}

impl Default for OpenOptions {
    fn default() -> Self {
        Self {
            rate: 10.0,
            coordinates: Coordinates::default(),
            read_ahead: 0,
            require_metres: false,
            collection: false,
            topic: None,
            metadata: None,
            sender: None,
        }
    }
}

type Frames = Box<dyn Iterator<Item = Result<Frame>> + Send>;

impl OpenOptions {
    /// Opens a cloud file, a folder of them, a ROS bag or a packet capture, or listens at
    /// `udp://ADDRESS:PORT`. No frame of a file is read yet, unless by `read_ahead`.
    pub fn open(&self, path: impl AsRef<Path>) -> Result<Recording> {
        check_range("rate", self.rate, 0.001..=10_000.0)?;
        check_range("read_ahead", self.read_ahead, 0..=64)?;
        self.coordinates.check()?;
        let path = path.as_ref();
        let mut recording = Recording {
            frames: Box::new(std::iter::empty()),
            frame_count: None,
            has_times: true,
            address: None,
            wait: Box::new(|_| true),
            tally: Tally::default(),
            stopper: Stopper::default(),
        };
        recording.frames = match path.to_str().and_then(|url| url.strip_prefix("udp://")) {
            #[cfg(feature = "udp")]
            Some(address) => {
                let (tally, stopper) = (recording.tally.clone(), recording.stopper());
                let live = crate::packets::live::Live::open(path, address, self, tally, stopper)?;
                let shared = live.shared.clone();
                recording.wait = Box::new(move |patience| shared.wait(patience));
                recording.address = Some(live.address);
                Box::new(live)
            }
            #[cfg(not(feature = "udp"))]
            Some(_) => return Err(Error::built_without(path, "udp")),
            None => match self.open_container(path, &recording.tally)? {
                Some(frames) => {
                    read_ahead::stream(frames, self.read_ahead > 0).map_err(Error::io(path))?
                }
                None => self.open_files(path, &mut recording)?,
            },
        };
        Ok(recording)
    }

    #[allow(unused_variables, reason = "every reader is optional")]
    fn open_container(&self, path: &Path, tally: &Tally) -> Result<Option<Frames>> {
        match (Container::of(path), container::bag_files(path)?) {
            (None, bags) if bags.is_empty() => Ok(None),
            #[cfg(feature = "pcap")]
            (Some(Container::Capture), _) => Ok(Some(Box::new(
                crate::packets::capture::Capture::open(path, self, tally.clone())?,
            ))),
            #[cfg(any(feature = "ros1", feature = "mcap", feature = "sqlite"))]
            (_, bags) if !bags.is_empty() => {
                let clouds = crate::ros::Clouds::open(path, bags, self, tally.clone())?;
                let (options, path) = (self.clone(), path.to_owned());
                Ok(Some(Box::new(clouds.map(move |frame| options.checked(&path, frame?)))))
            }
            (_, bags) => Err(Container::unreadable(bags.first().map_or(path, PathBuf::as_path))),
        }
    }

    fn open_files(&self, path: &Path, recording: &mut Recording) -> Result<Frames> {
        let (files, strays) = folder::list(path, self.collection)?;
        let times = name_time::times(&files);
        recording.has_times = times.is_some();
        recording.frame_count = Some(files.len());
        recording.tally.count(|skipped| skipped.files = strays);

        let times = times.unwrap_or_else(|| {
            (0..files.len())
                .map(|frame| Timestamp::from_seconds(frame as f64 / self.rate))
                .collect()
        });
        let mut schedule: Vec<_> = times.into_iter().zip(files).collect();
        schedule.sort_by_key(|(time, _)| *time);
        let options = self.clone();
        read_ahead::map(schedule, self.read_ahead, move |file| options.read_frame(file))
            .map_err(Error::io(path))
    }

    fn read_frame(&self, (time, path): (Timestamp, PathBuf)) -> Result<Frame> {
        let cloud = read_cloud(&path, &self.coordinates)?;
        self.checked(&path, Frame { name: frame_name(&path), time, cloud })
    }

    fn checked(&self, path: &Path, frame: Frame) -> Result<Frame> {
        if self.require_metres {
            check_metres(&frame.cloud).map_err(|cause| Error::invalid(path, cause))?;
        }
        Ok(frame)
    }
}

fn frame_name(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// [`OpenOptions::open`] with the default options.
pub fn open(path: impl AsRef<Path>) -> Result<Recording> {
    OpenOptions::default().open(path)
}

/// Ends a [`Recording`] from another thread, or from a signal handler.
#[derive(Clone, Debug, Default)]
pub struct Stopper(Arc<AtomicBool>);

impl Stopper {
    /// Makes the recording give no more frames. A wait for a live frame ends within about 50 ms.
    pub fn stop(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether [`stop`](Self::stop) was called.
    pub fn is_stopped(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// Frames in the order of their times. A bad frame is an error in its place; the rest follow it.
/// A bag or capture that is cut off gives its whole frames, and then an error.
pub struct Recording {
    frames: Frames,
    frame_count: Option<usize>,
    has_times: bool,
    address: Option<SocketAddr>,
    wait: Box<dyn Fn(Duration) -> bool + Send>,
    tally: Tally,
    stopper: Stopper,
}

impl Recording {
    /// How many frames there are in all, if that is known without reading them.
    pub fn frame_count(&self) -> Option<usize> {
        self.frame_count
    }

    /// Whether the times are the recording's own, rather than made from [`OpenOptions::rate`].
    pub fn has_times(&self) -> bool {
        self.has_times
    }

    /// What has been passed over so far.
    pub fn skipped(&self) -> Skipped {
        self.tally.skipped()
    }

    /// Whether the frames come from a sensor, and so end only when stopped.
    pub fn is_live(&self) -> bool {
        self.address.is_some()
    }

    /// Waits up to `patience` for a live sensor's next frame; false if it has stayed silent. A file is
    /// never waited for.
    pub fn wait(&self, patience: Duration) -> bool {
        (self.wait)(patience)
    }

    /// Where a live recording listens, with the port that the system chose if 0 was asked for.
    pub fn local_address(&self) -> Option<SocketAddr> {
        self.address
    }

    /// A handle that ends the recording.
    pub fn stopper(&self) -> Stopper {
        self.stopper.clone()
    }
}

impl Iterator for Recording {
    type Item = Result<Frame>;

    fn next(&mut self) -> Option<Result<Frame>> {
        if self.stopper.is_stopped() { None } else { self.frames.next() }
    }
}

impl std::fmt::Debug for Recording {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Recording").field("frame_count", &self.frame_count).finish_non_exhaustive()
    }
}
