#![doc = include_str!("../README.md")]

pub mod camera;
mod cloud;
mod detection_format;
pub mod detections_csv;
mod error;
mod file;
pub mod kitti;
pub mod mot;
mod recording;
mod table;
pub mod tracks_csv;

pub use cloud::{Coordinates, NotMetres, Unit, check_metres, read_cloud, write_pcd};
pub use detection_format::DetectionFormat;
pub use error::{Error, Result};
pub use file::{MAX_FILE_BYTES, read_bytes, read_text, write_file};
pub use recording::{OpenOptions, Recording, Skipped, cloud_files, is_cloud_file, natural_order, open};
