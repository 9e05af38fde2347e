//! The delimiter and decimal mark of a table.

use super::SAMPLE_ROWS;
use super::number::{self, Comma};
use super::records::{Delimiter, Records};

#[derive(Clone, Copy, Debug)]
pub(super) struct Dialect {
    pub delimiter: Delimiter,
    pub comma: Comma,
}

impl Dialect {
    /// The dialect in which the first rows hold the most numbers, or failing any, the most fields.
    pub fn of(text: &str) -> Self {
        // On a tie, the last wins.
        let [pipe, tab, semicolon, comma] = b"|\t;,".map(Delimiter::Byte);
        let best =
            [Delimiter::Blanks, pipe, tab, semicolon, comma].into_iter().max_by_key(|&delimiter| {
                let (mut numbers, mut fields) = (0, 0);
                for_each_sample_field(text, delimiter, |field| {
                    numbers += usize::from(number::looks_like(field));
                    fields += 1;
                });
                if numbers > 0 { (numbers, 0) } else { (0, fields) }
            });
        Self::with_delimiter(text, best.unwrap_or(comma))
    }

    pub fn with_delimiter(text: &str, delimiter: Delimiter) -> Self {
        let (mut decimal_points, mut decimal_commas, mut unclear_commas) = (0, 0, 0);
        for_each_sample_field(text, delimiter, |field| {
            let as_point = number::parse(field, Comma::Thousands).is_ok();
            let as_comma = number::parse(field, Comma::Decimal).is_ok();
            decimal_points += usize::from(as_point && !as_comma);
            decimal_commas += usize::from(as_comma && !as_point);
            unclear_commas += usize::from(as_comma && as_point && field.contains(','));
        });
        let comma = if decimal_commas > decimal_points {
            Comma::Decimal
        } else if decimal_points > 0 {
            Comma::Thousands
        } else if unclear_commas > 0 && delimiter == Delimiter::Byte(b';') {
            // Spreadsheets write semicolons only where the comma is the decimal mark.
            Comma::Decimal
        } else {
            Comma::Unclear
        };
        Self { delimiter, comma }
    }

    /// Whether the current row is data, not a title, a header or a comment.
    pub fn is_data(&self, records: &Records) -> bool {
        let filled = records.fields().iter().filter(|field| !field.is_empty());
        let numbers = filled.clone().filter(|field| number::looks_like(field)).count();
        // Words count as fields where blanks delimit, so there a title may hold several numbers.
        let among_text = self.delimiter != Delimiter::Blanks
            && (numbers >= 3 || number::looks_like(&records.fields()[0]));
        !records.is_comment() && (among_text || 2 * numbers > filled.count())
    }
}

fn for_each_sample_field(text: &str, delimiter: Delimiter, mut visit: impl FnMut(&str)) {
    let mut records = Records::new(text, delimiter, 1);
    for _ in 0..SAMPLE_ROWS {
        if records.advance() && !records.is_comment() {
            records.fields().iter().for_each(|field| visit(field));
        }
    }
}
