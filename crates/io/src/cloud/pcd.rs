//! The Point Cloud Library's format, in its three encodings.

use std::path::Path;

use perception_core::PointCloud;

use super::column::{Column, gather};
use super::pcd_header::{Encoding, Field, Header};
use super::table::TextPoints;
use super::{Coordinates, Wanted, check_complete, lzf};
use crate::file::decode_text;
use crate::table::Table;
use crate::{Error, MAX_FILE_BYTES, Result};

pub(super) fn decode(path: &Path, bytes: &[u8], coordinates: &Coordinates) -> Result<PointCloud> {
    let (header, body) = Header::parse(path, bytes)?;
    let Header { fields, count, viewpoint, encoding, lines } = header;
    let wanted = Wanted::find(path, fields.iter().map(|field| field.name.as_str()))?;
    let bytes_before = |index: usize| fields[..index].iter().map(Field::bytes).sum::<usize>();
    let stride = bytes_before(fields.len());
    let from_columns = |bytes, place: &dyn Fn(usize) -> (usize, usize)| {
        let column = |index: usize| {
            let (offset, stride) = place(index);
            Column::little_endian(bytes, offset, stride, fields[index].scalar)
        };
        gather(count, wanted.axes.map(column), wanted.intensity.map(column), viewpoint, coordinates)
    };

    match encoding {
        Encoding::Ascii => {
            let before = |index: usize| fields[..index].iter().map(|field| field.count).sum();
            let mut points = TextPoints::new(wanted.axes.map(before), wanted.intensity.map(before));
            let text = decode_text(body);
            points.read_body(
                path,
                Table::of_words(path, &text, lines + 1),
                count,
                before(fields.len()),
            )?;
            Ok(points.into_cloud(viewpoint, coordinates))
        }
        Encoding::Compressed if count > 0 => {
            // Here each field's values for all points come before the next field's.
            let bytes = decompress(path, body, count, stride)?;
            Ok(from_columns(&bytes, &|index| (count * bytes_before(index), fields[index].bytes())))
        }
        _ => {
            check_complete(path, count, body.len() / stride)?;
            Ok(from_columns(body, &|index| (bytes_before(index), stride)))
        }
    }
}

fn decompress(path: &Path, body: &[u8], count: usize, stride: usize) -> Result<Vec<u8>> {
    let cut_off = || Error::invalid(path, format!("cut off inside its {count} compressed points"));
    let (packed_size, body) = body.split_first_chunk().ok_or_else(cut_off)?;
    let (size, body) = body.split_first_chunk().ok_or_else(cut_off)?;
    let packed = body.get(..u32::from_le_bytes(*packed_size) as usize).ok_or_else(cut_off)?;
    let size = u32::from_le_bytes(*size) as usize;
    check_complete(path, count, size / stride)?;
    if size != count * stride {
        let cause = format!("{size} decompressed bytes are not {count} points of {stride} bytes");
        return Err(Error::invalid(path, cause));
    }
    if size as u64 > MAX_FILE_BYTES {
        let cause = format!("{size} decompressed bytes are over the limit of {MAX_FILE_BYTES}");
        return Err(Error::invalid(path, cause));
    }
    lzf::decompress(packed, size)
        .ok_or_else(|| Error::invalid(path, "the compressed points are damaged"))
}
