//! The MCAP format, version 0.

use std::collections::{HashMap, HashSet};

use perception_core::Timestamp;

use super::Topic;
use super::chunked::{Layout, Record, Stream};
use crate::Result;
use crate::bytes::Bytes;

const MAGIC: &[u8] = b"\x89MCAP0\r\n";
const FOOTER: u8 = 2;
const SCHEMA: u8 = 3;
const CHANNEL: u8 = 4;
const MESSAGE: u8 = 5;
const CHUNK: u8 = 6;
/// The footer's two offsets and its checksum, and the magic again.
const TAIL_BYTES: u64 = 28;
/// A message's channel, sequence number and two times.
const MESSAGE_HEADER_BYTES: u64 = 22;

#[derive(Default)]
pub(super) struct Mcap {
    type_names: HashMap<u16, Vec<u8>>,
    ros1_channels: HashSet<u32>,
}

impl Mcap {
    fn schema(&mut self, mut body: Bytes) -> Option<Record> {
        self.type_names.insert(body.u16()?, body.sized()?.into());
        Some(Record::Other)
    }

    fn channel(&mut self, mut body: Bytes) -> Option<Record> {
        let (channel, schema, name) = (body.u16()?.into(), body.u16()?, body.sized()?);
        if body.sized()? == b"ros1" {
            self.ros1_channels.insert(channel);
        }
        let type_name = self.type_names.get(&schema).map_or(&[][..], Vec::as_slice);
        Some(Record::Channel(channel, Topic::new(name, type_name)))
    }
}

fn message(mut header: Bytes, size: u64) -> Option<Record> {
    let (channel, _sequence, logged) = (header.u16()?.into(), header.u32()?, header.u64()?);
    let logged = Timestamp::from_nanos(logged as i64);
    Some(Record::Message { channel, logged, size: size.checked_sub(MESSAGE_HEADER_BYTES)? })
}

fn enter_chunk(stream: &mut Stream) -> Result<Record> {
    // Two times come before the size, and a checksum after it.
    let size = stream.parse(28, |header| header.at(16)?.u64())?;
    let name_size = stream.u32()?;
    let method = stream.take(name_size)?.to_vec();
    let packed = stream.parse(8, |mut bytes| bytes.u64())?;
    if !method.is_empty() {
        stream.unpack(&method, packed, size)?;
    }
    Ok(Record::Other)
}

impl Layout for Mcap {
    fn start(stream: &mut Stream) -> Result<(Self, Option<u64>)> {
        stream.expect_magic(MAGIC, "an MCAP file")?;
        let size = stream.file.size;
        let tail = stream.file.at(size.saturating_sub(TAIL_BYTES), TAIL_BYTES)?;
        Ok((Self::default(), Bytes::little(tail).u64().filter(|_| tail.ends_with(MAGIC))))
    }

    fn record(&mut self, stream: &mut Stream) -> Result<Record> {
        match stream.parse(9, |mut header| header.u8().zip(header.u64()))? {
            // Zeros are what a file system leaves after a power loss.
            (0, _) => Err(stream.damaged()),
            (FOOTER, _) => Ok(Record::End),
            (SCHEMA, size) => stream.parse(size, |body| self.schema(body)),
            (CHANNEL, size) => stream.parse(size, |body| self.channel(body)),
            (MESSAGE, size) => stream.parse(MESSAGE_HEADER_BYTES, |header| message(header, size)),
            (CHUNK, _) => enter_chunk(stream),
            (_, size) => stream.skip(size).map(|()| Record::Other),
        }
    }

    fn is_ros1(&self, channel: u32) -> bool {
        self.ros1_channels.contains(&channel)
    }
}
