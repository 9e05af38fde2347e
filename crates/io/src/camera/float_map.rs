//! Middlebury's files of raw floats: PFM for disparity and `.flo` for flow.

use std::path::Path;

use perception_core::{DisparityMap, FlowField, Image, ImageSize, ImageView};

use super::checked_size;
use crate::{Error, Result, read_bytes, write_file};

const FLO_MAGIC: &[u8; 4] = b"PIEH";
/// `.flo` marks unknown flow with anything larger.
const FLO_LARGEST: f32 = 1e9;

/// Reads a one-channel PFM file. The size of its scale is ignored, as in Middlebury's own tools.
pub fn read_pfm(path: impl AsRef<Path>) -> Result<DisparityMap> {
    let path = path.as_ref();
    let bytes = read_bytes(path)?;
    let header = || {
        let mut rest = bytes.strip_prefix(b"Pf")?;
        let mut word = || {
            let text = rest.trim_ascii_start();
            let word;
            (word, rest) = text.split_at(text.iter().position(u8::is_ascii_whitespace)?);
            str::from_utf8(word).ok()
        };
        let (width, height, scale) =
            (word()?.parse().ok()?, word()?.parse().ok()?, word()?.parse::<f32>().ok()?);
        Some((width, height, scale, rest.strip_prefix(b"\r\n").unwrap_or(&rest[1..])))
    };
    let (width, height, scale, body) = header().ok_or_else(|| {
        Error::invalid(
            path,
            "not a one-channel PFM file, which starts with `Pf`, a width, a height and a scale",
        )
    })?;
    let stored = pixels::<4>(path, checked_size(path, width, height)?, body)?;
    let decode = if scale < 0.0 { f32::from_le_bytes } else { f32::from_be_bytes };
    Ok(Image::from_fn(stored.size(), |x, y| {
        let value = decode(stored[(x, height - 1 - y)]);
        if value.is_finite() { value } else { f32::NAN }
    }))
}

/// Writes a one-channel PFM file, with infinity where the value is unknown.
pub fn write_pfm(path: impl AsRef<Path>, map: ImageView<f32>) -> Result<()> {
    let ImageSize { width, height } = checked_size(path.as_ref(), map.width(), map.height())?;
    let stored =
        map.map(|&value| if value.is_finite() { value } else { f32::INFINITY }.to_le_bytes());
    write_file(path.as_ref(), |file| {
        write!(file, "Pf\n{width} {height}\n-1\n")?;
        stored.rows().rev().try_for_each(|row| file.write_all(row.as_flattened()))
    })
}

/// Reads a Middlebury `.flo` file.
pub fn read_flo(path: impl AsRef<Path>) -> Result<FlowField> {
    let path = path.as_ref();
    let bytes = read_bytes(path)?;
    let header = || {
        let (width, rest) = bytes.strip_prefix(FLO_MAGIC)?.split_first_chunk()?;
        let (height, body) = rest.split_first_chunk()?;
        Some((u32::from_le_bytes(*width) as usize, u32::from_le_bytes(*height) as usize, body))
    };
    let (width, height, body) = header().ok_or_else(|| {
        Error::invalid(path, "not a .flo file, which starts with `PIEH` and a size")
    })?;
    Ok(pixels::<8>(path, checked_size(path, width, height)?, body)?.map(|pixel| {
        let flow = [0, 1].map(|axis| f32::from_le_bytes(pixel.as_chunks().0[axis]));
        if flow.iter().all(|value| value.abs() <= FLO_LARGEST) { flow } else { [f32::NAN; 2] }
    }))
}

fn pixels<'a, const BYTES: usize>(
    path: &Path,
    size: ImageSize,
    body: &'a [u8],
) -> Result<ImageView<'a, [u8; BYTES]>> {
    let pixels = body.as_chunks().0;
    Image::new(size, pixels.get(..size.area()).unwrap_or(pixels))
        .map_err(|error| Error::invalid(path, error))
}
