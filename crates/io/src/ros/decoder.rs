//! From a serialised message to a frame.

use std::path::{Path, PathBuf};

use perception_core::{Frame, Timestamp};

use super::{Message, compression};
use crate::bytes::Bytes;
use crate::recording::Tally;
use crate::{Coordinates, Error, PointCloud2, Result};

/// A stamp that is less than this many seconds behind is a late message; more is a reset clock.
const MOST_LATENESS: f64 = 1.0;

pub(super) struct Decoder {
    coordinates: Coordinates,
    tally: Tally,
    messages: u64,
    last: Option<Times>,
    unpacked: Vec<u8>,
}

#[derive(Clone, Copy)]
struct Times {
    stamp: Timestamp,
    logged: Timestamp,
    given: Timestamp,
}

impl Decoder {
    pub fn new(coordinates: Coordinates, tally: Tally) -> Self {
        Self { coordinates, tally, messages: 0, last: None, unpacked: Vec::new() }
    }

    /// `None` for a late message.
    pub fn decode(&mut self, path: &Path, message: Message) -> Result<Option<Frame>> {
        let number = self.messages;
        self.messages += 1;
        let place = PathBuf::from(format!("{}, cloud {number}", path.display()));
        let Message { bytes, is_ros1, logged } = message;
        let parsed = if is_ros1 {
            // A sequence number comes before the stamp.
            Bytes::little(bytes).at(4).and_then(|bytes| PointCloud2::parse(bytes, false))
        } else if bytes.starts_with(compression::ZSTD_MAGIC) {
            let size = compression::unpack(&place, b"zstd", bytes, None, &mut self.unpacked)?;
            PointCloud2::parse_cdr(&self.unpacked[..size])
        } else {
            PointCloud2::parse_cdr(bytes)
        };
        let parsed = parsed.ok_or_else(|| Error::invalid(&place, "not a valid PointCloud2"))?;

        // Some drivers leave the stamp at zero, or stuck.
        let stamp = parsed.stamp;
        let time = match self.last {
            Some(last) if stamp == last.stamp => {
                last.given.after(logged.seconds_since(last.logged))
            }
            _ => stamp,
        };
        let lateness = self.last.map(|last| last.given.seconds_since(time));
        if lateness.is_some_and(|seconds| (0.0..MOST_LATENESS).contains(&seconds)) {
            self.tally.count(|skipped| skipped.late += 1);
            return Ok(None);
        }
        self.last = Some(Times { stamp, logged, given: time });
        let cloud = parsed.decode(&place, &self.coordinates)?;
        Ok(Some(Frame { name: format!("{number:06}"), time, cloud }))
    }
}
