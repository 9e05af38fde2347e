#![doc = include_str!("../README.md")]

mod bytes;
pub mod camera;
mod cloud;
mod detection_format;
pub mod detections_csv;
mod error;
mod file;
mod journal;
pub mod json_lines;
pub mod kitti;
pub mod mot;
#[cfg(any(feature = "pcap", feature = "udp"))]
mod packets;
mod recording;
#[cfg(any(feature = "ros1", feature = "mcap", feature = "sqlite"))]
mod ros;
mod table;
pub mod tracks_csv;
#[cfg(any(feature = "ros1", feature = "mcap", feature = "sqlite", feature = "pcap"))]
mod window;

pub use cloud::{
    Coordinates, NotMetres, PointCloud2, PointField, Unit, check_metres, read_cloud, write_pcd,
};
pub use detection_format::DetectionFormat;
pub use error::{Error, Result};
pub use file::{MAX_FILE_BYTES, read_bytes, read_text, unused_name, write_file};
pub use recording::{
    OpenOptions, Recording, Skipped, Stopper, cloud_files, is_cloud_file, natural_order, open,
};
pub use table::TextCell;
