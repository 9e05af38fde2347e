//! A file of any size, read a piece at a time.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use crate::{Error, MAX_FILE_BYTES, Result};

/// Few system calls for small records, and still in the cache when they are decoded.
const LEAST_READ: u64 = 64 << 10;

pub(crate) struct Window {
    pub path: PathBuf,
    pub size: u64,
    file: File,
    /// Its first `filled` bytes are the file's from `start`.
    buffer: Vec<u8>,
    start: u64,
    filled: u64,
}

impl Window {
    pub fn open(path: &Path) -> Result<Self> {
        let file = File::open(path).map_err(Error::io(path))?;
        let size = file.metadata().map_err(Error::io(path))?.len();
        Ok(Self { path: path.into(), size, file, buffer: Vec::new(), start: 0, filled: 0 })
    }

    /// The `count` bytes at `offset`. The file's size and the limit are checked before allocating.
    pub fn at(&mut self, offset: u64, count: u64) -> Result<&[u8]> {
        if offset.saturating_add(count) > self.size {
            return Err(self.cut_off());
        }
        if count > MAX_FILE_BYTES {
            let cause = format!("a record of {count} bytes is past the limit of {MAX_FILE_BYTES}");
            return Err(Error::invalid(&self.path, cause));
        }
        if offset < self.start || offset + count > self.start + self.filled {
            let wanted = count.max(LEAST_READ).min(self.size - offset) as usize;
            self.buffer.resize(wanted.max(self.buffer.len()), 0);
            (self.start, self.filled) = (offset, 0);
            (self.file.seek(SeekFrom::Start(offset)))
                .and_then(|_| self.file.read_exact(&mut self.buffer[..wanted]))
                .map_err(Error::io(&self.path))?;
            self.filled = wanted as u64;
        }
        Ok(&self.buffer[(offset - self.start) as usize..][..count as usize])
    }

    pub fn cut_off(&self) -> Error {
        Error::invalid(&self.path, format!("cut off after {} bytes", self.size))
    }

    pub fn damaged(&self, offset: u64) -> Error {
        Error::invalid(&self.path, format!("damaged near byte {offset}"))
    }
}
