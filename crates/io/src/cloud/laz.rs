//! The compressed points of a LAZ file, with the sizes that `laz` trusts checked first.

use std::io::{self, Cursor, Read, Seek, SeekFrom};

use las::raw::{Header, Vlr};
use laz::{DecompressionSelection, LasZipDecompressor, LazItemType, LazVlr};

/// Every point format starts with x, y and z as `i32` and the intensity as `u16`.
pub(super) const KEPT_BYTES: usize = 14;

/// The most stack that decoding may have taken when it asks for another byte.
const MAX_STACK_BYTES: usize = 256 << 10;

/// `laz` recurses each time that the GPS time switches to another sequence, which a run of damaged
/// bytes can do until the stack overflows. No panic handler catches that, so its input is cut off first.
struct Shallow<'a> {
    source: Cursor<&'a [u8]>,
    stack: usize,
}

fn stack_position() -> usize {
    let local = 0_u8;
    std::ptr::from_ref(std::hint::black_box(&local)).addr()
}

impl Read for Shallow<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if stack_position().abs_diff(self.stack) > MAX_STACK_BYTES {
            return Err(io::Error::other("a point's time never ends"));
        }
        self.source.read(buffer)
    }
}

impl Seek for Shallow<'_> {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        self.source.seek(position)
    }
}

type Failure = Box<dyn std::error::Error>;

/// The first [`KEPT_BYTES`] of each point. Memory grows with the points found, not those claimed.
pub(super) fn decompress(header: &Header, bytes: &[u8], count: usize) -> Result<Vec<u8>, Failure> {
    let description = compression_record(header, bytes)?;
    let mut record = vec![0; header.point_data_record_length.into()];
    if description.items_size() != record.len() as u64 {
        return Err("the header and the compression record disagree on a point's size".into());
    }
    let start = header.offset_to_point_data as usize;
    if chunk_count(bytes, start).is_some_and(|chunks| chunks as usize > count + 1) {
        return Err("the chunk table lists more chunks than there are points".into());
    }
    let layers = layer_count(&description);
    if layers > 0 && check_layers(bytes, start, record.len(), layers, count).is_none() {
        return Err("a chunk runs past the end of the file".into());
    }
    let mut source = Cursor::new(bytes);
    source.set_position(start as u64);
    let source = Shallow { source, stack: stack_position() };
    // Formats 6 to 10 store fields in layers, and the unused ones need not be decoded.
    let wanted = DecompressionSelection::base().decompress_z().decompress_intensity();
    let mut decompressor = LasZipDecompressor::selective(source, description, wanted)?;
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

/// How many layers a chunk has; none before point format 6.
fn layer_count(description: &LazVlr) -> usize {
    let layers = description.items().iter().map(|item| match item.item_type() {
        LazItemType::Point14 => 9,
        LazItemType::RGB14 | LazItemType::WavePacket14 => 1,
        LazItemType::RGBNIR14 => 2,
        LazItemType::Byte14(count) => count.into(),
        _ => 0,
    });
    layers.sum()
}

/// Walks the chunks that hold `count` points. Each has its first point as it is, its number of
/// points, the size of each layer, and the layers.
fn check_layers(
    bytes: &[u8],
    start: usize,
    point_size: usize,
    layers: usize,
    count: usize,
) -> Option<()> {
    let mut rest = bytes.get(start..)?.get(size_of::<i64>()..)?;
    let mut points = 0;
    while points < count {
        let numbers = &rest.split_off(..point_size + 4 * (1 + layers))?[point_size..];
        let mut numbers = numbers.as_chunks().0.iter().map(|&raw| u32::from_le_bytes(raw) as usize);
        points += numbers.next()?;
        rest = rest.get(numbers.sum::<usize>()..)?;
    }
    Some(())
}
