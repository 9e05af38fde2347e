//! Text cut into rows and fields.

use std::borrow::Cow;

/// Fields past this many are not kept, so that a file of one endless row needs little memory.
const MAX_FIELDS: usize = 1 << 16;

/// What stands between fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Delimiter {
    Byte(u8),
    /// Any run of white space.
    Blanks,
}

impl Delimiter {
    #[inline]
    fn matches(self, byte: u8) -> bool {
        match self {
            Self::Byte(delimiter) => byte == delimiter,
            Self::Blanks => byte == b' ' || byte == b'\t',
        }
    }
}

/// A cursor over the rows that are not blank.
#[derive(Clone)]
pub(super) struct Records<'a> {
    rest: &'a str,
    pub delimiter: Delimiter,
    next_line: usize,
    line: usize,
    fields: Vec<Cow<'a, str>>,
}

impl<'a> Records<'a> {
    pub fn new(text: &'a str, delimiter: Delimiter, first_line: usize) -> Self {
        // DOS tools end a file with Ctrl-Z.
        let rest = text.trim_end_matches('\x1a');
        Self { rest, delimiter, next_line: first_line, line: 0, fields: Vec::new() }
    }

    /// The line that the current row starts on.
    pub fn line(&self) -> usize {
        self.line
    }

    /// The current row's fields, trimmed, up to the last that is not empty.
    pub fn fields(&self) -> &[Cow<'a, str>] {
        &self.fields
    }

    /// Whether the current row is a remark. A spreadsheet's `#N/A` is a bad value instead.
    #[inline]
    pub fn is_comment(&self) -> bool {
        const ERRORS: [&str; 6] = ["#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NUM!", "#NAME?"];
        let first = &*self.fields[0];
        first.starts_with("//") || (first.starts_with('#') && !ERRORS.contains(&first))
    }

    /// Moves to the next row, if there is one.
    pub fn advance(&mut self) -> bool {
        self.fields.clear();
        while self.fields.is_empty() && !self.rest.is_empty() {
            self.line = self.next_line;
            let bytes = self.rest.as_bytes();
            let mut end = memchr::memchr3(b'\n', b'\r', b'"', bytes).unwrap_or(bytes.len());
            if bytes.get(end) == Some(&b'"') {
                end = self.split_quoted();
            } else {
                self.split_plain(&self.rest[..end]);
            }
            let rest = &self.rest[end..];
            self.rest = rest.strip_prefix("\r\n").or(rest.get(1..)).unwrap_or_default();
            self.next_line += 1;
            while self.fields.pop_if(|field| field.is_empty()).is_some() {}
        }
        !self.fields.is_empty()
    }

    #[inline]
    fn split_plain(&mut self, line: &'a str) {
        let delimiter = self.delimiter;
        let mut start = 0;
        for field in line.as_bytes().split(|&byte| delimiter.matches(byte)).take(MAX_FIELDS) {
            let text = &line[start..start + field.len()];
            let bare = matches!(field, [b'!'..=b'~', .., b'!'..=b'~'] | [b'!'..=b'~']);
            self.push(Cow::Borrowed(if bare { text } else { text.trim() }));
            start += field.len() + 1;
        }
    }

    #[inline]
    fn push(&mut self, field: Cow<'a, str>) {
        if !(field.is_empty() && self.delimiter == Delimiter::Blanks) {
            self.fields.push(field);
        }
    }

    /// Reads a row with quotes in it, and returns where its last line ends.
    fn split_quoted(&mut self) -> usize {
        let (text, delimiter) = (self.rest, self.delimiter);
        let mut start = 0;
        loop {
            let field_end = |from: usize| {
                let ends = |byte| delimiter.matches(byte) || byte == b'\n' || byte == b'\r';
                text[from..].bytes().position(ends).map_or(text.len(), |length| from + length)
            };
            let mut end = field_end(start);
            let mut field = Cow::Borrowed(text[start..end].trim());
            if field.starts_with('"') {
                let open = end - text[start..end].trim_start().len() + 1;
                let close = closing_quote(&text[open..]).map(|length| open + length);
                // A quote that does not close at the end of a field is an ordinary character.
                if let Some(close) =
                    close.filter(|&at| text[at + 1..field_end(at)].trim().is_empty())
                {
                    let inside = text[open..close].trim();
                    self.next_line += text[open..close].matches('\n').count();
                    field = if inside.contains('"') {
                        inside.replace("\"\"", "\"").into()
                    } else {
                        inside.into()
                    };
                    end = field_end(close);
                }
            }
            if self.fields.len() < MAX_FIELDS {
                self.push(field);
            }
            if !text.as_bytes().get(end).is_some_and(|&byte| delimiter.matches(byte)) {
                return end;
            }
            start = end + 1;
        }
    }
}

/// The place of the first quote that is not doubled.
fn closing_quote(text: &str) -> Option<usize> {
    let mut quotes = memchr::memchr_iter(b'"', text.as_bytes());
    loop {
        let at = quotes.next()?;
        if text.as_bytes().get(at + 1) != Some(&b'"') {
            return Some(at);
        }
        quotes.next();
    }
}
