//! Time stamps in file names.

use std::path::PathBuf;

use perception_core::Timestamp;

use super::frame_name;
use crate::table::decimals_as_nanos;

const SECOND: i64 = 1_000_000_000;
/// No LiDAR sweeps at 500 Hz: "times" that close are a counter behind a fixed stamp.
const SHORTEST_STEP: i64 = SECOND / 500;

/// Each file's time, if all of the names hold one and they are spaced as frames are.
pub(super) fn times(files: &[PathBuf]) -> Option<Vec<Timestamp>> {
    let names: Vec<String> = files.iter().map(|path| frame_name(path)).collect();
    [unix_time, calendar_time, plain_seconds].into_iter().find_map(|parse| {
        let nanos: Vec<i64> = names.iter().map(|name| parse(name)).collect::<Option<_>>()?;
        let mut sorted = nanos.clone();
        sorted.sort_unstable();
        let steps = || sorted.windows(2).map(|pair| pair[1] - pair[0]);
        let short_steps = steps().filter(|&step| step < SHORTEST_STEP).count();
        (steps().all(|step| step > 0) && 2 * short_steps < sorted.len())
            .then(|| nanos.into_iter().map(Timestamp::from_nanos).collect())
    })
}

/// Each run of digits, with the text after it.
fn digit_runs(name: &str) -> impl Iterator<Item = (&str, &str)> {
    let mut rest = name;
    std::iter::from_fn(move || {
        let run = &rest[rest.find(|c: char| c.is_ascii_digit())?..];
        let digits;
        (digits, rest) = run.split_at(run.bytes().take_while(u8::is_ascii_digit).count());
        Some((digits, rest))
    })
}

/// The part of a second that `rest` starts with: `.25`, or a count of milli-, micro- or nanoseconds.
fn fraction(rest: &str) -> i64 {
    let Some((digits, after)) = digit_runs(rest).next() else { return 0 };
    match (&rest[..rest.len() - after.len() - digits.len()], digits.len()) {
        (".", _) | ("_" | "-", 3 | 6) => decimals_as_nanos(digits),
        ("_" | "-", 7..=9) => digits.parse().unwrap_or(0),
        _ => 0,
    }
}

/// The last number that is seconds since 1970, or milli-, micro- or nanoseconds, from 2001 on.
fn unix_time(name: &str) -> Option<i64> {
    let (digits, rest) = digit_runs(name)
        .filter(|(digits, _)| matches!(digits.len(), 10 | 13 | 16 | 19))
        .filter(|(digits, _)| digits.starts_with(['1', '2', '3']))
        .last()?;
    let (seconds, part) = digits.split_at(10);
    let nanos = if part.is_empty() { fraction(rest) } else { decimals_as_nanos(part) };
    Some(seconds.parse::<i64>().ok()? * SECOND + nanos)
}

/// Year, month, day, hour, minute and second, with any separators or none, taken as UTC.
fn calendar_time(name: &str) -> Option<i64> {
    let mut runs = digit_runs(name).skip_while(|(run, _)| run.len() < 4 || !run.starts_with("20"));
    let (mut stamp, mut rest) = (String::new(), "");
    while stamp.len() < 14 {
        let (digits, after) = runs.next()?;
        stamp += digits;
        rest = after;
    }
    let field = |start: usize, end: usize, range: std::ops::RangeInclusive<i64>| {
        stamp[start..end].parse().ok().filter(|value| range.contains(value))
    };
    let (year, month, day) =
        (field(0, 4, 2000..=2099)?, field(4, 6, 1..=12)?, field(6, 8, 1..=31)?);
    let clock = field(8, 10, 0..=23)? * 3600 + field(10, 12, 0..=59)? * 60 + field(12, 14, 0..=60)?;
    const DAYS_BEFORE_MONTH: [i64; 12] = [0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334];
    let leap_days = (year - 1969 + i64::from(month > 2)) / 4;
    let days = 365 * (year - 1970) + leap_days + DAYS_BEFORE_MONTH[month as usize - 1] + day - 1;
    let nanos = if stamp.len() == 14 { fraction(rest) } else { decimals_as_nanos(&stamp[14..]) };
    Some((days * 86_400 + clock) * SECOND + nanos)
}

/// A name that is only a decimal number, as ROS writes simulated time.
fn plain_seconds(name: &str) -> Option<i64> {
    let (seconds, part) = name.split_once('.')?;
    let seconds = i64::from(seconds.parse::<u32>().ok()?);
    part.bytes()
        .all(|byte| byte.is_ascii_digit())
        .then(|| seconds * SECOND + decimals_as_nanos(part))
}
