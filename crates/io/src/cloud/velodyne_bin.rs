//! Headerless floats: KITTI's x, y, z and intensity, to which nuScenes adds the ring.

use std::path::Path;

use perception_core::PointCloud;

use super::column::{Column, Scalar, gather};
use super::{Coordinates, check_count};
use crate::{Error, Result};

const KITTI_STRIDE: usize = 16;
const NUSCENES_STRIDE: usize = 20;
/// With fewer points, a KITTI file's every fifth number could be whole by chance.
const TELLING_COUNT: usize = 64;

pub(super) fn decode(path: &Path, bytes: &[u8], coordinates: &Coordinates) -> Result<PointCloud> {
    let stride = if is_nuscenes(path, bytes) { NUSCENES_STRIDE } else { KITTI_STRIDE };
    if !bytes.len().is_multiple_of(stride) {
        let size = bytes.len();
        let cause = format!("cut off: {size} bytes are not a whole number of {stride}-byte points");
        return Err(Error::invalid(path, cause));
    }
    let count = check_count(path, (bytes.len() / stride) as u64)?;
    let column = |offset| Column::little_endian(bytes, offset, stride, Scalar::F32);
    Ok(gather(count, [0, 4, 8].map(column), Some(column(12)), None, coordinates))
}

/// nuScenes files end in `.pcd.bin`; a renamed one is known by its ring numbers.
fn is_nuscenes(path: &Path, bytes: &[u8]) -> bool {
    let count = bytes.len() / NUSCENES_STRIDE;
    let all_small_and_whole = |offset| {
        let column = Column::little_endian(bytes, offset, NUSCENES_STRIDE, Scalar::F32);
        (0..count).map(|index| column.get(index)).all(|value| value == f64::from(value as u8))
    };
    path.to_string_lossy().to_ascii_lowercase().ends_with(".pcd.bin")
        || (bytes.len().is_multiple_of(NUSCENES_STRIDE)
            && count >= TELLING_COUNT
            && all_small_and_whole(16)
            && !all_small_and_whole(0))
}
