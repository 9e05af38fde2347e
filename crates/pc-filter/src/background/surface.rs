use serde::{Deserialize, Serialize};

use super::clock::Ticks;

/// A surface's range is the mean of about this many of its latest returns: enough that it does not
/// follow someone who edges away from it.
const MEMORY: u32 = 1024;

/// Something that keeps answering at one range in one direction.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Surface {
    pub range: f32,
    /// From its first return to its latest.
    pub span: Ticks,
    /// When its latest return came.
    pub last: Ticks,
    pub returns: u32,
}

impl Surface {
    /// No return has come from this direction.
    pub const SKY: Self = Self { range: f32::INFINITY, span: 0, last: 0, returns: 0 };

    pub fn new(range: f32, now: Ticks) -> Self {
        Self { range, span: 0, last: now, returns: 1 }
    }

    pub fn is_sky(&self) -> bool {
        self.returns == 0
    }

    /// Ticks since its latest return.
    #[inline]
    pub fn silence(&self, now: Ticks) -> Ticks {
        now.wrapping_sub(self.last)
    }

    #[inline]
    pub fn hit(&mut self, range: f32, now: Ticks) {
        self.returns = self.returns.min(MEMORY - 1) + 1;
        self.range += (range - self.range) * (1.0 / self.returns as f32);
        self.span = self.span.saturating_add(self.silence(now));
        self.last = now;
    }
}
