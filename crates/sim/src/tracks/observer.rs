use perception_core::nalgebra::{Matrix3, Vector2, Vector3};
use perception_core::{Box3, Detection, SettingError, Timestamp, check_range};

use super::Path;
use crate::dice::Dice;

/// How many times the usual noise an outlier has.
const OUTLIER_SIZE: f32 = 4.0;
/// Seconds over which a detector's lasting error changes.
const DRIFT_TIME: f64 = 0.6;
/// The most frames in a scene.
const MAX_FRAMES: f64 = 1e7;

/// One moment of a scene of points.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TrackFrame {
    /// When it is.
    pub time: Timestamp,
    /// The id and true place of each object that is there, seen or not.
    pub objects: Vec<(u64, Vector2<f64>)>,
    /// What the detector reports, in no order.
    pub detections: Vec<Detection>,
    /// For each detection, the id of its object; `None` for clutter.
    pub sources: Vec<Option<u64>>,
}

impl TrackFrame {
    /// Adds a detection at a random place in the list, so that the order gives nothing away.
    pub(super) fn report(&mut self, detection: Detection, source: Option<u64>, dice: &mut Dice) {
        let index = dice.count(0, self.sources.len());
        self.detections.push(detection);
        self.sources.push(source);
        let last = self.sources.len() - 1;
        self.detections.swap(index, last);
        self.sources.swap(index, last);
    }
}

pub(super) fn point(place: Vector2<f64>) -> Detection {
    Detection::new(Box3::point(place.push(0.0)))
}

/// A detector with faults. The default runs at 10 Hz with 0.1 m of noise, misses one object in ten,
/// and makes up one a frame.
#[derive(Clone, Debug, PartialEq)]
pub struct Observer {
    /// Frames a second.
    pub rate: f64,
    /// The share by which a time step may be shorter or longer.
    pub unevenness: f32,
    /// The standard deviation on each axis of the error that is new in each frame, in metres.
    pub noise: f32,
    /// That of an error that lasts about 0.6 s, as a share of `noise`.
    pub drift: f32,
    /// The share of detections with four times the noise.
    pub outliers: f32,
    /// The chance of missing an object in a frame.
    pub misses: f32,
    /// How often a second an object is hidden, for 0.3 to 1.5 s.
    pub occlusions: f32,
    /// The mean number of false detections in a frame, spread evenly over the area of the paths.
    pub clutter: f32,
    /// Whether scores differ, with the noise up to three times as large at low ones. If not, all are 1.
    pub has_scores: bool,
    /// Whether detections state their covariance. Their noise is then three times as large along x.
    pub has_covariances: bool,
}

impl Default for Observer {
    fn default() -> Self {
        Self {
            rate: 10.0,
            unevenness: 0.0,
            noise: 0.1,
            drift: 0.0,
            outliers: 0.0,
            misses: 0.1,
            occlusions: 0.0,
            clutter: 1.0,
            has_scores: false,
            has_covariances: false,
        }
    }
}

/// What lasts from frame to frame in how one object is seen.
struct View {
    drift: Vector2<f64>,
    hidden_until: f64,
    score: f32,
}

impl Observer {
    /// A detector drawn from the range that the learned tracker is trained on.
    pub fn random(seed: u64) -> Self {
        let dice = &mut Dice::new(seed, 1);
        let mut sometimes = |chance, most| f32::from(dice.chance(chance)) * dice.between(0.0, most);
        Self {
            unevenness: sometimes(0.3, 0.5),
            drift: sometimes(0.4, 1.5),
            outliers: sometimes(0.4, 0.06),
            misses: sometimes(0.8, 0.3),
            occlusions: sometimes(0.4, 0.15),
            clutter: sometimes(0.6, 2.0),
            rate: if dice.chance(0.5) { 10.0 } else { dice.scale(2.0, 30.0).into() },
            noise: dice.scale(0.02, 0.25),
            has_scores: dice.chance(0.35),
            has_covariances: dice.chance(0.12),
        }
    }

    /// The frames from the start of the first path to the end of the last. An object's id is the
    /// index of its path.
    pub fn watch(&self, paths: &[Path], seed: u64) -> Result<Vec<TrackFrame>, SettingError> {
        self.check()?;
        let samples = || paths.iter().flat_map(|path| &path.samples);
        let Some(&(first, place)) = samples().next() else { return Ok(Vec::new()) };
        let (mut time, end, low, high) = samples()
            .fold((first, first, place, place), |all, one| {
                (all.0.min(one.0), all.1.max(one.0), all.2.inf(&one.1), all.3.sup(&one.1))
            });
        check_range("frames", (end - time) * self.rate, 0.0..=MAX_FRAMES)?;
        check_range("start", time, -4e9..=4e9)?;

        let dice = &mut Dice::new(seed, 2);
        let mut views: Vec<_> = (paths.iter())
            .map(|_| View {
                drift: normal(dice),
                hidden_until: time,
                score: dice.between(0.5, 1.2),
            })
            .collect();
        let mut frames = Vec::new();
        while time <= end + 1e-6 {
            let step = f64::from(1.0 + dice.within(self.unevenness)) / self.rate;
            let mut frame =
                TrackFrame { time: Timestamp::from_seconds(time), ..Default::default() };
            for ((path, view), id) in paths.iter().zip(&mut views).zip(0..) {
                let Some(place) = path.at(time) else { continue };
                frame.objects.push((id, place));
                let kept = (-step / DRIFT_TIME).exp();
                view.drift = kept * view.drift + (1.0 - kept * kept).sqrt() * normal(dice);
                if dice.chance(self.occlusions * step as f32) {
                    view.hidden_until = time + f64::from(dice.between(0.3, 1.5));
                }
                if time >= view.hidden_until && !dice.chance(self.misses) {
                    frame.report(self.detect(place, view, dice), Some(id), dice);
                }
            }
            // Four trials for each expected detection come close to a Poisson count.
            let trials = (4.0 * self.clutter).ceil();
            for _ in 0..trials as usize {
                if dice.chance(self.clutter / trials) {
                    let share = Vector2::from_fn(|_, _| f64::from(dice.between(0.0, 1.0)));
                    let place = low + (high - low).component_mul(&share);
                    let view = View { drift: normal(dice), hidden_until: time, score: 0.3 };
                    frame.report(self.detect(place, &view, dice), None, dice);
                }
            }
            frames.push(frame);
            time += step;
        }
        Ok(frames)
    }

    fn check(&self) -> Result<(), SettingError> {
        check_range("rate", self.rate, 0.01..=1000.0)?;
        check_range("unevenness", self.unevenness, 0.0..=0.9)?;
        check_range("noise", self.noise, 0.0..=100.0)?;
        check_range("drift", self.drift, 0.0..=100.0)?;
        check_range("outliers", self.outliers, 0.0..=1.0)?;
        check_range("misses", self.misses, 0.0..=1.0)?;
        check_range("occlusions", self.occlusions, 0.0..=1000.0)?;
        check_range("clutter", self.clutter, 0.0..=1e4)
    }

    fn detect(&self, place: Vector2<f64>, view: &View, dice: &mut Dice) -> Detection {
        let score =
            if self.has_scores { (view.score + dice.normal(0.12)).clamp(0.05, 1.0) } else { 1.0 };
        let stretch = Vector2::new(if self.has_covariances { 3.0 } else { 1.0 }, 1.0);
        let deviation = stretch * f64::from(self.noise * (3.0 - 2.0 * score));
        let size = if dice.chance(self.outliers) { OUTLIER_SIZE } else { 1.0 };
        let error = normal(dice) * f64::from(size) + view.drift * f64::from(self.drift);
        let variances = Vector3::new(deviation.x, deviation.y, deviation.y).map(|it| it * it);
        Detection {
            score,
            covariance: self.has_covariances.then(|| Matrix3::from_diagonal(&variances)),
            ..point(place + deviation.component_mul(&error))
        }
    }
}

pub(super) fn normal(dice: &mut Dice) -> Vector2<f64> {
    Vector2::new(dice.normal(1.0), dice.normal(1.0)).cast()
}
