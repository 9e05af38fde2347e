/// `part / whole`, and 0 where there was nothing to count.
pub(crate) fn ratio(part: f64, whole: f64) -> f64 {
    if whole > 0.0 { part / whole } else { 0.0 }
}

/// [`ratio`] of two counts.
pub(crate) fn share(part: u64, whole: u64) -> f64 {
    ratio(part as f64, whole as f64)
}

/// The mean, and 0 of no values.
pub(crate) fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let (sum, count) =
        values.into_iter().fold((0.0, 0.0), |(sum, n), value| (sum + value, n + 1.0));
    ratio(sum, count)
}
