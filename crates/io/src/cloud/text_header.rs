//! The lines of text that PCD and PLY files start with.

use std::path::Path;

use crate::file::decode_text;
use crate::{Error, Result};

/// Real headers take a few hundred bytes.
const MAX_HEADER_BYTES: usize = 1 << 18;

pub(super) struct TextHeader<'a> {
    pub path: &'a Path,
    /// Each line's words.
    pub lines: Vec<Vec<String>>,
    /// The bytes after the last line.
    pub body: &'a [u8],
}

impl<'a> TextHeader<'a> {
    /// Splits a file of `format` after the line that starts with `last_key`.
    pub fn split(path: &'a Path, bytes: &'a [u8], format: &str, last_key: &str) -> Result<Self> {
        let mut header = Self { path, lines: Vec::new(), body: bytes };
        let mut rest = &bytes[..bytes.len().min(MAX_HEADER_BYTES)];
        while !rest.is_empty() {
            let end = memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len() - 1);
            let length = end + if rest[end..].starts_with(b"\r\n") { 2 } else { 1 };
            let line = decode_text(&rest[..length]);
            header.lines.push(line.split_whitespace().map(str::to_owned).collect());
            (rest, header.body) = (&rest[length..], &header.body[length..]);
            if header.has_key(header.lines.len() - 1, last_key) {
                return Ok(header);
            }
        }
        let cause = format!("not a {format} file, or cut off: the header has no {last_key} line");
        Err(Error::invalid(path, cause))
    }

    /// Whether the line at `index` starts with the word `key`, in any letter case.
    pub fn has_key(&self, index: usize, key: &str) -> bool {
        self.lines[index].first().is_some_and(|first| first.eq_ignore_ascii_case(key))
    }

    /// An error that quotes the line at `index`, followed by `problem`.
    pub fn refuse(&self, index: usize, problem: &str) -> Error {
        let text = self.lines[index].join(" ");
        Error::at_line(self.path, index + 1, format!("`{text:.100}` {problem}"))
    }
}
