//! Numbers with either decimal mark.

/// What a comma inside a number means in one file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Comma {
    /// `1.234,5`
    Decimal,
    /// `1,234.5`
    Thousands,
    /// The first rows did not tell.
    Unclear,
}

/// The number, or what is wrong with it, worded to follow "which".
#[inline]
pub(super) fn parse(text: &str, comma: Comma) -> Result<f64, &'static str> {
    if comma != Comma::Decimal
        && let Ok(value) = text.parse()
    {
        return Ok(value);
    }
    let (as_point, as_comma) = (|| localised(text, '.', ','), || localised(text, ',', '.'));
    match comma {
        Comma::Thousands => as_point().ok_or_else(|| problem(as_comma())),
        Comma::Decimal => as_comma().ok_or_else(|| problem(as_point())),
        Comma::Unclear => match (as_point(), as_comma()) {
            (Some(a), Some(b)) if a != b && text.contains(',') => {
                Err("is ambiguous: save it with a decimal point and no thousands separator")
            }
            (as_point, as_comma) => as_point.or(as_comma).ok_or(problem(None)),
        },
    }
}

fn problem(with_other_mark: Option<f64>) -> &'static str {
    match with_other_mark {
        Some(_) => "does not have the decimal mark of the file's other numbers",
        None => "is not a number",
    }
}

/// Whether `text` is a number with either decimal mark.
pub(super) fn looks_like(text: &str) -> bool {
    localised(text, '.', ',').or_else(|| localised(text, ',', '.')).is_some()
}

/// A number whose whole part may be grouped in threes by `thousands` or by blanks.
fn localised(text: &str, decimal: char, thousands: char) -> Option<f64> {
    const LONGEST: usize = 400;
    if text.len() > LONGEST || text.ends_with(',') || text.starts_with(',') {
        return None;
    }
    let (whole, part) = text.split_once(decimal).unwrap_or((text, ""));
    let digits = whole.strip_prefix(['-', '\u{2212}', '+']).unwrap_or(whole);
    let mut groups = digits.split([thousands, ' ', '\u{a0}', '\u{202f}', '\'', '\u{2019}']);
    let mut plain = String::with_capacity(text.len());
    if whole.starts_with(['-', '\u{2212}']) {
        plain.push('-');
    }
    let first = groups.next()?;
    plain += first;
    for group in groups {
        let is_grouped = matches!(first.as_bytes(), [b'1'..=b'9', ..]) && first.len() <= 3;
        if !is_grouped || group.len() != 3 || !group.bytes().all(|byte| byte.is_ascii_digit()) {
            return None;
        }
        plain += group;
    }
    if whole.len() < text.len() {
        plain.push('.');
        plain += part;
    }
    plain.parse().ok()
}
