use std::time::{Duration, Instant};

use hdrhistogram::Histogram;

/// How long each stage has taken, in memory that does not grow with the number of frames.
#[derive(Clone, Debug, Default)]
pub struct StageTimes {
    nanos: Vec<(&'static str, Histogram<u64>)>,
}

/// One stage's time for a frame or item, to three significant digits.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StageTime {
    /// The stage's name.
    pub stage: &'static str,
    /// The mean, in milliseconds.
    pub mean_ms: f64,
    /// The 99th percentile, in milliseconds.
    pub p99_ms: f64,
}

impl StageTimes {
    /// Runs `work` and counts its time as one item of `stage`.
    pub fn time<T>(&mut self, stage: &'static str, work: impl FnOnce() -> T) -> T {
        let start = Instant::now();
        let result = work();
        self.record(stage, start.elapsed());
        result
    }

    /// Counts `elapsed` as one item of `stage`.
    pub fn record(&mut self, stage: &'static str, elapsed: Duration) {
        const DAY_IN_NANOS: u64 = 86_400_000_000_000;
        let index = self.nanos.iter().position(|(name, _)| *name == stage).unwrap_or_else(|| {
            let histogram = Histogram::new_with_max(DAY_IN_NANOS, 3).expect("the bounds are valid");
            self.nanos.push((stage, histogram));
            self.nanos.len() - 1
        });
        self.nanos[index].1.saturating_record(elapsed.as_nanos() as u64);
    }

    /// The stages, in the order in which they first ran.
    pub fn iter(&self) -> impl Iterator<Item = StageTime> {
        self.nanos.iter().map(|(stage, nanos)| StageTime {
            stage,
            mean_ms: nanos.mean() / 1e6,
            p99_ms: nanos.value_at_quantile(0.99) as f64 / 1e6,
        })
    }
}
