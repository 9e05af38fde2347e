//! The compressed points of a LAZ file. They go to `laz` a chunk at a time, so that each size which
//! it trusts can be checked first.

use std::io::Cursor;

use las::raw::{Header, Vlr};
use laz::laszip::ChunkTable;
use laz::record::{
    LayeredPointRecordDecompressor, RecordDecompressor, SequentialPointRecordDecompressor,
};
use laz::{DecompressionSelection, LazItem, LazItemRecordBuilder, LazItemType, LazVlr};

use super::laz_time::SkippedTime;
use crate::bytes::Bytes;

/// Every point format starts with x, y and z as `i32` and the intensity as `u16`.
pub(super) const KEPT_BYTES: usize = 14;
/// The point, its time, its colour, its wave packet and its extra bytes.
const MAX_ITEMS: usize = 5;
/// How the compression record starts in the oldest files, which have no chunks.
const UNCHUNKED: [u8; 2] = [1, 0];

type Failure = Box<dyn std::error::Error>;
type Source<'a> = Cursor<&'a [u8]>;
type Decoder<'a> = Box<dyn RecordDecompressor<Source<'a>> + 'a>;

/// The first [`KEPT_BYTES`] of each point. Memory grows with the points found, not those claimed.
pub(super) fn decompress(header: &Header, bytes: &[u8], count: usize) -> Result<Vec<u8>, Failure> {
    let description = compression_record(header, bytes)?;
    let (is_chunked, description) =
        (!description.starts_with(&UNCHUNKED), LazVlr::from_buffer(description)?);
    let (items, mut record) =
        (description.items(), vec![0; header.point_data_record_length.into()]);
    if items.len() > MAX_ITEMS || point_size(items) != record.len() {
        return Err("the header and the compression record disagree on a point's size".into());
    }

    let mut source = Cursor::new(bytes);
    source.set_position(header.offset_to_point_data.into());
    let mut chunks: Box<dyn Iterator<Item = u64>> = Box::new(std::iter::once(u64::MAX));
    if is_chunked {
        chunks = chunk_sizes(source.clone(), &description, count)?;
        source.set_position(source.position() + ChunkTable::OFFSET_SIZE as u64);
    }
    let (mut records, mut left) = (Vec::with_capacity(count.min(bytes.len()) * KEPT_BYTES), count);
    while left > 0 {
        let size = chunks.next().ok_or("the chunk table ends before the points do")?;
        let size = size.min(left as u64) as usize;
        let mut decoder = match items[0].version() {
            1 | 2 => point_by_point(source, items)?,
            _ => layered(source, items)?,
        };
        for _ in 0..size {
            decoder.decompress_next(&mut record)?;
            records.extend_from_slice(&record[..KEPT_BYTES]);
        }
        (source, left) = (decoder.box_into_inner(), left - size);
    }
    Ok(records)
}

fn compression_record(header: &Header, bytes: &[u8]) -> Result<Vec<u8>, Failure> {
    let mut rest = bytes.get(header.header_size.into()..).unwrap_or_default();
    for _ in 0..header.number_of_variable_length_records {
        let record = Vlr::read_from(&mut rest, false)?;
        if record.record_id == LazVlr::RECORD_ID
            && record.user_id.starts_with(LazVlr::USER_ID.as_bytes())
        {
            return Ok(record.data);
        }
    }
    Err("there is no compression record".into())
}

/// The bytes that `laz` decodes for these items, whatever sizes the file gives them.
fn point_size(items: &[LazItem]) -> usize {
    let size = |item: &LazItem| LazItemRecordBuilder::new().add_item(item.item_type()).build()[0];
    items.iter().map(|item| usize::from(size(item).size())).sum()
}

/// The number of points in each chunk that has any. `source` is at the start of the points.
fn chunk_sizes(
    source: Source,
    description: &LazVlr,
    count: usize,
) -> Result<Box<dyn Iterator<Item = u64>>, Failure> {
    if !description.uses_variable_size_chunks() {
        return Ok(Box::new(std::iter::repeat(description.chunk_size().into())));
    }
    let most = source.get_ref().len().min(count + 1);
    if chunk_count(&source).is_none_or(|chunks| chunks as usize > most) {
        return Err("the chunk table is missing, or lists more chunks than there are points".into());
    }
    let table = ChunkTable::read_from(source, description)?;
    let sizes = (0..table.len()).map(move |chunk| table[chunk].point_count);
    Ok(Box::new(sizes.filter(|&size| size > 0)))
}

/// How many chunks `laz` will make room for. The points start with the offset of the chunk table;
/// a writer that could not seek leaves that at the end of the file instead.
fn chunk_count(source: &Source) -> Option<u32> {
    let (file, start) = (Bytes::little(source.get_ref()), source.position() as usize);
    let mut table = file.at(start)?.u64()?;
    if table as i64 <= start as i64 {
        table = u64::from_le_bytes(*file.rest.last_chunk()?);
    }
    // A version comes first.
    file.at(table.try_into().ok()?)?.at(4)?.u32()
}

/// Starts on a chunk of point formats 0 to 5, in which every field has to be decoded.
fn point_by_point<'a>(source: Source<'a>, items: &[LazItem]) -> Result<Decoder<'a>, Failure> {
    let mut decoder = SequentialPointRecordDecompressor::new(source);
    for &item in items {
        match (item.item_type(), item.version()) {
            (LazItemType::GpsTime, 2) => decoder.add_field_decompressor(SkippedTime::new()),
            _ => decoder.set_fields_from(&vec![item])?,
        }
    }
    Ok(Box::new(decoder))
}

/// Starts on a chunk of point formats 6 to 10, which store each field in a layer of its own. The
/// layer of the times must stay undecoded: `laz` recurses there as it does in [`SkippedTime`]'s place.
fn layered<'a>(source: Source<'a>, items: &[LazItem]) -> Result<Decoder<'a>, Failure> {
    check_layers(&source, items).ok_or("a chunk runs past the end of the file")?;
    let mut decoder = LayeredPointRecordDecompressor::new(source);
    decoder.set_fields_from(&items.to_vec())?;
    decoder.set_selection(DecompressionSelection::base().decompress_z().decompress_intensity());
    Ok(Box::new(decoder))
}

/// A chunk has its first point as it is, its number of points, the size of each layer, and the layers.
fn check_layers(source: &Source, items: &[LazItem]) -> Option<()> {
    let layers = items.iter().flat_map(|item| match item.item_type() {
        LazItemType::Point14 => 0..9,
        LazItemType::RGBNIR14 => 0..2,
        LazItemType::Byte14(count) => 0..count,
        _ => 0..1,
    });
    let chunk = Bytes::little(source.get_ref()).at(source.position() as usize)?;
    let mut rest = chunk.at(point_size(items) + 4)?;
    let size: u64 = layers.map(|_| rest.u32().map(u64::from)).sum::<Option<_>>()?;
    (size <= rest.rest.len() as u64).then_some(())
}
