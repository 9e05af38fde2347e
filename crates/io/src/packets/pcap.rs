//! The packets in a pcap or pcapng file.

use std::path::Path;

use perception_core::Timestamp;

use crate::bytes::Bytes;
use crate::window::Window;
use crate::{Error, Result};

const MICROSECOND_MAGIC: u32 = 0xa1b2_c3d4;
const NANOSECOND_MAGIC: u32 = 0xa1b2_3c4d;
const SECTION_BLOCK: u32 = 0x0a0d_0d0a;
const INTERFACE_BLOCK: u32 = 1;
const PACKET_BLOCK: u32 = 6;
const RESOLUTION_OPTION: u16 = 9;
/// libpcap's own limit is 256 KiB.
const MAX_PACKET_BYTES: u32 = 1 << 20;

pub(super) struct Packet<'a> {
    pub time: Timestamp,
    /// The `LINKTYPE_` number of the outermost protocol.
    pub link: u16,
    pub bytes: &'a [u8],
}

#[derive(Clone, Copy)]
struct Interface {
    link: u16,
    ticks_a_second: u64,
}

/// Where a packet's bytes are in the file, and what is known of them.
struct Entry {
    interface: Interface,
    ticks: u64,
    start: u64,
    size: u32,
}

pub(super) struct Pcap {
    file: Window,
    offset: u64,
    big_endian: bool,
    is_next_generation: bool,
    interfaces: Vec<Interface>,
}

impl Pcap {
    pub fn open(path: &Path) -> Result<Self> {
        let file = Window::open(path)?;
        let mut pcap = Self {
            file,
            offset: 0,
            big_endian: false,
            is_next_generation: false,
            interfaces: Vec::new(),
        };
        pcap.big_endian = pcap.file.at(0, 1)? == [0xa1];
        let (magic, link) =
            pcap.parse(24, |header| header.at(0)?.u32().zip(header.at(20)?.u32()))?;
        let ticks_a_second = match magic {
            SECTION_BLOCK => return Ok(Self { is_next_generation: true, ..pcap }),
            MICROSECOND_MAGIC => 1_000_000,
            NANOSECOND_MAGIC => 1_000_000_000,
            _ => return Err(Error::invalid(path, "not a pcap or pcapng file")),
        };
        Ok(Self {
            offset: 24,
            interfaces: vec![Interface { link: link as u16, ticks_a_second }],
            ..pcap
        })
    }

    pub fn next_packet(&mut self) -> Result<Option<Packet<'_>>> {
        while self.offset != self.file.size {
            let entry = if self.is_next_generation { self.block()? } else { Some(self.record()?) };
            let Some(Entry { interface, ticks, start, size }) = entry else { continue };
            let nanos = u128::from(ticks) * 1_000_000_000 / u128::from(interface.ticks_a_second);
            let (time, bytes) =
                (Timestamp::from_nanos(nanos as i64), self.file.at(start, size.into())?);
            return Ok(Some(Packet { time, link: interface.link, bytes }));
        }
        Ok(None)
    }

    /// Looks at the next `count` bytes, which `parse` must make sense of.
    fn parse<T>(&mut self, count: u64, parse: impl FnOnce(Bytes) -> Option<T>) -> Result<T> {
        let bytes = Bytes { rest: self.file.at(self.offset, count)?, big_endian: self.big_endian };
        parse(bytes).ok_or_else(|| self.file.damaged(self.offset))
    }

    fn record(&mut self) -> Result<Entry> {
        let (interface, start) = (self.interfaces[0], self.offset + 16);
        let entry = self.parse(16, |mut header| {
            let ticks =
                u64::from(header.u32()?) * interface.ticks_a_second + u64::from(header.u32()?);
            let size = header.u32().filter(|size| (1..=MAX_PACKET_BYTES).contains(size))?;
            Some(Entry { interface, ticks, start, size })
        })?;
        self.offset = start + u64::from(entry.size);
        Ok(entry)
    }

    fn block(&mut self) -> Result<Option<Entry>> {
        let (kind, order) = self.parse(12, |header| header.at(0)?.u32().zip(header.at(8)?.u8()))?;
        if kind == SECTION_BLOCK {
            self.big_endian = order == 0x1a;
            self.interfaces.clear();
        }
        let length = self.parse(8, |header| header.at(4)?.u32().filter(|&length| length >= 12))?;
        let mut entry = None;
        if kind == INTERFACE_BLOCK {
            let interface = self.parse(length.into(), interface)?;
            self.interfaces.push(interface);
        } else if kind == PACKET_BLOCK {
            let (index, ticks, size) = self.parse(28, |header| {
                let mut header = header.at(8)?;
                let (index, high, low, size) =
                    (header.u32()?, header.u32()?, header.u32()?, header.u32()?);
                let fits = size <= MAX_PACKET_BYTES && size + 32 <= length;
                fits.then_some((index as usize, u64::from(high) << 32 | u64::from(low), size))
            })?;
            let interface =
                *self.interfaces.get(index).ok_or_else(|| self.file.damaged(self.offset))?;
            entry = Some(Entry { interface, ticks, start: self.offset + 28, size });
        }
        self.offset += u64::from(length);
        Ok(entry)
    }
}

fn interface(block: Bytes) -> Option<Interface> {
    let (link, mut options) = (block.at(8)?.u16()?, block.at(16)?);
    let mut ticks_a_second = 1_000_000;
    while let Some((code @ 1.., size)) = options.u16().zip(options.u16())
        && let Some(value) = options.take(usize::from(size).next_multiple_of(4))
    {
        if let (RESOLUTION_OPTION, [resolution, ..]) = (code, value) {
            let base: u64 = if resolution & 0x80 == 0 { 10 } else { 2 };
            ticks_a_second = base.checked_pow((resolution & 0x7f).into())?;
        }
    }
    Some(Interface { link, ticks_a_second })
}
