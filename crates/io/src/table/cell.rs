//! Values written into a table.

use std::fmt::{self, Display};

/// A spreadsheet runs a cell that starts with one of these as a formula.
const FORMULA_STARTS: [char; 6] = ['=', '+', '-', '@', '\t', '\r'];

/// A number rounded to so many decimals, without trailing zeros.
pub(crate) struct Rounded(pub f64, pub i32);

impl Display for Rounded {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let scale = 10_f64.powi(self.1);
        // Adding zero turns -0 into 0.
        let rounded = (self.0 * scale).round() / scale + 0.0;
        if rounded.is_finite() { rounded } else { self.0 }.fmt(f)
    }
}

/// Text that stays one cell of a CSV file, and stays text in a spreadsheet.
pub struct TextCell<'a>(pub &'a str);

impl Display for TextCell<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let guard = if is_formula(self.0) { "'" } else { "" };
        if self.0.contains([',', ';', '"', '\t', '\n', '\r']) {
            write!(f, "\"{guard}{}\"", self.0.replace('"', "\"\""))
        } else {
            write!(f, "{guard}{}", self.0)
        }
    }
}

/// Text that already starts with the guard is guarded again, so that it reads back as it was.
fn is_formula(text: &str) -> bool {
    text.trim_start_matches(['\'', ' ']).starts_with(FORMULA_STARTS)
}

/// The text that [`TextCell`] was given.
pub(super) fn unguard(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|text| is_formula(text)).unwrap_or(cell)
}
