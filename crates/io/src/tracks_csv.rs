//! `tracks.csv`: one row for each confirmed track in each frame.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;
use perception_core::{Timestamp, Track, TrackId, TrackState};

use crate::detections_csv::{Columns, find_header};
use crate::table::{Rounded, Table, TextCell, read_table};
use crate::{Error, Result};

/// The first line of the file.
pub const HEADER: &str = "frame,time,id,class,state,x,y,z,vx,vy,vz,length,width,height,yaw,score";

/// Writes tracks frame by frame, in constant memory.
///
/// The file takes its place on [`finish`](Self::finish). A writer that is dropped instead, as when
/// a run fails, keeps the rows so far; if there are none, an earlier file stays as it was.
#[derive(Debug)]
pub struct Writer {
    path: PathBuf,
    /// `None` once the file is in place, or lost to a failed write.
    file: Option<BufWriter<AtomicWriteFile>>,
    rows: u64,
}

impl Writer {
    /// Starts a file that will replace `path`.
    pub fn create(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let mut file = BufWriter::new(AtomicWriteFile::open(path).map_err(Error::io(path))?);
        writeln!(file, "{HEADER}").map_err(Error::io(path))?;
        Ok(Self { path: path.into(), file: Some(file), rows: 0 })
    }

    /// Starts a file that will replace `path`, beginning with the rows that are there now, as after a restart.
    pub fn append(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let mut earlier = match std::fs::File::open(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Self::create(path),
            earlier => earlier.map_err(Error::io(path))?,
        };
        let mut file = BufWriter::new(AtomicWriteFile::open(path).map_err(Error::io(path))?);
        io::copy(&mut earlier, &mut file).map_err(Error::io(path))?;
        Ok(Self { path: path.into(), file: Some(file), rows: 0 })
    }

    /// Adds the tracks of one frame.
    pub fn write(&mut self, frame: u64, time: Timestamp, tracks: &[Track]) -> Result<()> {
        let mut file = self.take_file()?;
        (tracks.iter().try_for_each(|track| write_row(&mut file, frame, time, track)))
            .map_err(Error::io(&self.path))?;
        self.file = Some(file);
        self.rows += tracks.len() as u64;
        Ok(())
    }

    /// Puts the file in place.
    pub fn finish(mut self) -> Result<()> {
        self.commit()
    }

    fn take_file(&mut self) -> Result<BufWriter<AtomicWriteFile>> {
        self.file.take().ok_or_else(|| Error::invalid(&self.path, "an earlier write failed"))
    }

    fn commit(&mut self) -> Result<()> {
        let file = self.take_file()?.into_inner().map_err(io::Error::from);
        file.and_then(AtomicWriteFile::commit).map_err(Error::io(&self.path))
    }
}

impl Drop for Writer {
    fn drop(&mut self) {
        if self.rows > 0 {
            // The error that ended the run is the one to report.
            let _ = self.commit();
        }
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
