//! Columns found by name.

use std::path::Path;

use super::Row;
use super::records::{Delimiter, Records};
use crate::{Error, Result};

const FOREIGN_UNITS: [&str; 11] = ["mm", "cm", "km", "ft", "in", "ms", "us", "ns", "deg", "°", "%"];
const OWN_UNITS: [&str; 5] = ["m", "s", "rad", "px", "m/s"];

/// A table's column names. They are compared by their letters and digits alone, in lower case and
/// without a unit in brackets: `//X`, `x (m)` and `X` are all `x`.
pub(crate) struct Header<'a> {
    path: &'a Path,
    line: usize,
    written: Vec<String>,
    keys: Vec<String>,
}

impl<'a> Header<'a> {
    pub(super) fn new(path: &'a Path, records: &Records) -> Self {
        let key = |name: &str| -> String {
            let name = name.split(['(', '[']).next().unwrap_or_default();
            name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
        };
        // Between blanks, a comment mark or a unit stands alone but is no column.
        let is_column = |key: &String| records.delimiter != Delimiter::Blanks || !key.is_empty();
        let (written, keys) = (records.fields().iter())
            .map(|name| (name.to_string(), key(name)))
            .filter(|(_, key)| is_column(key))
            .unzip();
        Self { path, line: records.line(), written, keys }
    }

    /// If the row `below` gives the columns' units, adds them to the names and says so.
    pub(super) fn take_units(&mut self, below: &Self) -> bool {
        let units = below.written.iter().map(|cell| cell.trim_matches(['(', '[', ']', ')']));
        let is_unit = |cell| OWN_UNITS.contains(&cell) || FOREIGN_UNITS.contains(&cell);
        let gives_units = below.line == self.line + 1
            && units.clone().any(|cell| is_unit(cell) || cell == "-")
            && !units.clone().any(|cell| cell.starts_with(|c: char| c.is_ascii_digit()));
        if gives_units {
            for (name, unit) in self.written.iter_mut().zip(units) {
                *name = format!("{name} ({unit})");
            }
        }
        gives_units
    }

    pub fn has(&self, names: &[&str]) -> bool {
        self.keys.iter().any(|key| names.contains(&key.as_str()))
    }

    /// The column under the first of `names` that occurs.
    pub fn find(&self, names: &[&str]) -> Result<Option<usize>> {
        for name in names {
            let mut columns = (0..self.keys.len()).filter(|&column| self.keys[column] == *name);
            match (columns.next(), columns.next()) {
                (Some(first), Some(second)) => {
                    let (first, second) = (first + 1, second + 1);
                    return Err(
                        self.error(format!("columns {first} and {second} are both `{name}`"))
                    );
                }
                (Some(column), None) => return Ok(Some(column)),
                _ => {}
            }
        }
        Ok(None)
    }

    pub fn require(&self, names: &[&str]) -> Result<usize> {
        self.find(names)?.ok_or_else(|| {
            let found = self.written.join(", ");
            self.error(format!("there is no column `{}` among {found:.200}", names[0]))
        })
    }

    /// Columns that only make sense together: all of them, or `None` if there is none.
    pub fn find_all<const N: usize>(&self, names: [&[&str]; N]) -> Result<Option<[usize; N]>> {
        if names.iter().any(|names| self.has(names)) {
            self.require_all(names).map(Some)
        } else {
            Ok(None)
        }
    }

    pub fn require_all<const N: usize>(&self, names: [&[&str]; N]) -> Result<[usize; N]> {
        let mut columns = [0; N];
        for (column, names) in columns.iter_mut().zip(names) {
            *column = self.require(names)?;
        }
        Ok(columns)
    }

    /// Refuses a column whose name gives a unit other than metres, seconds and radians.
    pub fn check_unit(&self, column: usize) -> Result<()> {
        let name = &self.written[column];
        match name.split(['(', '[', ']', ')']).nth(1) {
            Some(unit) if FOREIGN_UNITS.contains(&unit.trim()) => Err(self.error(format!(
                "column `{name}` must be in metres, seconds or radians, or a fraction"
            ))),
            _ => Ok(()),
        }
    }

    /// Refuses a row that is wider than the header: its values would land in the wrong columns.
    #[inline]
    pub fn check_width(&self, row: &Row) -> Result<()> {
        let (found, named) = (row.len(), self.keys.len());
        if found > named {
            return Err(row.error(format!(
                "{found} fields under a header of {named}: is the delimiter also inside the values?"
            )));
        }
        Ok(())
    }

    pub fn error(&self, cause: impl std::fmt::Display) -> Error {
        Error::at_line(self.path, self.line, cause)
    }
}
