//! A state file is `MAGIC`, the version and a CRC-32 of the rest as little-endian `u32`s, and then a
//! [`Snapshot`] in postcard.

use std::path::Path;

use perception_core::Snapshot;
use perception_io::{Error, Result, read_bytes, write_file};

const MAGIC: &[u8] = b"perception state\n";
const VERSION: u32 = 1;

/// Stores a pipeline's snapshot. However the writing is cut short, an earlier file stays whole.
pub fn write_state(path: impl AsRef<Path>, snapshot: &Snapshot) -> Result<()> {
    let path = path.as_ref();
    let body = postcard::to_allocvec(snapshot).map_err(|cause| Error::invalid(path, cause))?;
    let header = [MAGIC, &VERSION.to_le_bytes(), &crc32fast::hash(&body).to_le_bytes()].concat();
    write_file(path, |file| file.write_all(&header).and_then(|()| file.write_all(&body)))
}

/// Reads what [`write_state`] stored. A damaged file, or one of another version, is refused.
pub fn read_state(path: impl AsRef<Path>) -> Result<Snapshot> {
    let path = path.as_ref();
    let bytes = read_bytes(path)?;
    let damaged = || {
        Error::invalid(path, "the saved state is damaged: it is cut short or its checksum is wrong")
    };
    let rest =
        bytes.strip_prefix(MAGIC).ok_or_else(|| Error::invalid(path, "it is not a saved state"))?;
    let (version, rest) = rest.split_first_chunk().ok_or_else(damaged)?;
    let version = u32::from_le_bytes(*version);
    if version != VERSION {
        return Err(Error::invalid(
            path,
            format!("the saved state has format version {version}, but this build reads {VERSION}"),
        ));
    }
    let (checksum, body) = rest.split_first_chunk().ok_or_else(damaged)?;
    if u32::from_le_bytes(*checksum) != crc32fast::hash(body) {
        return Err(damaged());
    }
    postcard::from_bytes(body).map_err(|_| damaged())
}
