use perception_core::Point;
use perception_core::nalgebra::Vector3;

/// The step of a stored coordinate, in metres. Sixteen bits of it reach 327 m, past any LiDAR's range.
pub(crate) const STEP: f32 = 0.01;

/// Points in six bytes each, in an order in which every prefix is an even sample of the whole.
#[derive(Clone, Debug, Default)]
pub(crate) struct PackedPoints {
    /// What they are measured from, relative to the replay's anchor.
    pub offset: Vector3<f64>,
    pub steps: Vec<[i16; 3]>,
}

impl PackedPoints {
    /// Packs up to `limit` of the `count` points that `point` gives by index. Those that are not
    /// finite or are out of reach are left out.
    pub fn new(
        offset: Vector3<f64>,
        count: usize,
        limit: usize,
        point: impl Fn(usize) -> Option<Point>,
    ) -> Self {
        let pack = |point: Point| {
            let steps = point.map(|value| value / STEP);
            let is_in_reach = steps.iter().all(|step| step.abs() < f32::from(i16::MAX));
            is_in_reach.then(|| steps.map(|step| (step + 0.5_f32.copysign(step)) as i16))
        };
        let mut steps = Vec::with_capacity(count.min(limit));
        steps.extend(scattered(count).filter_map(point).filter_map(pack).take(limit));
        Self { offset, steps }
    }

    pub fn truncate(&mut self, limit: usize) {
        self.steps.truncate(limit);
        self.steps.shrink_to_fit();
    }

    /// The points relative to the replay's anchor.
    pub fn positions(&self) -> impl Iterator<Item = Vector3<f64>> + Clone {
        let metres = |step: i16| f64::from(step) * f64::from(STEP);
        self.steps.iter().map(move |steps| self.offset + Vector3::from(steps.map(metres)))
    }
}

/// Each index below `count` once, in golden-ratio jumps. A plain stride would lock on to a few of a
/// spinning sensor's beams.
fn scattered(count: usize) -> impl Iterator<Item = usize> {
    let span = count.next_power_of_two();
    let jump = (span as f64 * 0.618_033_988_749_895) as usize | 1;
    (0..span)
        .map(move |turn| turn.wrapping_mul(jump) & (span - 1))
        .filter(move |&index| index < count)
}
