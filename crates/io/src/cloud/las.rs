//! LAS 1.0 to 1.4, and LAZ.

use std::path::Path;

use las::raw::Header;
use perception_core::PointCloud;

use super::column::{Column, Scalar};
use super::laz::{KEPT_BYTES, decompress};
use super::{Coordinates, check_complete, check_count};
use crate::{Error, Result};

/// Either of the format number's top bits marks compression.
const COMPRESSED: u8 = 0xC0;

pub(super) fn decode(path: &Path, bytes: &[u8], coordinates: &Coordinates) -> Result<PointCloud> {
    let header = Header::read_from(bytes)
        .map_err(|error| Error::invalid(path, format!("not a LAS file: {error}")))?;
    let long_count = header.large_file.map_or(0, |large| large.number_of_point_records);
    let count = check_count(path, long_count.max(header.number_of_point_records.into()))?;
    let length = usize::from(header.point_data_record_length);
    if length < KEPT_BYTES {
        return Err(Error::invalid(path, format!("a point cannot be {length} bytes long")));
    }

    let decompressed;
    let (records, stride) = if header.point_data_record_format & COMPRESSED == 0 || count == 0 {
        (bytes.get(header.offset_to_point_data as usize..).unwrap_or_default(), length)
    } else {
        decompressed = decompress(&header, bytes, count).map_err(|error| {
            Error::invalid(
                path,
                format!("the {count} compressed points are cut off or damaged: {error}"),
            )
        })?;
        (&decompressed[..], KEPT_BYTES)
    };
    check_complete(path, count, records.len() / stride)?;

    let column = |offset, scalar| Column::little_endian(records, offset, stride, scalar);
    let position = |index| {
        [
            column(0, Scalar::I32).get(index) * header.x_scale_factor + header.x_offset,
            column(4, Scalar::I32).get(index) * header.y_scale_factor + header.y_offset,
            column(8, Scalar::I32).get(index) * header.z_scale_factor + header.z_offset,
        ]
    };
    let intensity = (0..count).map(|index| column(12, Scalar::U16).get(index) as f32).collect();
    Ok(PointCloud { intensity: Some(intensity), ..coordinates.place(count, position, None) })
}
