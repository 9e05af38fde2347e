use std::fmt::Display;
use std::ops::RangeInclusive;

/// A setting that a stage cannot work with.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("setting `{field}` is {value}, but must be {expected}")]
pub struct SettingError {
    /// The field's name.
    pub field: &'static str,
    /// The value given.
    pub value: String,
    /// What would do, worded to follow "must be".
    pub expected: String,
}

impl SettingError {
    /// Refuses `value` for `field`; `expected` follows the words "must be".
    pub fn new(field: &'static str, value: impl Display, expected: impl Into<String>) -> Self {
        Self { field, value: value.to_string(), expected: expected.into() }
    }
}

/// Checks that a setting lies in `range`. NaN never does.
pub fn check_range<T: PartialOrd + Display>(
    field: &'static str,
    value: T,
    range: RangeInclusive<T>,
) -> Result<(), SettingError> {
    if range.contains(&value) {
        return Ok(());
    }
    Err(SettingError::new(field, value, format!("from {} to {}", range.start(), range.end())))
}
