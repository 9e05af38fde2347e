//! Instance masks in the text form of MOTS: `frame id class height width runs`, with the runs as
//! COCO writes them.

use std::path::Path;

use perception_core::{Class, Image, ImageSize, Mask};

use crate::{Error, Result, read_text};

/// The class number of regions that were left unlabelled.
const IGNORED: u64 = 10;

/// One object's mask in one frame.
#[derive(Clone, Debug, PartialEq)]
pub struct MaskRow {
    /// The line it was read from, counted from 1.
    pub line: usize,
    /// The frame, as the file counts them.
    pub frame: u64,
    /// The object's id.
    pub id: u64,
    /// Class 1 is a car and 2 a pedestrian; any other is named by its number.
    pub class: Class,
    /// The size of the image.
    pub size: ImageSize,
    /// The lengths of the runs outside and inside the mask in turn, column after column. They fill the image.
    runs: Vec<u32>,
}

impl MaskRow {
    /// The pixels. They take far more memory than the runs, so decode them when they are needed.
    pub fn mask(&self) -> Mask {
        let height = self.size.height;
        let spans = self.runs.iter().scan(0, |end, &run| {
            *end += run as usize;
            Some(*end - run as usize..*end)
        });
        let pixels = spans.skip(1).step_by(2).flatten().map(|at| (at / height, at % height));
        let corners = pixels.clone().map(|pixel| (pixel, pixel)).reduce(|(low, high), (new, _)| {
            ((low.0, low.1.min(new.1)), (new.0, high.1.max(new.1)))
        });
        let Some(((left, top), (right, bottom))) = corners else { return Mask::default() };
        let mut inside = Image::filled(ImageSize::new(right - left + 1, bottom - top + 1), false);
        pixels.for_each(|(x, y)| inside[(x - left, y - top)] = true);
        Mask::new(left, top, inside)
    }
}

/// Whether the file's first row is that of a mask.
pub fn is_mots(path: impl AsRef<Path>) -> Result<bool> {
    let text = read_text(path.as_ref())?;
    let first = text.lines().map(fields).find(|fields| !fields.is_empty()).unwrap_or_default();
    let is_number = |field: &str| field.parse::<f64>().is_ok();
    Ok(matches!(first[..], [frame, _, _, _, _, runs] if is_number(frame) && !is_number(runs)))
}

/// Reads the masks in the file's order, less the regions marked to be ignored.
pub fn read_mots(path: impl AsRef<Path>) -> Result<Vec<MaskRow>> {
    let path = path.as_ref();
    let mut rows = Vec::new();
    for (line, text) in (1..).zip(read_text(path)?.lines()) {
        let error = |cause: String| Error::at_line(path, line, cause);
        let whole = |field: &str| {
            field.parse::<u64>().map_err(|_| error(format!("`{field}` is not a whole number")))
        };
        let [frame, id, class, height, width, runs] = match fields(text)[..] {
            [] => continue,
            ref all => all
                .try_into()
                .map_err(|_| error(format!("{} fields, but a MOTS row has 6", all.len())))?,
        };
        let class = match whole(class)? {
            IGNORED => continue,
            1 => Class::Car,
            2 => Class::Pedestrian,
            _ => Class::from_name(class),
        };
        let size = super::checked_size(path, whole(width)? as usize, whole(height)? as usize)?;
        let runs = decode(runs).filter(|runs| {
            runs.iter().map(|&run| u64::from(run)).sum::<u64>() == size.area() as u64
        });
        let runs =
            runs.ok_or_else(|| error(format!("the mask's runs do not fill a {size} image")))?;
        rows.push(MaskRow { line, frame: whole(frame)?, id: whole(id)?, class, size, runs });
    }
    Ok(rows)
}

fn fields(line: &str) -> Vec<&str> {
    line.split_whitespace().collect()
}

/// Each character is 48 plus six bits: five of a signed number, lowest first, and one that says more
/// follow. From the fourth run on, the number is the change from the run two before.
fn decode(text: &str) -> Option<Vec<u32>> {
    let (mut runs, mut value, mut shift) = (Vec::<u32>::new(), 0_i64, 0);
    for byte in text.bytes() {
        let bits = byte.checked_sub(48).filter(|bits| *bits < 64 && shift < 35)?;
        value |= i64::from(bits & 0x1f) << shift;
        shift += 5;
        if bits & 0x20 == 0 {
            let sign = if bits & 0x10 == 0 { 0 } else { -1 << shift };
            let earlier = if runs.len() > 2 { runs[runs.len() - 2] } else { 0 };
            runs.push(u32::try_from((value | sign) + i64::from(earlier)).ok()?);
            (value, shift) = (0, 0);
        }
    }
    (shift == 0).then_some(runs)
}
