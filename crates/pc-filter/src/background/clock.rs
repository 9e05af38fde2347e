use perception_core::Timestamp;
use serde::{Deserialize, Serialize};

/// Hundredths of a second. Moments wrap after 497 days, so only their differences mean anything.
pub(super) type Ticks = u32;
pub(super) const SECOND: Ticks = 100;

/// The longest step between scans that counts in full.
const LONGEST_STEP: f64 = 0.5;

pub(super) fn ticks(seconds: f64) -> Ticks {
    (seconds * f64::from(SECOND)).round() as Ticks
}

/// The time for which the scene has been watched. An outage does not count, so it makes nothing
/// fade, and a stamp that stands still or runs backwards is one tick.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Clock {
    latest: Option<Timestamp>,
    pub now: Ticks,
    /// Ticks since the previous scan.
    pub step: Ticks,
    /// Ticks since the first scan; it stops at its largest value.
    pub age: Ticks,
}

impl Clock {
    /// Measures the step to a scan taken at `time`.
    pub fn arrive(&mut self, time: Timestamp) {
        let elapsed = self.latest.replace(time).map(|latest| time.seconds_since(latest));
        self.step = elapsed.map_or(0, |seconds| ticks(seconds.min(LONGEST_STEP)).max(1));
    }

    /// Counts that step as time watched.
    pub fn advance(&mut self) {
        self.now = self.now.wrapping_add(self.step);
        self.age = self.age.saturating_add(self.step);
    }
}
