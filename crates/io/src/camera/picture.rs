//! PNG and JPEG images, and KITTI's 16-bit encodings of disparity and flow.

use std::io::{self, Cursor};
use std::path::Path;

use image::codecs::png::PngEncoder;
use image::{DynamicImage, ExtendedColorType, ImageDecoder, ImageEncoder, ImageReader};
use perception_core::{DisparityMap, FlowField, GrayImage, Image, ImageSize, ImageView, RgbImage};

use super::checked_size;
use crate::{Error, Result, read_bytes, write_file};

/// KITTI stores disparity in 1/256 pixel, and flow in 1/64 pixel about the middle of the range.
const DISPARITY_STEPS: f32 = 256.0;
const FLOW_STEPS: f32 = 64.0;
const FLOW_ZERO: f32 = 32768.0;

/// Reads a PNG or JPEG image in colour. One of over [`MAX_PIXELS`](perception_core::MAX_PIXELS) is
/// refused from its header.
pub fn read_rgb(path: impl AsRef<Path>) -> Result<RgbImage> {
    let (size, image) = decode(path.as_ref())?;
    Ok(wrap(size, image.into_rgb8().as_chunks().0.to_vec()))
}

/// Reads a PNG or JPEG image as grey: the same as [`read_rgb`] and then [`Image::to_gray`].
pub fn read_gray(path: impl AsRef<Path>) -> Result<GrayImage> {
    Ok(match decode(path.as_ref())? {
        (size, DynamicImage::ImageLuma8(gray)) => wrap(size, gray.into_raw()),
        (size, image) => wrap(size, image.into_rgb8().as_chunks::<3>().0).to_gray(),
    })
}

/// Writes a colour PNG.
pub fn write_rgb(path: impl AsRef<Path>, image: ImageView<[u8; 3]>) -> Result<()> {
    encode(path.as_ref(), image.size(), image.pixels().as_flattened(), ExtendedColorType::Rgb8)
}

/// Writes a grey PNG.
pub fn write_gray(path: impl AsRef<Path>, image: ImageView<u8>) -> Result<()> {
    encode(path.as_ref(), image.size(), image.pixels(), ExtendedColorType::L8)
}

/// Reads KITTI's 16-bit disparity PNG.
pub fn read_kitti_disparity(path: impl AsRef<Path>) -> Result<DisparityMap> {
    let path = path.as_ref();
    let (size, DynamicImage::ImageLuma16(image)) = decode(path)? else {
        return Err(Error::invalid(
            path,
            "a KITTI disparity map is a 16-bit grey PNG, and this is not",
        ));
    };
    let decode =
        |&value: &u16| if value == 0 { f32::NAN } else { f32::from(value) / DISPARITY_STEPS };
    Ok(wrap(size, image.into_raw()).map(decode))
}

/// Writes KITTI's 16-bit disparity PNG. Zero means unknown there, so a disparity of zero becomes
/// 1/256. A map with a disparity below zero or of 256 and more is refused: use [`write_pfm`](super::write_pfm).
pub fn write_kitti_disparity(path: impl AsRef<Path>, disparity: ImageView<f32>) -> Result<()> {
    let path = path.as_ref();
    let unfit = |value: &&f32| value.is_finite() && !(0.0..256.0).contains(*value);
    if let Some(value) = disparity.pixels().iter().find(unfit) {
        let cause = format!(
            "KITTI's PNG holds disparities from 0 to under 256, not {value}; write PFM instead"
        );
        return Err(Error::invalid(path, cause));
    }
    let steps = disparity.map(|&value| {
        let steps =
            if value.is_finite() { ((value * DISPARITY_STEPS + 0.5) as u16).max(1) } else { 0 };
        steps.to_ne_bytes()
    });
    encode(path, steps.size(), steps.pixels().as_flattened(), ExtendedColorType::L16)
}

/// Reads KITTI's 16-bit flow PNG.
pub fn read_kitti_flow(path: impl AsRef<Path>) -> Result<FlowField> {
    let path = path.as_ref();
    let (size, DynamicImage::ImageRgb16(image)) = decode(path)? else {
        return Err(Error::invalid(
            path,
            "a KITTI flow field is a 16-bit colour PNG, and this is not",
        ));
    };
    Ok(wrap(size, image.as_chunks().0).map(|&[right, down, known]| match known {
        0 => [f32::NAN; 2],
        _ => [right, down].map(|value| (f32::from(value) - FLOW_ZERO) / FLOW_STEPS),
    }))
}

fn wrap<T, Pixels: std::ops::Deref<Target = [T]>>(
    size: ImageSize,
    pixels: Pixels,
) -> Image<T, Pixels> {
    Image::new(size, pixels).expect("the decoder filled an image of this size")
}

fn decode(path: &Path) -> Result<(ImageSize, DynamicImage)> {
    crate::file::guarded(path, || decode_unguarded(path))
}

fn decode_unguarded(path: &Path) -> Result<(ImageSize, DynamicImage)> {
    let reader = ImageReader::new(Cursor::new(read_bytes(path)?));
    let reader = reader.with_guessed_format().map_err(Error::io(path))?;
    if reader.format().is_none() {
        return Err(Error::invalid(path, "not a PNG or JPEG image"));
    }
    let invalid = |error| Error::invalid(path, error);
    let decoder = reader.into_decoder().map_err(invalid)?;
    let (width, height) = decoder.dimensions();
    let size = checked_size(path, width as usize, height as usize)?;
    Ok((size, DynamicImage::from_decoder(decoder).map_err(invalid)?))
}

fn encode(path: &Path, size: ImageSize, bytes: &[u8], color: ExtendedColorType) -> Result<()> {
    let ImageSize { width, height } = checked_size(path, size.width, size.height)?;
    write_file(path, |file| {
        PngEncoder::new(file)
            .write_image(bytes, width as u32, height as u32, color)
            .map_err(io::Error::other)
    })
}
