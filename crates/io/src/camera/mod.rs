//! Calibration files, images, disparity maps and flow fields.

mod calibration;
mod entries;
mod float_map;
mod mots;
mod pairs;
#[cfg(feature = "image")]
mod picture;
mod poses;

use std::path::Path;

pub use calibration::{read_calibration, read_calibration_pair, write_kitti_calibration};
pub use float_map::{read_flo, read_pfm, write_pfm};
pub use mots::{MaskRow, is_mots, read_mots};
pub use pairs::{list_images, list_pairs};
use perception_core::{ImageSize, MAX_PIXELS};
#[cfg(feature = "image")]
pub use picture::{
    read_gray, read_kitti_disparity, read_kitti_flow, read_rgb, write_gray, write_kitti_disparity,
    write_rgb,
};
pub use poses::{read_poses, write_poses};

use crate::{Error, Result};

fn checked_size(path: &Path, width: usize, height: usize) -> Result<ImageSize> {
    let size = ImageSize::new(width, height);
    match size.area() {
        1..=MAX_PIXELS => Ok(size),
        _ => Err(Error::invalid(
            path,
            format!("the image is {size}, but must have from 1 to {MAX_PIXELS} pixels"),
        )),
    }
}
