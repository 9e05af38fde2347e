//! ROS 1's bag format, version 2.0.

use perception_core::Timestamp;

use super::Topic;
use super::chunked::{Layout, Record, Stream};
use crate::Result;
use crate::bytes::Bytes;

const MESSAGE: u8 = 2;
const CHUNK: u8 = 5;
const CONNECTION: u8 = 7;

pub(super) struct Bag1 {
    /// Whether the recorder got as far as its index.
    is_closed: bool,
    header: Vec<u8>,
}

/// The value of `name` among `name=value` fields.
fn field<'a>(mut fields: Bytes<'a>, name: &str) -> Option<Bytes<'a>> {
    std::iter::from_fn(|| fields.sized())
        .find_map(|field| field.strip_prefix(name.as_bytes())?.strip_prefix(b"="))
        .map(Bytes::little)
}

impl Bag1 {
    /// Reads a record's header, and returns the size of its data.
    fn read_header(&mut self, stream: &mut Stream) -> Result<u64> {
        let size = stream.u32()?;
        stream.take(size)?.clone_into(&mut self.header);
        stream.u32()
    }

    fn field(&self, name: &str) -> Option<Bytes<'_>> {
        field(Bytes::little(&self.header), name)
    }

    fn message(&self, size: u64) -> Option<Record> {
        let mut time = self.field("time")?;
        let nanos = i64::from(time.u32()?) * 1_000_000_000 + i64::from(time.u32()?);
        let (channel, logged) = (self.field("conn")?.u32()?, Timestamp::from_nanos(nanos));
        Some(Record::Message { channel, logged, size })
    }

    fn connection(&self, data: Bytes) -> Option<Record> {
        let topic = Topic::new(self.field("topic")?.rest, field(data, "type")?.rest);
        Some(Record::Channel(self.field("conn")?.u32()?, topic))
    }

    fn compression(&self) -> Option<(&[u8], u32)> {
        Some((self.field("compression")?.rest, self.field("size")?.u32()?))
    }
}

impl Layout for Bag1 {
    fn start(stream: &mut Stream) -> Result<(Self, Option<u64>)> {
        stream.expect_magic(b"#ROSBAG V2.0\n", "a ROS 1 bag of version 2.0")?;
        let mut bag = Self { is_closed: false, header: Vec::new() };
        let padding = bag.read_header(stream)?;
        stream.skip(padding)?;
        let index = bag.field("index_pos").and_then(|mut offset| offset.u64());
        bag.is_closed = index.is_some_and(|offset| (1..=stream.file.size).contains(&offset));
        Ok((bag, index))
    }

    fn record(&mut self, stream: &mut Stream) -> Result<Record> {
        if self.is_closed && stream.is_at_end() {
            return Ok(Record::End);
        }
        let size = self.read_header(stream)?;
        match self.field("op").and_then(|mut op| op.u8()).ok_or_else(|| stream.damaged())? {
            MESSAGE => return self.message(size).ok_or_else(|| stream.damaged()),
            CONNECTION => return stream.parse(size, |data| self.connection(data)),
            CHUNK => match self.compression().ok_or_else(|| stream.damaged())? {
                (b"none", _) => {}
                (method, unpacked) => stream.unpack(method, size, unpacked.into())?,
            },
            _ => stream.skip(size)?,
        }
        Ok(Record::Other)
    }

    fn is_ros1(&self, _channel: u32) -> bool {
        true
    }
}
