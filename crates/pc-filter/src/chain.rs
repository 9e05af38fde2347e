use perception_core::{Filter, Health, PointCloud, Prediction, Scan, Snapshot, StageError};

const SNAPSHOT: &str = "filter chain 1";

/// One filter and then another, which sees only what the first kept.
///
/// If the second fails, the first has still seen the scan.
#[derive(Clone, Debug)]
pub struct Chain<First, Second> {
    first: First,
    second: Second,
    between: PointCloud,
}

impl<First: Filter, Second: Filter> Chain<First, Second> {
    /// Runs `first`, then `second`.
    pub fn new(first: First, second: Second) -> Self {
        Self { first, second, between: PointCloud::default() }
    }
}

impl<First: Filter, Second: Filter> Filter for Chain<First, Second> {
    fn filter(&mut self, scan: &Scan, predicted: &[Prediction]) -> Result<Vec<u32>, StageError> {
        let mut first = self.first.filter(scan, predicted)?;
        first.retain(|&index| (index as usize) < scan.points.len());
        let second = self.second.filter(&scan.select(&first, &mut self.between), predicted)?;
        Ok(second.into_iter().filter_map(|index| first.get(index as usize).copied()).collect())
    }

    fn health(&self) -> Health {
        match self.first.health() {
            Health::Ready => self.second.health(),
            other => other,
        }
    }

    fn snapshot(&self) -> Result<Snapshot, StageError> {
        Ok(Snapshot::new(SNAPSHOT, &(self.first.snapshot()?, self.second.snapshot()?))?)
    }

    fn resume(&mut self, snapshot: &Snapshot) -> Result<(), StageError> {
        let ((first, second), before) = (snapshot.open(SNAPSHOT)?, self.first.snapshot()?);
        self.first.resume(&first)?;
        self.second.resume(&second).or_else(|error| self.first.resume(&before).and(Err(error)))
    }
}
