//! A file of lines that grows in place, a frame at a time, so that a kill loses nothing written.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use crate::{Error, Result, unused_name, write_file};

pub(crate) struct Journal {
    name: PathBuf,
    sink: Sink,
    buffer: Vec<u8>,
}

enum Sink {
    /// The first write starts the file.
    Unopened,
    File(File),
    Stream(Box<dyn Write + Send>),
}

impl Journal {
    pub fn create(path: &Path) -> Self {
        Self { name: path.into(), sink: Sink::Unopened, buffer: Vec::new() }
    }

    pub fn stream(sink: impl Write + Send + 'static, name: &Path) -> Self {
        Self { sink: Sink::Stream(Box::new(sink)), ..Self::create(name) }
    }

    /// Goes on with `frame`. A line starts with `prefix` and its frame's number. What a killed run
    /// wrote from `frame` on is moved to a file of its own, under `header`.
    pub fn resume(path: &Path, frame: u64, prefix: &str, header: &str) -> Result<Self> {
        let io = Error::io(path);
        let mut file = match File::options().read(true).write(true).open(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Self::create(path)),
            file => file.map_err(io)?,
        };
        let kept = bytes_before(&file, frame, prefix).map_err(io)?;
        if kept < file.metadata().map_err(io)?.len() {
            file.seek(SeekFrom::Start(kept)).map_err(io)?;
            write_file(&unused_name(path, "unsaved"), |aside| {
                aside.write_all(header.as_bytes())?;
                io::copy(&mut file, aside).map(drop)
            })?;
            file.set_len(kept).map_err(io)?;
        }
        file.seek(SeekFrom::End(0)).map_err(io)?;
        Ok(Self {
            sink: if kept > 0 { Sink::File(file) } else { Sink::Unopened },
            ..Self::create(path)
        })
    }

    /// Whether the next write starts the file.
    pub fn is_new(&self) -> bool {
        matches!(self.sink, Sink::Unopened)
    }

    /// Writes what `fill` gives in one piece, so that another program can follow the lines.
    pub fn write(&mut self, fill: impl FnOnce(&mut Vec<u8>) -> io::Result<()>) -> Result<()> {
        let Self { name, sink, buffer } = self;
        buffer.clear();
        let written = fill(buffer).and_then(|()| match sink {
            Sink::Unopened => File::create(&name).and_then(|mut file| {
                file.write_all(buffer)?;
                *sink = Sink::File(file);
                Ok(())
            }),
            Sink::File(file) => file.write_all(buffer),
            Sink::Stream(stream) => stream.write_all(buffer).and_then(|()| stream.flush()),
        });
        written.map_err(Error::io(name))
    }

    pub fn sync(&self) -> Result<()> {
        let Sink::File(file) = &self.sink else { return Ok(()) };
        file.sync_data().map_err(Error::io(&self.name))
    }
}

/// The length of the whole lines before the first of `frame` or later.
fn bytes_before(file: &File, frame: u64, prefix: &str) -> io::Result<u64> {
    let frame_of = |line: &[u8]| {
        let number = line.strip_prefix(prefix.as_bytes())?.split(|&byte| byte == b',').next()?;
        str::from_utf8(number).ok()?.parse::<u64>().ok()
    };
    let (mut lines, mut line, mut kept) = (BufReader::new(file), Vec::new(), 0);
    loop {
        line.clear();
        lines.read_until(b'\n', &mut line)?;
        if !line.ends_with(b"\n") || frame_of(&line) >= Some(frame) {
            return Ok(kept);
        }
        kept += line.len() as u64;
    }
}

impl std::fmt::Debug for Journal {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Journal").field("name", &self.name).finish_non_exhaustive()
    }
}
