use nalgebra::{Matrix3, Vector2, Vector3};
use perception_core::{Box3, Detection, SettingError, check_range};
use serde::{Deserialize, Serialize};

use super::extent::Extent;
use super::jitter::{Ballot, Jitter};
use super::{Estimate, Expectation, Fit, Kalman, MotionModel, Window, doubt};

/// Added to a detection's own variances, so that one which claims to be exact can still be matched.
const LEAST_VARIANCE: f64 = 1e-4;
/// Detections after which a track's velocity is good enough to lend to a new one.
const SETTLED_HITS: u32 = 4;
/// The mean chi-square that a track's agility is steered towards: half the nominal one, which leaves
/// room for the heavy tails of real errors. This and the next three were chosen on KITTI.
const USUAL_CHI_SQUARE: f64 = 1.5;
/// The most, in multiples of that, by which one detection counts as over it.
const MOST_SURPRISE: f64 = 3.0;
/// The share by which agility changes for each such multiple.
const AGILITY_STEP: f64 = 0.15;
/// The least and the most agility.
const AGILITY: (f64, f64) = (0.15, 10.0);

/// How 3D boxes and points move, and how well they are seen.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct BoxMotion {
    /// The standard deviation in metres of a certain detection that has no covariance of its own.
    /// If the detections prove noisier, up to ten times as much is assumed.
    pub position_noise: f64,
    /// The standard deviation of the change in a second of the horizontal velocity, in m/s; with
    /// constant acceleration, of the acceleration, in m/s².
    pub process_noise: f64,
    /// Vertical motion as a share of horizontal, for `process_noise` and `birth_speed`: 1 for things that fly.
    pub vertical_share: f64,
    /// The standard deviation of a new track's velocity in m/s. Objects up to 3.5 times as fast are picked up.
    pub birth_speed: f64,
    /// Whether a new track starts at the median velocity of the others, as suits a moving sensor
    /// whose poses are not known. If not, it starts at rest.
    pub shared_velocity: bool,
    /// How fast in m/s a hidden object may stray from its predicted path and still be recognised.
    pub stray_speed: f64,
    /// Seconds that a track's size takes to follow the detections.
    pub size_time: f64,
    /// Seconds that a track's heading takes to follow the detections.
    pub turn_time: f64,
}

impl Default for BoxMotion {
    fn default() -> Self {
        Self {
            position_noise: 0.12,
            process_noise: 2.0,
            vertical_share: 0.35,
            birth_speed: 12.0,
            shared_velocity: true,
            stray_speed: 3.0,
            size_time: 1.0,
            turn_time: 0.1,
        }
    }
}

/// What a [`BoxModel`] keeps for one track.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct BoxState<const N: usize = 6> {
    /// The filter on the box's centre.
    pub center: Kalman<3, N>,
    extent: Extent,
    hits: u32,
    unseen: f64,
    /// A factor on the diffusion, which rises while the track swerves and falls while it is steady.
    agility: f64,
    jitter: Jitter,
}

/// A Kalman filter on the centre of an upright box, or on a point: constant velocity for `N = 6`,
/// constant acceleration for `N = 9`.
#[derive(Clone, Debug)]
pub struct BoxModel<const N: usize = 6> {
    motion: BoxMotion,
    diffusion: Vector3<f64>,
    birth_covariance: Matrix3<f64>,
    /// The vagueness of a perfect prediction.
    least_vagueness: f64,
}

impl<const N: usize> BoxModel<N> {
    /// Checks the settings.
    pub fn new(motion: BoxMotion) -> Result<Self, SettingError> {
        check_range("position_noise", motion.position_noise, 1e-4..=1e4)?;
        check_range("process_noise", motion.process_noise, 1e-4..=1e4)?;
        check_range("vertical_share", motion.vertical_share, 1e-3..=1.0)?;
        check_range("birth_speed", motion.birth_speed, 1e-3..=1e4)?;
        check_range("stray_speed", motion.stray_speed, 0.0..=1e4)?;
        check_range("size_time", motion.size_time, 0.0..=1e6)?;
        check_range("turn_time", motion.turn_time, 0.0..=1e6)?;
        let axes = Vector3::new(1.0, 1.0, motion.vertical_share.powi(2));
        Ok(Self {
            diffusion: axes * motion.process_noise.powi(2),
            birth_covariance: Matrix3::from_diagonal(&axes) * motion.birth_speed.powi(2),
            least_vagueness: 6.0 * motion.position_noise.ln(),
            motion,
        })
    }

    /// The variance that the highest derivative gains in a second on each axis, before a track adapts it.
    pub fn diffusion(&self) -> Vector3<f64> {
        self.diffusion
    }

    #[inline]
    fn noise(&self, detection: &Detection, jitter: &Jitter) -> Matrix3<f64> {
        match detection.covariance {
            Some(covariance) => covariance + Matrix3::from_diagonal_element(LEAST_VARIANCE),
            None => Matrix3::from_diagonal_element(self.variance(detection.score, jitter)),
        }
    }

    #[inline]
    fn variance(&self, score: f32, jitter: &Jitter) -> f64 {
        (self.motion.position_noise * doubt(score)).powi(2) * jitter.roughness
    }

    fn shared_velocity(&self, states: &[BoxState<N>]) -> Vector3<f64> {
        if !self.motion.shared_velocity {
            return Vector3::zeros();
        }
        let mut velocities: Vec<_> = (states.iter())
            .filter(|state| state.hits >= SETTLED_HITS && state.unseen == 0.0)
            .map(|state| state.center.velocity())
            .collect();
        let middle = velocities.len() / 2;
        let mut median = |axis: usize| match velocities.is_empty() {
            true => 0.0,
            false => {
                velocities.select_nth_unstable_by(middle, |a, b| a[axis].total_cmp(&b[axis])).1
                    [axis]
            }
        };
        Vector3::new(median(0), median(1), 0.0)
    }
}

impl<const N: usize> MotionModel for BoxModel<N> {
    type Shape = Box3;
    type State = BoxState<N>;

    fn start<'a>(
        &self,
        others: &[BoxState<N>],
        detections: impl Iterator<Item = &'a Detection>,
    ) -> impl Iterator<Item = BoxState<N>> {
        let velocity = self.shared_velocity(others);
        // Wide enough along the shared velocity to take in an object that goes the other way.
        let spread = self.birth_covariance + velocity * velocity.transpose() / 3.0;
        detections.map(move |detection| {
            let center = detection.shape.center;
            let jitter = Jitter::new(center.xy(), others.first().map(|other| &other.jitter));
            BoxState {
                center: Kalman::new(center, self.noise(detection, &jitter), velocity, spread),
                extent: Extent::new(&detection.shape),
                hits: 1,
                unseen: 0.0,
                agility: 1.0,
                jitter,
            }
        })
    }

    fn predict(&self, states: &mut [BoxState<N>], seconds: f64) {
        for state in states {
            state.center.predict(seconds, self.diffusion * state.agility);
            state.unseen += seconds;
        }
    }

    fn update<'a>(
        &self,
        states: &mut [BoxState<N>],
        detections: impl Iterator<Item = Option<&'a Detection>>,
    ) {
        let mut ballot = Ballot::default();
        for (state, detection) in states.iter_mut().zip(detections) {
            let Some(detection) = detection else { continue };
            let (center, noise) = (detection.shape.center, self.noise(detection, &state.jitter));
            let seconds = std::mem::take(&mut state.unseen);
            let chi_square = state.center.update(center, noise);
            let surprise = (chi_square / USUAL_CHI_SQUARE - 1.0).min(MOST_SURPRISE);
            let agility = state.agility * (1.0 + AGILITY_STEP * surprise);
            state.agility = agility.clamp(AGILITY.0, AGILITY.1);
            state.hits = state.hits.saturating_add(1);
            state.extent.follow(&detection.shape, state.hits, seconds, &self.motion);
            if detection.covariance.is_none() {
                ballot.cast(&mut state.jitter, center.xy(), seconds, noise.m11, self.diffusion.x);
            }
        }
        ballot.apply(states.iter_mut().map(|state| &mut state.jitter));
    }

    #[inline]
    fn estimate(&self, state: &BoxState<N>) -> Estimate<Box3> {
        Estimate {
            shape: Box3::new(state.center.position(), state.extent.size, state.extent.yaw),
            velocity: state.center.velocity(),
            position_covariance: state.center.position_covariance(),
            velocity_covariance: state.center.velocity_covariance(),
        }
    }

    fn smooth(&self, state: &mut BoxState<N>, next: &BoxState<N>, seconds: f64) {
        state.center.smooth(&next.center, seconds, self.diffusion * state.agility);
        state.extent.smooth(&next.extent);
    }
}

impl<const N: usize> Expectation for BoxModel<N> {
    #[inline]
    fn window(&self, state: &BoxState<N>, gate: f64, variance: Vector2<f64>) -> Window {
        let worst = self.variance(0.0, &state.jitter);
        let noise = variance.map(|stated| (stated + LEAST_VARIANCE).max(worst));
        let spread = state.center.position_covariance().diagonal().xy() + noise;
        let mut reach = spread.map(|spread| (gate * spread).sqrt());
        // A track seen once has no path yet to stray from.
        if state.hits > 1 {
            let stray = self.motion.stray_speed * state.unseen;
            reach = reach.inf(&noise.map(|noise| (gate * noise).sqrt() + stray));
        }
        Window { center: state.center.position().xy(), reach }
    }

    #[inline]
    fn fit(&self, state: &BoxState<N>, detection: &Detection) -> Option<Fit> {
        let fit = state.center.fit(detection.shape.center, self.noise(detection, &state.jitter))?;
        Some(Fit {
            vagueness: fit.vagueness - self.least_vagueness - 3.0 * state.jitter.roughness.ln(),
            ..fit
        })
    }
}
