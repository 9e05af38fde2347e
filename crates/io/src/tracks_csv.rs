//! `tracks.csv`: one row for each confirmed track in each frame.

use std::io::{self, Write};
use std::path::Path;

use perception_core::{Timestamp, Track, TrackId, TrackState};

use crate::detections_csv::{Columns, find_header};
use crate::journal::Journal;
use crate::table::{Rounded, Table, TextCell, read_table};
use crate::{Error, Result};

/// The first line of the file.
pub const HEADER: &str = "frame,time,id,class,state,x,y,z,vx,vy,vz,length,width,height,yaw,score";

/// Writes tracks frame by frame, in constant memory. Each frame is in the file when its call returns.
#[derive(Debug)]
pub struct Writer(Journal);

impl Writer {
    /// Replaces the file at `path`, on the first write: a run that fails before it leaves an earlier
    /// file whole.
    pub fn create(path: impl AsRef<Path>) -> Self {
        Self(Journal::create(path.as_ref()))
    }

    /// Goes on with `frame` after a restart. Rows from that frame on, which a killed run wrote after it
    /// last saved its state, are moved to a file such as `tracks.unsaved-1.csv`.
    pub fn resume(path: impl AsRef<Path>, frame: u64) -> Result<Self> {
        Journal::resume(path.as_ref(), frame, "", &format!("{HEADER}\n")).map(Self)
    }

    /// Adds the tracks of one frame.
    pub fn write(&mut self, frame: u64, time: Timestamp, tracks: &[Track]) -> Result<()> {
        let is_new = self.0.is_new();
        self.0.write(|file| {
            if is_new {
                writeln!(file, "{HEADER}")?;
            }
            tracks.iter().try_for_each(|track| write_row(file, frame, time, track))
        })
    }

    /// Waits until the rows so far would outlast a power loss.
    pub fn sync(&self) -> Result<()> {
        self.0.sync()
    }
}

fn write_row(file: &mut impl Write, frame: u64, time: Timestamp, track: &Track) -> io::Result<()> {
    let Track { id, class, state, shape, velocity, score, .. } = track;
    write!(file, "{frame},{time},{id},{},{state}", TextCell(class.name()))?;
    let rest = [shape.yaw, f64::from(*score)];
    for &value in shape.center.iter().chain(velocity).chain(&shape.size).chain(&rest) {
        write!(file, ",{}", Rounded(value, 4))?;
    }
    writeln!(file)
}

/// One track in one frame.
#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    /// The line it was read from, counted from 1.
    pub line: usize,
    /// The frame.
    pub frame: u64,
    /// The time, if the file has that column.
    pub time: Option<Timestamp>,
    /// The track. What the file leaves out is as in [`Track::new`].
    pub track: Track,
}

/// Reads tracks in the file's order. Of the columns, `frame`, `id`, `x` and `y` are needed.
pub fn read(path: impl AsRef<Path>) -> Result<Vec<Row>> {
    let path = path.as_ref();
    let text = read_table(path)?;
    let mut table = Table::new(path, &text);
    let header = find_header(&mut table)
        .ok_or_else(|| Error::invalid(path, format!("no header such as `{HEADER}`")))?;
    header.require(&["frame"])?;
    let columns = Columns::new(&header)?;
    let state = header.find(&["state"])?;
    table.parse_rows(|row| {
        header.check_width(row)?;
        let object = columns.parse(row)?;
        let id = object.id.ok_or_else(|| row.error("a track needs an `id` of 0 or more"))?;
        let shape = object.box3.ok_or_else(|| row.error("a track needs `x` and `y`"))?;
        let state = match state.map(|column| (column, row.text(column).to_ascii_lowercase())) {
            Some((_, name)) if name == "coasting" => TrackState::Coasting,
            Some((column, name)) if name != "seen" => {
                return Err(row.bad_field(column, "the state", "is neither `seen` nor `coasting`"));
            }
            _ => TrackState::Seen,
        };
        let track = Track {
            state,
            class: object.class,
            velocity: object.velocity.unwrap_or_default(),
            score: object.score.unwrap_or(1.0) as f32,
            ..Track::new(TrackId(id), shape)
        };
        Ok(Row { line: object.line, frame: object.frame, time: object.time, track })
    })
}
