//! A spinning LiDAR's packets, from a capture or a socket, put together into sweeps.

mod assembler;
#[cfg(any(feature = "ouster", feature = "velodyne"))]
mod beams;
#[cfg(feature = "pcap")]
pub(crate) mod capture;
#[cfg(feature = "pcap")]
mod ip;
#[cfg(feature = "udp")]
pub(crate) mod live;
#[cfg(feature = "ouster")]
mod ouster;
#[cfg(feature = "ouster")]
mod ouster_metadata;
#[cfg(feature = "pcap")]
mod pcap;
#[cfg(feature = "velodyne")]
mod velodyne;

use perception_core::PointCloud;

/// One make of sensor.
trait Sensor: Send {
    /// Places a packet in the stream, or gives `None` if it does not hold this sensor's returns.
    fn admit(&mut self, packet: &[u8]) -> Option<Turn>;

    /// Adds the returns of the packet that was just admitted.
    fn decode(&mut self, packet: &[u8], cloud: &mut PointCloud);

    /// What it takes, for the message when no packet fits.
    fn expectation(&self) -> String;
}

/// Where a packet comes in its sensor's stream.
#[cfg_attr(not(any(feature = "ouster", feature = "velodyne")), allow(dead_code))]
enum Turn {
    /// No later than one that was already decoded.
    Late,
    Next {
        /// Packets missing before this one.
        lost: u64,
        starts_sweep: bool,
        /// The sensor's clock.
        nanos: i64,
    },
}
