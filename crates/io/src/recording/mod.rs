//! A file or a folder as a stream of frames.

mod folder;
mod name_time;
mod read_ahead;

use std::path::{Path, PathBuf};

use perception_core::{Frame, Timestamp, check_range};

pub use folder::{cloud_files, is_cloud_file, natural_order};

use crate::{Coordinates, Error, Result, check_metres, read_cloud};

/// How to open a recording.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct OpenOptions {
    /// Frames a second, for frames that carry no time. The default is 10.
    pub rate: f64,
    /// The unit and the sensor's position.
    pub coordinates: Coordinates,
    /// Threads that decode frames ahead of the caller, each holding two at most. With the default,
    /// 0, a frame is read when it is asked for.
    pub read_ahead: usize,
    /// Whether a frame that fails [`check_metres`] is an error. Off by default.
    pub require_metres: bool,
    /// Whether a folder is a collection, not a sequence: every cloud file in it is then read,
    /// whatever its format or name. Off by default.
    pub collection: bool,
}

impl Default for OpenOptions {
    fn default() -> Self {
        Self {
            rate: 10.0,
            coordinates: Coordinates::default(),
            read_ahead: 0,
            require_metres: false,
            collection: false,
        }
    }
}

impl OpenOptions {
    /// Opens a cloud file, or a folder of them. No frame is read yet, unless by `read_ahead`.
    pub fn open(self, path: impl AsRef<Path>) -> Result<Recording> {
        check_range("rate", self.rate, 0.001..=10_000.0)?;
        check_range("read_ahead", self.read_ahead, 0..=64)?;
        self.coordinates.check()?;
        let path = path.as_ref();
        let (files, strays) = folder::list(path, self.collection)?;

        let times = name_time::times(&files);
        let has_times = times.is_some();
        let times = times.unwrap_or_else(|| {
            (0..files.len())
                .map(|frame| Timestamp::from_seconds(frame as f64 / self.rate))
                .collect()
        });
        let mut schedule: Vec<_> = times.into_iter().zip(files).collect();
        schedule.sort_by_key(|(time, _)| *time);

        let frame_count = Some(schedule.len());
        let frames = read_ahead::map(schedule, self.read_ahead, move |file| self.read_frame(file))
            .map_err(Error::io(path))?;
        Ok(Recording { frames, frame_count, has_times, skipped: Skipped { files: strays } })
    }

    fn read_frame(&self, (time, path): (Timestamp, PathBuf)) -> Result<Frame> {
        let cloud = read_cloud(&path, &self.coordinates)?;
        if self.require_metres {
            check_metres(&cloud).map_err(|cause| Error::invalid(&path, cause))?;
        }
        Ok(Frame { name: frame_name(&path), time, cloud })
    }
}

fn frame_name(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// Opens a cloud file, or a folder of them, with the default [`OpenOptions`].
pub fn open(path: impl AsRef<Path>) -> Result<Recording> {
    OpenOptions::default().open(path)
}

/// What a recording held besides its frames.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Skipped {
    /// Entries of the folder that are not frames.
    pub files: usize,
}

/// Frames in the order of their times. A bad frame is an error in its place; the rest follow it.
pub struct Recording {
    frames: Box<dyn Iterator<Item = Result<Frame>> + Send>,
    frame_count: Option<usize>,
    has_times: bool,
    skipped: Skipped,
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
        self.skipped
    }
}

impl Iterator for Recording {
    type Item = Result<Frame>;

    fn next(&mut self) -> Option<Result<Frame>> {
        self.frames.next()
    }
}

impl std::fmt::Debug for Recording {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Recording").field("frame_count", &self.frame_count).finish_non_exhaustive()
    }
}
