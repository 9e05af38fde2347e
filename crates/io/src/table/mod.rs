//! The one reader of delimited text, as programs, people and spreadsheets write it.

mod cell;
mod dialect;
mod header;
mod number;
mod records;

use std::borrow::Cow;
use std::fmt::Display;
use std::path::Path;

use perception_core::{Class, MAX_POINTS, Timestamp};

pub use self::cell::TextCell;
pub(crate) use cell::Rounded;
use dialect::Dialect;
pub(crate) use header::Header;
use records::{Delimiter, Records};

use crate::{Error, Result, read_text};

/// How many rows are looked at for the dialect, and for titles and a header above the data.
const SAMPLE_ROWS: usize = 64;

/// The text of a table, which may have as many lines as a frame may have points.
pub(crate) fn read_table(path: &Path) -> Result<String> {
    let text = read_text(path)?;
    if text.len() > MAX_POINTS {
        let bytes = text.as_bytes();
        let ends = memchr::memchr2_iter(b'\n', b'\r', bytes);
        let mut ends = ends.filter(|&at| at + 1 < bytes.len() && !bytes[at..].starts_with(b"\r\n"));
        if ends.nth(MAX_POINTS - 1).is_some() {
            return Err(Error::invalid(path, format!("more than the limit of {MAX_POINTS} lines")));
        }
    }
    Ok(text)
}

/// A cursor over a file's rows. Blank rows and comments are passed over.
pub(crate) struct Table<'a> {
    path: &'a Path,
    dialect: Dialect,
    records: Records<'a>,
}

impl<'a> Table<'a> {
    /// A table whose delimiter and decimal mark are told from its first rows.
    pub fn new(path: &'a Path, text: &'a str) -> Self {
        let dialect = Dialect::of(text);
        Self { path, dialect, records: Records::new(text, dialect.delimiter, 1) }
    }

    /// The body of a text PCD or PLY file, which starts on `first_line`.
    pub fn of_words(path: &'a Path, text: &'a str, first_line: usize) -> Self {
        let dialect = Dialect::with_delimiter(text, Delimiter::Blanks);
        Self { path, dialect, records: Records::new(text, dialect.delimiter, first_line) }
    }

    /// Moves past the last row above the data that `accept` takes for the header, if there is one.
    pub fn find_header(&mut self, accept: impl Fn(&Header) -> bool) -> Option<Header<'a>> {
        let mut ahead = self.records.clone();
        let mut found: Option<Header> = None;
        for _ in 0..SAMPLE_ROWS {
            if !ahead.advance() {
                break;
            }
            // Above the header, a label and its numbers are a note on the recording.
            let may_be_note = found.is_none() && !number::looks_like(&ahead.fields()[0]);
            if self.dialect.is_data(&ahead) && !may_be_note {
                break;
            }
            let header = Header::new(self.path, &ahead);
            if accept(&header) {
                self.records = ahead.clone();
                found = Some(header);
            } else if found.as_mut().is_some_and(|above| above.take_units(&header)) {
                self.records = ahead.clone();
            }
        }
        found
    }

    /// Moves past titles and column names to the first row of numbers. Where none follows, it
    /// stays, so that the file fails on its first row instead of passing for an empty one.
    /// Returns the row just above, if that has a field for each column and so seems to name them.
    pub fn skip_titles(&mut self) -> Option<Header<'a>> {
        let mut ahead = self.records.clone();
        for _ in 0..SAMPLE_ROWS {
            let above = ahead.clone();
            if ahead.advance() && self.dialect.is_data(&ahead) {
                self.records = above;
                let names_columns = self.records.fields().len() == ahead.fields().len()
                    && self.records.line() + 1 == ahead.line()
                    && !self.records.is_comment();
                return names_columns.then(|| Header::new(self.path, &self.records));
            }
        }
        None
    }

    /// The next row.
    #[inline]
    pub fn next_row(&mut self) -> Option<Row<'_>> {
        while self.records.advance() {
            if !self.records.is_comment() {
                let (line, fields) = (self.records.line(), self.records.fields());
                return Some(Row { path: self.path, dialect: self.dialect, line, fields });
            }
        }
        None
    }

    /// All the remaining rows, through `parse`.
    pub fn parse_rows<T>(mut self, mut parse: impl FnMut(&Row) -> Result<T>) -> Result<Vec<T>> {
        let mut parsed = Vec::new();
        while let Some(row) = self.next_row() {
            parsed.push(parse(&row)?);
        }
        Ok(parsed)
    }
}

/// One row. Each getter takes a column's index, and its name for the error.
pub(crate) struct Row<'a> {
    path: &'a Path,
    dialect: Dialect,
    pub line: usize,
    fields: &'a [Cow<'a, str>],
}

impl Row<'_> {
    /// The number of fields, up to the last that is not empty.
    pub fn len(&self) -> usize {
        self.fields.len()
    }

    /// A field, empty past the end of the row.
    #[inline]
    pub fn text(&self, column: usize) -> &str {
        self.fields.get(column).map_or("", |field| field)
    }

    pub fn error(&self, cause: impl Display) -> Error {
        Error::at_line(self.path, self.line, cause)
    }

    /// Says that a field is not what it should be.
    #[cold]
    pub fn bad_field(&self, column: usize, name: &str, problem: &str) -> Error {
        let (place, text) = (column + 1, self.text(column));
        if text.is_empty() {
            return self.error(format!("{name} (column {place}) is missing"));
        }
        self.error(format!("{name} (column {place}) is `{text:.60}`, which {problem}"))
    }

    /// A number, which may be NaN or infinite.
    #[inline]
    pub fn number(&self, column: usize, name: &str) -> Result<f64> {
        number::parse(self.text(column), self.dialect.comma)
            .map_err(|problem| self.bad_field(column, name, problem))
    }

    #[inline]
    pub fn finite(&self, column: usize, name: &str) -> Result<f64> {
        let value = self.number(column, name)?;
        if value.is_finite() {
            Ok(value)
        } else {
            Err(self.bad_field(column, name, "is not finite"))
        }
    }

    /// Finite numbers from neighbouring columns.
    #[inline]
    pub fn finite_run<const N: usize>(&self, first: usize, names: [&str; N]) -> Result<[f64; N]> {
        let mut values = [0.0; N];
        for (index, name) in names.into_iter().enumerate() {
            values[index] = self.finite(first + index, name)?;
        }
        Ok(values)
    }

    /// A whole number, also if it is written `3.0` or `3e0`.
    #[inline]
    pub fn whole(&self, column: usize, name: &str) -> Result<i64> {
        const EXACT_UP_TO: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;
        if let Ok(value) = self.text(column).parse() {
            return Ok(value);
        }
        match self.number(column, name)? {
            value if value.abs() > EXACT_UP_TO => Err(self.bad_field(column, name, "is too large")),
            value if value as i64 as f64 == value => Ok(value as i64),
            _ => Err(self.bad_field(column, name, "is not a whole number")),
        }
    }

    /// A whole number that is not negative, such as a frame's.
    #[inline]
    pub fn index(&self, column: usize, name: &str) -> Result<u64> {
        u64::try_from(self.whole(column, name)?)
            .map_err(|_| self.bad_field(column, name, "is negative"))
    }

    /// An id; a negative one means that there is none.
    #[inline]
    pub fn id(&self, column: usize) -> Result<Option<u64>> {
        Ok(self.whole(column, "the id")?.try_into().ok())
    }

    pub fn class(&self, column: usize) -> Class {
        match cell::unguard(self.text(column).trim_end_matches('\0')) {
            "" => Class::Unknown,
            name => Class::from_name(name),
        }
    }

    /// Decimal seconds, to the nanosecond however many digits come before the point.
    pub fn time(&self, column: usize) -> Result<Timestamp> {
        const MAX_SECONDS: f64 = (i64::MAX / 1_000_000_000) as f64;
        let seconds = self.finite(column, "the time")?;
        if seconds.abs() >= MAX_SECONDS {
            return Err(self.bad_field(column, "the time", "is too large to be seconds"));
        }
        let exact = self.text(column).split_once(['.', ',']).and_then(|(whole, part)| {
            let whole = whole.parse::<u32>().ok().filter(|&whole| whole == seconds as u32)?;
            part.bytes().all(|byte| byte.is_ascii_digit()).then(|| {
                Timestamp::from_nanos(i64::from(whole) * 1_000_000_000 + decimals_as_nanos(part))
            })
        });
        Ok(exact.unwrap_or(Timestamp::from_seconds(seconds)))
    }
}

/// The nanoseconds that `digits` stand for behind a decimal point.
pub(crate) fn decimals_as_nanos(digits: &str) -> i64 {
    let padded = digits.bytes().chain(std::iter::repeat(b'0')).take(9);
    padded.fold(0, |nanos, digit| 10 * nanos + i64::from(digit - b'0'))
}
