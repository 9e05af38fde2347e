//! LAS 1.0 to 1.4, and LAZ.

use std::io::Cursor;
use std::path::Path;

use las::raw::{Header, Vlr};
use laz::{DecompressionSelection, LasZipDecompressor, LazVlr};
use perception_core::PointCloud;

use super::column::{Column, Scalar};
use super::{Coordinates, check_complete, check_count};
use crate::{Error, Result};

/// Every point format starts with x, y and z as `i32` and the intensity as `u16`.
const KEPT_BYTES: usize = 14;
/// Either of the format number's top bits marks compression.
const COMPRESSED: u8 = 0xC0;

type Failure = Box<dyn std::error::Error>;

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

/// The first [`KEPT_BYTES`] of each point. Memory grows with the points found, not those claimed.
fn decompress(header: &Header, bytes: &[u8], count: usize) -> Result<Vec<u8>, Failure> {
    let description = compression_record(header, bytes)?;
    let mut record = vec![0; header.point_data_record_length.into()];
    if description.items_size() != record.len() as u64 {
        return Err("the header and the compression record disagree on a point's size".into());
    }
    let start = header.offset_to_point_data as usize;
    if chunk_count(bytes, start).is_some_and(|chunks| chunks as usize > count + 1) {
        return Err("the chunk table lists more chunks than there are points".into());
    }
    let mut source = Cursor::new(bytes);
    source.set_position(start as u64);
    // Formats 6 to 10 store fields in layers, and the unused ones need not be decoded.
    let layers = DecompressionSelection::base().decompress_z().decompress_intensity();
    let mut decompressor = LasZipDecompressor::selective(source, description, layers)?;
    let mut records = Vec::with_capacity(count.min(bytes.len()) * KEPT_BYTES);
    for _ in 0..count {
        decompressor.decompress_one(&mut record)?;
        records.extend_from_slice(&record[..KEPT_BYTES]);
    }
    Ok(records)
}

fn compression_record(header: &Header, bytes: &[u8]) -> Result<LazVlr, Failure> {
    let mut rest = bytes.get(header.header_size.into()..).unwrap_or_default();
    for _ in 0..header.number_of_variable_length_records {
        let record = Vlr::read_from(&mut rest, false)?;
        if record.record_id == LazVlr::RECORD_ID
            && record.user_id.starts_with(LazVlr::USER_ID.as_bytes())
        {
            return Ok(LazVlr::from_buffer(&record.data)?);
        }
    }
    Err("there is no compression record".into())
}

/// How many chunks `laz` will make room for. The points start with the offset of the chunk table;
/// a writer that could not seek leaves that at the end of the file instead.
fn chunk_count(bytes: &[u8], start: usize) -> Option<u32> {
    let mut table = i64::from_le_bytes(*bytes.get(start..)?.first_chunk()?);
    if table <= start as i64 {
        table = i64::from_le_bytes(*bytes.last_chunk()?);
    }
    let after_version = bytes.get(usize::try_from(table).ok()?..)?.get(4..)?;
    Some(u32::from_le_bytes(*after_version.first_chunk()?))
}
