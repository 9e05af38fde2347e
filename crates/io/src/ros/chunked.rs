//! What ROS 1 bags and MCAP share: records in a row, some packed into chunks, and an index at the end.
//!
//! Messages are read in the file's order and not through the index, so a file that lacks one reads
//! the same way.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use perception_core::Timestamp;

use super::{Bag, Message, Topic, compression};
use crate::bytes::Bytes;
use crate::window::Window;
use crate::{Error, Result};

pub(super) enum Record {
    Channel(u32, Topic),
    /// Its `size` bytes come next.
    Message {
        channel: u32,
        logged: Timestamp,
        size: u64,
    },
    Other,
    End,
}

pub(super) trait Layout: Send + Sized {
    /// Reads the start of the file. Also gives the offset of the index, if there is one.
    fn start(stream: &mut Stream) -> Result<(Self, Option<u64>)>;

    fn record(&mut self, stream: &mut Stream) -> Result<Record>;

    /// Whether the channel's messages are serialised as by ROS 1, rather than in CDR.
    fn is_ros1(&self, channel: u32) -> bool;
}

/// A file's bytes, with each compressed chunk replaced by its content.
pub(super) struct Stream {
    pub file: Window,
    pub offset: u64,
    chunk: Vec<u8>,
    unread: std::ops::Range<usize>,
    /// Whether the chunk held less than it should, which is an error once its content is read.
    is_short: bool,
}

impl Stream {
    pub fn take(&mut self, count: u64) -> Result<&[u8]> {
        let (in_chunk, offset, start) = (!self.unread.is_empty(), self.offset, self.unread.start);
        self.skip(count)?;
        if in_chunk {
            Ok(&self.chunk[start..self.unread.start])
        } else {
            self.file.at(offset, count)
        }
    }

    pub fn skip(&mut self, count: u64) -> Result<()> {
        if !self.unread.is_empty() && count <= self.unread.len() as u64 {
            self.unread.start += count as usize;
        } else if !self.unread.is_empty() || self.is_short {
            return Err(self.damaged());
        } else if count > self.file.size - self.offset {
            return Err(self.file.cut_off());
        } else {
            self.offset += count;
        }
        Ok(())
    }

    /// Takes `count` bytes, which `parse` must make sense of.
    pub fn parse<T>(&mut self, count: u64, parse: impl FnOnce(Bytes) -> Option<T>) -> Result<T> {
        parse(Bytes::little(self.take(count)?)).ok_or_else(|| self.damaged())
    }

    pub fn u32(&mut self) -> Result<u64> {
        self.parse(4, |mut bytes| bytes.u32().map(u64::from))
    }

    /// Puts the content of the next `packed` bytes in their place. A recorder that was killed has
    /// not filled in the sizes, and its last chunk runs to the end of the file.
    pub fn unpack(&mut self, method: &[u8], packed: u64, size: u64) -> Result<()> {
        if !self.unread.is_empty() {
            return Err(self.damaged());
        }
        let left = self.file.size - self.offset;
        let (packed, size) = match packed {
            0 | u64::MAX => (left, None),
            _ => (packed.min(left), Some(size)),
        };
        let path = self.file.path.clone();
        let bytes = self.file.at(self.offset, packed)?;
        let filled = compression::unpack(&path, method, bytes, size, &mut self.chunk)?;
        self.offset += packed;
        (self.unread, self.is_short) = (0..filled, size != Some(filled as u64));
        Ok(())
    }

    #[cfg(feature = "ros1")]
    pub fn is_at_end(&self) -> bool {
        self.offset == self.file.size && self.unread.is_empty() && !self.is_short
    }

    pub fn damaged(&self) -> Error {
        if self.offset == self.file.size {
            self.file.cut_off()
        } else {
            self.file.damaged(self.offset)
        }
    }

    pub fn expect_magic(&mut self, magic: &[u8], format: &str) -> Result<()> {
        if self.take(magic.len() as u64)? == magic {
            return Ok(());
        }
        Err(Error::invalid(&self.file.path, format!("not {format}")))
    }
}

pub(super) struct Log<L> {
    stream: Stream,
    layout: L,
    index: Option<u64>,
    /// The channels that carry the chosen topic: one for each publisher.
    chosen: HashSet<u32>,
}

impl<L: Layout> Log<L> {
    pub fn open(path: &Path) -> Result<Self> {
        let file = Window::open(path)?;
        let mut stream =
            Stream { file, offset: 0, chunk: Vec::new(), unread: 0..0, is_short: false };
        let (layout, index) = L::start(&mut stream)?;
        let index = index.filter(|&offset| offset > 0 && offset <= stream.file.size);
        Ok(Self { stream, layout, index, chosen: HashSet::new() })
    }

    fn topics_from(&mut self, offset: u64, topics: &mut BTreeSet<Topic>) -> Result<()> {
        (self.stream.offset, self.stream.unread, self.stream.is_short) = (offset, 0..0, false);
        loop {
            match self.layout.record(&mut self.stream)? {
                Record::Channel(_, topic) => drop(topics.insert(topic)),
                Record::Message { size, .. } => self.stream.skip(size)?,
                Record::Other => {}
                Record::End => return Ok(()),
            }
        }
    }
}

impl<L: Layout> Bag for Log<L> {
    fn topics(&mut self, topics: &mut BTreeSet<Topic>) -> Result<()> {
        let start = self.stream.offset;
        let is_listed = self.index.is_some_and(|index| self.topics_from(index, topics).is_ok());
        if is_listed && !topics.is_empty() { Ok(()) } else { self.topics_from(start, topics) }
    }

    fn next_message(&mut self, wanted: &str) -> Result<Option<Message<'_>>> {
        loop {
            match self.layout.record(&mut self.stream)? {
                Record::Channel(channel, topic) if topic.is_cloud && topic.name == wanted => {
                    self.chosen.insert(channel);
                }
                Record::Message { channel, logged, size } if self.chosen.contains(&channel) => {
                    let bytes = self.stream.take(size)?;
                    return Ok(Some(Message {
                        bytes,
                        is_ros1: self.layout.is_ros1(channel),
                        logged,
                    }));
                }
                Record::Message { size, .. } => self.stream.skip(size)?,
                Record::Channel(..) | Record::Other => {}
                Record::End => return Ok(None),
            }
        }
    }
}
