//! The compressions that bags use.

use std::io::{ErrorKind, Read};
use std::path::Path;

use crate::{Error, MAX_FILE_BYTES, Result};

pub(super) const ZSTD_MAGIC: &[u8] = &[0x28, 0xb5, 0x2f, 0xfd];

fn decoder<'a>(path: &Path, method: &[u8], packed: &'a [u8]) -> Result<Box<dyn Read + 'a>> {
    Ok(match method {
        #[cfg(any(feature = "ros1", feature = "mcap"))]
        b"lz4" => Box::new(super::lz4::Decoder::new(packed).map_err(Error::io(path))?),
        #[cfg(feature = "ros1")]
        b"bz2" => Box::new(bzip2::bufread::BzDecoder::new(packed)),
        #[cfg(any(feature = "mcap", feature = "sqlite"))]
        b"zstd" => Box::new(zstd::Decoder::with_buffer(packed).map_err(Error::io(path))?),
        _ => {
            let method = String::from_utf8_lossy(method);
            return Err(Error::invalid(path, format!("unknown compression `{method:.20}`")));
        }
    })
}

/// Unpacks to the front of `buffer`, and returns the bytes written. A stream that is cut, damaged or
/// fails its checksum gives less than is `claimed`. The buffer grows with what comes out.
pub(super) fn unpack(
    path: &Path,
    method: &[u8],
    packed: &[u8],
    claimed: Option<u64>,
    buffer: &mut Vec<u8>,
) -> Result<usize> {
    let too_large = || {
        Error::invalid(
            path,
            format!("a record unpacks to over the limit of {MAX_FILE_BYTES} bytes"),
        )
    };
    if claimed.is_some_and(|size| size > MAX_FILE_BYTES) {
        return Err(too_large());
    }
    let limit = claimed.unwrap_or(MAX_FILE_BYTES) as usize;
    let mut decoder = decoder(path, method, packed)?;
    let mut filled = 0;
    while filled < limit {
        let room = (2 * filled).max(4 * packed.len() + 1).min(limit);
        buffer.resize(room.max(buffer.len()), 0);
        let end = buffer.len().min(limit);
        match decoder.read(&mut buffer[filled..end]) {
            Ok(0) | Err(_) => return Ok(filled),
            Ok(count) => filled += count,
        }
    }
    // The checksum comes after the last byte.
    match decoder.read(&mut [0]) {
        _ if claimed.is_none() => Err(too_large()),
        Err(error) if error.kind() != ErrorKind::UnexpectedEof => Ok(0),
        _ => Ok(filled),
    }
}
