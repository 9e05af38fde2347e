//! Whole files in and out.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

use crate::{Error, Result};

/// The largest file that is read whole, and the most that one may decompress to: 2 GiB.
pub const MAX_FILE_BYTES: u64 = 1 << 31;

/// A file's bytes, if there are at most [`MAX_FILE_BYTES`].
pub fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    let check = |size: u64| match size {
        0..=MAX_FILE_BYTES => Ok(size as usize),
        _ => Err(Error::invalid(path, format!("larger than the limit of {MAX_FILE_BYTES} bytes"))),
    };
    let file = File::open(path).map_err(Error::io(path))?;
    let mut bytes = Vec::with_capacity(check(file.metadata().map_err(Error::io(path))?.len())?);
    // A pipe does not know its size.
    check(file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes).map_err(Error::io(path))? as u64)?;
    Ok(bytes)
}

/// A file as text: UTF-8, or whatever its byte order mark says.
pub fn read_text(path: &Path) -> Result<String> {
    Ok(decode_text(&read_bytes(path)?).into_owned())
}

pub(crate) fn decode_text(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// Turns a panic inside a format crate into an error.
#[cfg(any(feature = "las", feature = "image"))]
pub(crate) fn guarded<T>(
    path: &Path,
    read: impl FnOnce() -> Result<T> + std::panic::UnwindSafe,
) -> Result<T> {
    std::panic::catch_unwind(read)
        .unwrap_or_else(|_| Err(Error::invalid(path, "the file is damaged: its decoder gave up")))
}

/// Writes a file through `write`. An earlier file at `path` is replaced only if all goes well.
pub fn write_file(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let attempt = || {
        let mut file = BufWriter::new(AtomicWriteFile::open(path)?);
        write(&mut file)?;
        file.into_inner()?.commit()
    };
    attempt().map_err(Error::io(path))
}

/// A free name for another version of a file: `tracks.earlier-1.csv` for `tracks.csv` and `earlier`,
/// or the next number that no file has.
pub fn unused_name(path: &Path, mark: &str) -> PathBuf {
    let extension = path.extension().unwrap_or_default();
    (1_u64..)
        .map(|number| {
            path.with_extension(format!("{mark}-{number}")).with_added_extension(extension)
        })
        .find(|name| !name.exists())
        .expect("the numbers do not run out")
}
