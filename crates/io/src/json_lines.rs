//! Events and tracks as one JSON object a line, flushed as they happen.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use perception_core::{Class, Event, EventKind, Health, Timestamp, Track, TrackId, TrackState};
use serde::Serialize;

use crate::{Error, Result};

/// Writes each call's lines in one piece, so that another program can follow them.
pub struct Writer {
    name: PathBuf,
    sink: Box<dyn Write + Send>,
    /// The file, while it still holds an earlier run's lines.
    stale: Option<File>,
    buffer: Vec<u8>,
}

#[derive(Serialize)]
struct Line<T> {
    frame: u64,
    time: f64,
    #[serde(flatten)]
    rest: T,
}

#[derive(Serialize)]
struct Tracks<'a> {
    health: Health,
    tracks: Vec<TrackEntry<'a>>,
}

#[derive(Serialize)]
struct TrackEntry<'a> {
    id: TrackId,
    class: &'a Class,
    state: TrackState,
    position: [f64; 3],
    velocity: [f64; 3],
    size: [f64; 3],
    yaw: f64,
    score: f64,
}

impl<'a> TrackEntry<'a> {
    fn new(track: &'a Track) -> Self {
        let rounded = |value: f64| (value * 1e4).round() / 1e4 + 0.0;
        Self {
            id: track.id,
            class: &track.class,
            state: track.state,
            position: track.shape.center.map(rounded).into(),
            velocity: track.velocity.map(rounded).into(),
            size: track.shape.size.map(rounded).into(),
            yaw: rounded(track.shape.yaw),
            score: rounded(track.score.into()),
        }
    }
}

impl Writer {
    /// Writes to `sink`, such as standard output, which errors call `name`.
    pub fn new(sink: impl Write + Send + 'static, name: impl Into<PathBuf>) -> Self {
        Self { name: name.into(), sink: Box::new(sink), stale: None, buffer: Vec::new() }
    }

    /// Replaces the file at `path`, on the first write: a run that fails before it leaves an earlier
    /// file whole.
    pub fn create(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let file = File::options().write(true).create(true).truncate(false).open(path);
        let file = file.map_err(Error::io(path))?;
        let stale = Some(file.try_clone().map_err(Error::io(path))?);
        Ok(Self { stale, ..Self::new(file, path) })
    }

    /// Adds to the file at `path`, as after a restart. A line that a power loss cut short is ended.
    pub fn append(path: impl AsRef<Path>) -> Result<Self> {
        let open = |path| -> io::Result<File> {
            let mut file = File::options().read(true).append(true).create(true).open(path)?;
            let mut last = [b'\n'];
            if file.seek(SeekFrom::End(-1)).is_ok() {
                file.read_exact(&mut last)?;
            }
            if last != [b'\n'] {
                writeln!(file)?;
            }
            Ok(file)
        };
        let path = path.as_ref();
        Ok(Self::new(open(path).map_err(Error::io(path))?, path))
    }

    /// Writes a line for each event.
    pub fn events(&mut self, frame: u64, events: &[Event]) -> Result<()> {
        let line = |Event { time, kind }: &Event| -> Line<EventKind> {
            Line { frame, time: time.seconds(), rest: kind.clone() }
        };
        self.write(events.iter().map(line))
    }

    /// Writes one line for the frame. It has the health, so that no reader takes a blind sensor's
    /// empty list for an empty scene.
    pub fn tracks(
        &mut self,
        frame: u64,
        time: Timestamp,
        health: Health,
        tracks: &[Track],
    ) -> Result<()> {
        let rest = Tracks { health, tracks: tracks.iter().map(TrackEntry::new).collect() };
        self.write([Line { frame, time: time.seconds(), rest }])
    }

    fn write(&mut self, lines: impl IntoIterator<Item = impl Serialize>) -> Result<()> {
        let Self { sink, stale, buffer, .. } = self;
        let attempt = || {
            stale.take().map_or(Ok(()), |file| file.set_len(0))?;
            buffer.clear();
            for line in lines {
                serde_json::to_writer(&mut *buffer, &line)?;
                buffer.push(b'\n');
            }
            sink.write_all(buffer)?;
            sink.flush()
        };
        attempt().map_err(Error::io(&self.name))
    }
}

impl std::fmt::Debug for Writer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Writer").field("name", &self.name).finish_non_exhaustive()
    }
}
