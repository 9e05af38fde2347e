//! The sweeps in a packet capture.

use std::path::Path;

use perception_core::Frame;

use super::assembler::Assembler;
use super::ip::{Content, Reassembler};
use super::pcap::Pcap;
use crate::recording::Tally;
use crate::{OpenOptions, Result};

pub(crate) struct Capture {
    /// `None` after the end, or an error.
    pcap: Option<Pcap>,
    fragments: Reassembler,
    assembler: Assembler,
    tally: Tally,
}

impl Capture {
    pub fn open(path: &Path, options: &OpenOptions, tally: Tally) -> Result<Self> {
        // Ouster's tools save the metadata of `a.pcap` as `a.json` or `a_0.json`.
        let beside = [".json", "_0.json"].into_iter().map(|ending| {
            let mut name = path.with_extension("").into_os_string();
            name.push(ending);
            std::path::PathBuf::from(name)
        });
        let beside = beside.into_iter().find(|path| path.is_file());
        let pcap = Some(Pcap::open(path)?);
        let assembler = Assembler::new(path, beside, options, tally.clone())?;
        Ok(Self { pcap, fragments: Reassembler::default(), assembler, tally })
    }

    /// An error loses the sweep that it cuts short.
    fn next_frame(&mut self) -> Result<Option<Frame>> {
        let Some(mut pcap) = self.pcap.take() else { return Ok(None) };
        while let Some(packet) = pcap.next_packet()? {
            match self.fragments.unwrap(packet.link, packet.bytes) {
                Content::Datagram { sender, payload } => {
                    if let Some(frame) = self.assembler.push(sender, payload, packet.time) {
                        self.pcap = Some(pcap);
                        return Ok(Some(frame));
                    }
                }
                Content::Fragment => {}
                Content::Other => self.tally.count(|skipped| skipped.foreign += 1),
            }
        }
        self.assembler.check_heard()?;
        Ok(self.assembler.flush())
    }
}

impl Iterator for Capture {
    type Item = Result<Frame>;

    fn next(&mut self) -> Option<Result<Frame>> {
        self.next_frame().transpose()
    }
}
