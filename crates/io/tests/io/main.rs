//! Tests of the public interface.

#[cfg(all(feature = "mcap", feature = "ros1", feature = "sqlite"))]
mod bags;
mod camera;
mod clouds;
mod damage;
mod messages;
#[cfg(all(feature = "ouster", feature = "pcap", feature = "udp", feature = "velodyne"))]
mod packets;
mod real_files;
mod recordings;
mod rows;
mod scratch;
#[cfg(feature = "las")]
mod surveys;
mod tables;
#[cfg(all(feature = "ouster", feature = "pcap", feature = "udp", feature = "velodyne"))]
mod wire;
