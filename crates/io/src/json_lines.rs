//! Events and tracks as one JSON object a line, flushed as they happen.

use std::io::Write;
use std::path::Path;

use perception_core::{Class, Event, EventKind, Health, Timestamp, Track, TrackId, TrackState};
use serde::Serialize;

use crate::Result;
use crate::journal::Journal;

/// Writes each call's lines in one piece, so that another program can follow them.
#[derive(Debug)]
pub struct Writer(Journal);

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
    pub fn new(sink: impl Write + Send + 'static, name: impl AsRef<Path>) -> Self {
        Self(Journal::stream(sink, name.as_ref()))
    }

    /// Replaces the file at `path`, on the first write: a run that fails before it leaves an earlier
    /// file whole.
    pub fn create(path: impl AsRef<Path>) -> Self {
        Self(Journal::create(path.as_ref()))
    }

    /// Goes on with `frame` after a restart, as [`tracks_csv::Writer::resume`](crate::tracks_csv::Writer::resume) does.
    pub fn resume(path: impl AsRef<Path>, frame: u64) -> Result<Self> {
        Journal::resume(path.as_ref(), frame, r#"{"frame":"#, "").map(Self)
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

    /// Waits until the lines so far would outlast a power loss.
    pub fn sync(&self) -> Result<()> {
        self.0.sync()
    }

    fn write(&mut self, lines: impl IntoIterator<Item = impl Serialize>) -> Result<()> {
        self.0.write(|buffer| {
            lines.into_iter().try_for_each(|line| {
                serde_json::to_writer(&mut *buffer, &line)?;
                writeln!(buffer)
            })
        })
    }
}
