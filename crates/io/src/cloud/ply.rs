//! The vertices of a PLY file, as text or in either byte order.

use std::path::Path;

use perception_core::PointCloud;

use super::column::{Column, Scalar, gather};
use super::table::TextPoints;
use super::text_header::TextHeader;
use super::{Coordinates, Wanted, check_complete, check_count};
use crate::file::decode_text;
use crate::table::Table;
use crate::{Error, Result};

#[derive(Clone, Copy, PartialEq)]
enum Encoding {
    Ascii,
    LittleEndian,
    BigEndian,
}

struct Element {
    name: String,
    count: u64,
    properties: Vec<Property>,
}

struct Property {
    name: String,
    scalar: Scalar,
    /// For a list, the type of its length.
    length: Option<Scalar>,
}

pub(super) fn decode(path: &Path, bytes: &[u8], coordinates: &Coordinates) -> Result<PointCloud> {
    let header = TextHeader::split(path, bytes, "PLY", "end_header")?;
    let (encoding, elements) = parse_header(&header)?;
    let place = elements.iter().position(|element| element.name == "vertex");
    let place = place.ok_or_else(|| Error::invalid(path, "the header has no vertex element"))?;
    let (earlier, properties) = (&elements[..place], &elements[place].properties);
    let count = check_count(path, elements[place].count)?;
    let wanted = Wanted::find(path, properties.iter().map(|property| property.name.as_str()))?;
    if let Some(list) = properties.iter().find(|property| property.length.is_some()) {
        let cause = format!("vertex property {:.40} is a list, which is not supported", list.name);
        return Err(Error::invalid(path, cause));
    }
    let earlier = earlier.iter().filter(|element| !element.properties.is_empty());
    let cut_off = || Error::invalid(path, "cut off before the vertices");

    if encoding == Encoding::Ascii {
        let text = decode_text(header.body);
        let mut table = Table::of_words(path, &text, header.lines.len() + 1);
        for _ in earlier.flat_map(|element| 0..element.count) {
            table.next_row().ok_or_else(cut_off)?;
        }
        let mut points = TextPoints::new(wanted.axes, wanted.intensity);
        points.read_body(path, table, count, properties.len())?;
        return Ok(points.into_cloud(None, coordinates));
    }

    let big_endian = encoding == Encoding::BigEndian;
    let mut body = header.body;
    for property in earlier.flat_map(|element| (0..element.count).flat_map(|_| &element.properties))
    {
        skip(&mut body, property, big_endian).ok_or_else(cut_off)?;
    }
    let bytes_before = |index: usize| -> usize {
        properties[..index].iter().map(|property| property.scalar.size()).sum()
    };
    let stride = bytes_before(properties.len());
    check_complete(path, count, body.len() / stride)?;
    let column = |index: usize| {
        let (offset, scalar) = (bytes_before(index), properties[index].scalar);
        Column { bytes: body, offset, stride, scalar, big_endian }
    };
    Ok(gather(count, wanted.axes.map(column), wanted.intensity.map(column), None, coordinates))
}

/// Moves past one value or list, if the file holds it.
fn skip(body: &mut &[u8], property: &Property, big_endian: bool) -> Option<()> {
    let mut values = 1;
    if let Some(scalar) = property.length {
        let bytes = body.split_off(..scalar.size())?;
        values = Column { bytes, offset: 0, stride: 0, scalar, big_endian }.get(0) as usize;
    }
    body.split_off(..values.checked_mul(property.scalar.size())?).map(drop)
}

fn parse_header(header: &TextHeader) -> Result<(Encoding, Vec<Element>)> {
    let (mut encoding, mut elements) = (None, Vec::<Element>::new());
    for (index, words) in header.lines.iter().enumerate() {
        let words: Vec<&str> = words.iter().map(String::as_str).collect();
        let unknown = || header.refuse(index, "is not understood");
        let (name, kind, length) = match words[..] {
            ["format", name, ..] => {
                encoding = Some(match name {
                    "ascii" => Encoding::Ascii,
                    "binary_little_endian" => Encoding::LittleEndian,
                    "binary_big_endian" => Encoding::BigEndian,
                    _ => return Err(unknown()),
                });
                continue;
            }
            ["element", name, count] => {
                let count = count.parse().map_err(|_| unknown())?;
                elements.push(Element { name: name.into(), count, properties: Vec::new() });
                continue;
            }
            ["property", "list", length, kind, ref name @ ..] => (name, kind, Some(length)),
            ["property", kind, ref name @ ..] => (name, kind, None),
            ["element" | "property", ..] => return Err(unknown()),
            _ => continue,
        };
        let scalar = |name| scalar(name).ok_or_else(unknown);
        let (name, length) = (name.join(" "), length.map(scalar).transpose()?);
        let property = Property { name, scalar: scalar(kind)?, length };
        elements.last_mut().ok_or_else(unknown)?.properties.push(property);
    }
    let missing = || Error::invalid(header.path, "the header has no format line");
    Ok((encoding.ok_or_else(missing)?, elements))
}

fn scalar(name: &str) -> Option<Scalar> {
    Some(match name {
        "char" | "int8" => Scalar::I8,
        "uchar" | "uint8" => Scalar::U8,
        "short" | "int16" => Scalar::I16,
        "ushort" | "uint16" => Scalar::U16,
        "int" | "int32" => Scalar::I32,
        "uint" | "uint32" => Scalar::U32,
        "int64" => Scalar::I64,
        "uint64" => Scalar::U64,
        "float" | "float32" => Scalar::F32,
        "double" | "float64" => Scalar::F64,
        _ => return None,
    })
}
