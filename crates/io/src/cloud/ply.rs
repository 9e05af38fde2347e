//! The vertices of a PLY file, as text or in either byte order.

use std::path::Path;

use perception_core::PointCloud;
use ply_rs_bw::parser::{Parser, Reader};
use ply_rs_bw::ply::{Encoding, PropertyAccess, PropertyType, ScalarType};

use super::column::{Column, Scalar, gather};
use super::table::TextPoints;
use super::{Coordinates, Wanted, check_complete, check_count};
use crate::file::decode_text;
use crate::table::Table;
use crate::{Error, Result};

/// An element that is read only to get past it.
struct Unwanted;

impl PropertyAccess for Unwanted {
    fn new() -> Self {
        Self
    }
}

pub(super) fn decode(path: &Path, bytes: &[u8], coordinates: &Coordinates) -> Result<PointCloud> {
    let invalid = |error| Error::invalid(path, format!("not a sound PLY file: {error:.200}"));
    let parser = Parser::<Unwanted>::new();
    let mut reader = Reader::new(bytes);
    let header = parser.read_header(&mut reader).map_err(|error| invalid(error.to_string()))?;
    let vertices =
        header.elements.get("vertex").ok_or_else(|| invalid("it has no vertex element".into()))?;
    let count = check_count(path, vertices.count as u64)?;
    let wanted = Wanted::find(path, vertices.properties.keys().map(String::as_str))?;
    let scalars: Vec<Scalar> = (vertices.properties.values())
        .map(|property| match &property.data_type {
            PropertyType::Scalar(kind) => Ok(scalar(kind)),
            PropertyType::List(..) => Err(Error::invalid(
                path,
                format!("vertex property {:.40} is a list", property.name),
            )),
        })
        .collect::<Result<_>>()?;

    let before_vertices = header.elements.values().take_while(|element| element.name != "vertex");
    for element in before_vertices.filter(|element| !element.properties.is_empty()) {
        (parser.read_payload_for_element(&mut reader, element, &header))
            .map_err(|error| invalid(error.to_string()))?;
    }
    let body = reader.into_inner();

    if header.encoding == Encoding::Ascii {
        let first_line = 1 + memchr::memchr_iter(b'\n', &bytes[..bytes.len() - body.len()]).count();
        let mut points = TextPoints::new(wanted.axes, wanted.intensity);
        let text = decode_text(body);
        points.read_body(path, Table::of_words(path, &text, first_line), count, scalars.len())?;
        return Ok(points.into_cloud(None, coordinates));
    }
    let bytes_before =
        |index: usize| scalars[..index].iter().map(|scalar| scalar.size()).sum::<usize>();
    let stride = bytes_before(scalars.len());
    check_complete(path, count, body.len() / stride)?;
    let column = |index| Column {
        big_endian: header.encoding == Encoding::BinaryBigEndian,
        ..Column::little_endian(body, bytes_before(index), stride, scalars[index])
    };
    Ok(gather(count, wanted.axes.map(column), wanted.intensity.map(column), None, coordinates))
}

fn scalar(kind: &ScalarType) -> Scalar {
    match kind {
        ScalarType::Char => Scalar::I8,
        ScalarType::UChar => Scalar::U8,
        ScalarType::Short => Scalar::I16,
        ScalarType::UShort => Scalar::U16,
        ScalarType::Int => Scalar::I32,
        ScalarType::UInt => Scalar::U32,
        ScalarType::Float => Scalar::F32,
        ScalarType::Double => Scalar::F64,
    }
}
