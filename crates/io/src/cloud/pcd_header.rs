//! The text at the top of a PCD file.

use std::path::Path;
use std::str::FromStr;

use perception_core::nalgebra::Vector3;

use super::check_count;
use super::column::Scalar;
use super::text_header::TextHeader;
use crate::{Error, Result};

pub(super) enum Encoding {
    Ascii,
    Binary,
    Compressed,
}

pub(super) struct Field {
    pub name: String,
    pub scalar: Scalar,
    /// Values a point, at least one.
    pub count: usize,
}

impl Field {
    pub fn bytes(&self) -> usize {
        self.scalar.size() * self.count
    }
}

pub(super) struct Header {
    pub fields: Vec<Field>,
    pub count: usize,
    pub viewpoint: Option<Vector3<f64>>,
    pub encoding: Encoding,
    /// How many lines it takes.
    pub lines: usize,
}

impl Header {
    /// The header, and the bytes after it.
    pub fn parse<'a>(path: &'a Path, bytes: &'a [u8]) -> Result<(Self, &'a [u8])> {
        let entries = Entries(TextHeader::split(path, bytes, "PCD", "DATA")?);
        let encoding = match entries.require::<String>("DATA")?.join(" ").to_lowercase().as_str() {
            "ascii" => Encoding::Ascii,
            "binary" => Encoding::Binary,
            "binary_compressed" => Encoding::Compressed,
            _ => return Err(entries.refuse("DATA", "is not ascii, binary or binary_compressed")),
        };
        let pose = entries.values::<f64>("VIEWPOINT")?.unwrap_or_default();
        let header = Self {
            fields: entries.fields()?,
            count: check_count(path, entries.point_count()?)?,
            viewpoint: pose.first_chunk().copied().map(Vector3::from),
            encoding,
            lines: entries.0.lines.len(),
        };
        Ok((header, entries.0.body))
    }
}

/// The header's lines, looked up by their first word.
struct Entries<'a>(TextHeader<'a>);

impl Entries<'_> {
    fn position(&self, key: &str) -> Option<usize> {
        (0..self.0.lines.len()).find(|&index| self.0.has_key(index, key))
    }

    fn refuse(&self, key: &str, problem: &str) -> Error {
        match self.position(key) {
            Some(index) => self.0.refuse(index, problem),
            None => Error::invalid(self.0.path, format!("the header has no {key} line")),
        }
    }

    fn values<T: FromStr>(&self, key: &str) -> Result<Option<Vec<T>>> {
        let parse = |word: &String| word.parse().map_err(|_| self.refuse(key, "has a bad value"));
        self.position(key)
            .map(|index| {
                self.0.lines[index][1..]
                    .iter()
                    .take_while(|word| !word.starts_with('#'))
                    .map(parse)
                    .collect()
            })
            .transpose()
    }

    fn require<T: FromStr>(&self, key: &str) -> Result<Vec<T>> {
        self.values(key)?
            .filter(|values| !values.is_empty())
            .ok_or_else(|| self.refuse(key, "is empty"))
    }

    fn point_count(&self) -> Result<u64> {
        if self.position("POINTS").is_some() || self.position("WIDTH").is_none() {
            return Ok(self.require("POINTS")?[0]);
        }
        let height = self.values("HEIGHT")?.and_then(|height| height.first().copied());
        Ok(self.require::<u64>("WIDTH")?[0].saturating_mul(height.unwrap_or(1)))
    }

    /// The fields that take room: as PCL reads it, one with a `COUNT` of 0 takes none.
    fn fields(&self) -> Result<Vec<Field>> {
        let names: Vec<String> =
            self.values("COLUMNS")?.map_or_else(|| self.require("FIELDS"), Ok)?;
        let per_field = |key, default: &str| match self.values::<String>(key)? {
            None => Ok(vec![default.to_owned(); names.len()]),
            Some(values) if values.len() == names.len() => Ok(values),
            Some(_) => {
                Err(self.refuse(key, &format!("does not have {} values, one a field", names.len())))
            }
        };
        let (sizes, types, counts) =
            (per_field("SIZE", "4")?, per_field("TYPE", "F")?, per_field("COUNT", "1")?);
        let mut fields = Vec::new();
        for (index, name) in names.iter().enumerate() {
            let count = counts[index]
                .parse::<u16>()
                .map_err(|_| self.refuse("COUNT", "has a bad value"))?;
            if count == 0 || sizes[index] == "0" {
                continue;
            }
            let (kind, size) = (types[index].to_ascii_uppercase(), &sizes[index]);
            let scalar = scalar(&kind, size).ok_or_else(|| {
                self.refuse(
                    "SIZE",
                    &format!("gives field {name:.40} of TYPE {kind:.8} an unknown size"),
                )
            })?;
            fields.push(Field { name: name.clone(), scalar, count: count.into() });
        }
        Ok(fields)
    }
}

fn scalar(kind: &str, size: &str) -> Option<Scalar> {
    Some(match (kind, size) {
        ("I", "1") => Scalar::I8,
        ("I", "2") => Scalar::I16,
        ("I", "4") => Scalar::I32,
        ("I", "8") => Scalar::I64,
        ("U", "1") => Scalar::U8,
        ("U", "2") => Scalar::U16,
        ("U", "4") => Scalar::U32,
        ("U", "8") => Scalar::U64,
        ("F", "4") => Scalar::F32,
        ("F", "8") => Scalar::F64,
        _ => return None,
    })
}
