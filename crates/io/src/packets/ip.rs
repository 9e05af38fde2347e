//! From a captured packet to a UDP payload, over IPv4.

use std::collections::VecDeque;
use std::net::{IpAddr, Ipv4Addr};

use crate::bytes::Bytes;

const IPV4: u16 = 0x0800;
const VLAN_TAGS: [u16; 2] = [0x8100, 0x88a8];
const UDP: u8 = 17;
/// Datagrams whose fragments may be on their way at once.
const MAX_PENDING: usize = 16;

pub(super) enum Content<'a> {
    Datagram {
        sender: IpAddr,
        payload: &'a [u8],
    },
    /// Part of a datagram that is not whole yet.
    Fragment,
    Other,
}

/// An Ouster's datagrams are larger than an Ethernet frame, so they come in fragments.
#[derive(Default)]
pub(super) struct Reassembler {
    pending: VecDeque<Partial>,
    whole: Vec<u8>,
}

#[derive(Default)]
struct Partial {
    /// The sender and its number for the datagram.
    key: (u32, u16),
    bytes: Vec<u8>,
    offsets: Vec<usize>,
    received: usize,
    has_end: bool,
}

/// What follows the header of the link layer, if that is IPv4.
fn network_layer(link: u16, packet: &[u8]) -> Option<Bytes<'_>> {
    let packet = Bytes::big(packet);
    let (mut protocol, mut rest) = match link {
        0 | 108 => (IPV4, packet.at(4)?),               // BSD loopback
        1 => (packet.at(12)?.u16()?, packet.at(14)?),   // Ethernet
        101 | 228 => (IPV4, packet),                    // raw IP
        113 => (packet.at(14)?.u16()?, packet.at(16)?), // Linux `any`
        276 => (packet.at(0)?.u16()?, packet.at(20)?),  // Linux `any`, version 2
        _ => return None,
    };
    while VLAN_TAGS.contains(&protocol) {
        (protocol, rest) = (rest.at(2)?.u16()?, rest.at(4)?);
    }
    (protocol == IPV4).then_some(rest)
}

impl Reassembler {
    pub fn unwrap<'a>(&'a mut self, link: u16, packet: &'a [u8]) -> Content<'a> {
        network_layer(link, packet).and_then(|ip| self.unwrap_ip(ip)).unwrap_or(Content::Other)
    }

    fn unwrap_ip<'a>(&'a mut self, ip: Bytes<'a>) -> Option<Content<'a>> {
        let (first, size, id) = (ip.at(0)?.u8()?, ip.at(2)?.u16()?, ip.at(4)?.u16()?);
        let (fragment, protocol, sender) = (ip.at(6)?.u16()?, ip.at(9)?.u8()?, ip.at(12)?.u32()?);
        if first >> 4 != 4 || protocol != UDP {
            return None;
        }
        let header = usize::from(first & 15) * 4;
        let (offset, is_last) = (usize::from(fragment & 0x1fff) * 8, fragment & 0x2000 == 0);
        let datagram = if offset == 0 && is_last {
            ip.rest.get(header..)?
        } else if self.add((sender, id), offset, ip.rest.get(header..size.into())?, is_last) {
            &self.whole
        } else {
            return Some(Content::Fragment);
        };
        let payload = datagram.get(8..Bytes::big(datagram).at(4)?.u16()?.into())?;
        Some(Content::Datagram { sender: Ipv4Addr::from(sender).into(), payload })
    }

    /// Whether the fragment completes its datagram.
    fn add(&mut self, key: (u32, u16), offset: usize, bytes: &[u8], is_last: bool) -> bool {
        let known = self.pending.iter().position(|partial| partial.key == key);
        let mut partial = known.and_then(|index| self.pending.remove(index)).unwrap_or_else(|| {
            let mut bytes = std::mem::take(&mut self.whole);
            bytes.clear();
            Partial { key, bytes, ..Partial::default() }
        });
        if !partial.offsets.contains(&offset) {
            partial.offsets.push(offset);
            partial.bytes.resize(partial.bytes.len().max(offset + bytes.len()), 0);
            partial.bytes[offset..][..bytes.len()].copy_from_slice(bytes);
            partial.received += bytes.len();
            partial.has_end |= is_last;
        }
        let is_whole = partial.has_end && partial.received == partial.bytes.len();
        if is_whole {
            // Ids come round again, so what this sender left unfinished long ago must not linger.
            self.pending.retain(|old| {
                old.key.0 != key.0 || (old.key.1.wrapping_sub(key.1) as i16).unsigned_abs() < 64
            });
            self.whole = partial.bytes;
        } else {
            self.pending.push_front(partial);
            self.pending.truncate(MAX_PENDING);
        }
        is_whole
    }
}
