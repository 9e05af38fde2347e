use nalgebra::{Matrix2, Vector2};
use perception_core::{Detection, ImageBox, SettingError, check_range};
use serde::{Deserialize, Serialize};

use super::jitter::{Ballot, Jitter};
use super::{Estimate, Expectation, Fit, Kalman, MotionModel, Window, doubt};

/// Added to a detection's own variances, in square pixels, so that an exact one can still be matched.
const LEAST_VARIANCE: f64 = 0.01;
/// The width over the height up to which a box moves like a person's.
const WIDEST_WALKER: f64 = 0.6;
/// The multiple of that past which a wider box is no faster.
const MOST_WIDENESS: f64 = 3.0;
/// The most that a size can count against a match: occlusion changes it by any amount.
const MOST_SIZE_CHI_SQUARE: f64 = 8.0;

/// How image boxes move and how well they are seen. Lengths are in multiples of the box's longer side, so the same
/// settings serve near and far, and any size of image.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ImageMotion {
    /// The standard deviation of the centre of a certain detection that has no covariance of its own.
    /// If the detections prove noisier, up to ten times as much is assumed.
    pub position_noise: f64,
    /// The standard deviation of a certain detection's width and height.
    pub size_noise: f64,
    /// The standard deviation of the change in a second of the horizontal velocity, in sides a second.
    pub process_noise: f64,
    /// The same for the rate at which the box grows.
    pub growth_noise: f64,
    /// Vertical motion as a share of horizontal, for `process_noise` and `birth_speed`: 1 for a view from above.
    pub vertical_share: f64,
    /// The standard deviation of a new track's velocity, in sides a second.
    pub birth_speed: f64,
}

impl Default for ImageMotion {
    fn default() -> Self {
        Self {
            position_noise: 0.04,
            size_noise: 0.07,
            process_noise: 0.25,
            growth_noise: 0.07,
            vertical_share: 0.3,
            birth_speed: 2.0,
        }
    }
}

/// What an [`ImageModel`] keeps for one track.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ImageState {
    /// The filter on the box's centre.
    pub center: Kalman<2, 4>,
    /// The filter on its width and height.
    pub size: Kalman<2, 4>,
    scale: Scale,
    unseen: f64,
    jitter: Jitter,
}

/// The lengths in pixels that noises are multiples of, as of a track's last detection.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Scale {
    /// The longer side.
    side: f64,
    /// More than `side` for a wide box: a walker covers about their height in a second, and a
    /// vehicle many times its length. The power that it rises with was chosen on KITTI's cars.
    pace: f64,
}

impl Scale {
    #[inline]
    fn new(size: Vector2<f64>) -> Self {
        let side = size.max().max(1.0);
        let wideness = (size.x / size.y.max(1.0) / WIDEST_WALKER).clamp(1.0, MOST_WIDENESS);
        Self { side, pace: side * wideness.powi(2) * wideness.sqrt() }
    }
}

/// Constant-velocity Kalman filters on the centre and the size of an image box.
#[derive(Clone, Debug)]
pub struct ImageModel {
    motion: ImageMotion,
    /// The variance of motion along x and y, as a share of that along x.
    axes: Vector2<f64>,
}

impl ImageModel {
    /// Checks the settings.
    pub fn new(motion: ImageMotion) -> Result<Self, SettingError> {
        check_range("position_noise", motion.position_noise, 1e-4..=10.0)?;
        check_range("size_noise", motion.size_noise, 1e-4..=10.0)?;
        check_range("process_noise", motion.process_noise, 1e-4..=1e3)?;
        check_range("growth_noise", motion.growth_noise, 1e-4..=1e3)?;
        check_range("vertical_share", motion.vertical_share, 1e-3..=1.0)?;
        check_range("birth_speed", motion.birth_speed, 1e-3..=1e3)?;
        Ok(Self { axes: Vector2::new(1.0, motion.vertical_share.powi(2)), motion })
    }

    /// The variance on each axis of the centre of a detection that states none.
    #[inline]
    fn variance(&self, score: f32, scale: Scale, jitter: &Jitter) -> f64 {
        (self.motion.position_noise * scale.side * doubt(score)).powi(2) * jitter.roughness
    }

    /// The covariances of a detection's centre and of its size.
    #[inline]
    fn noises(
        &self,
        detection: &Detection<ImageBox>,
        scale: Scale,
        jitter: &Jitter,
    ) -> [Matrix2<f64>; 2] {
        let center = match detection.covariance {
            Some(own) => own.fixed_resize(0.0) + Matrix2::from_diagonal_element(LEAST_VARIANCE),
            None => Matrix2::from_diagonal_element(self.variance(detection.score, scale, jitter)),
        };
        let size = self.motion.size_noise * scale.side * doubt(detection.score);
        [center, Matrix2::from_diagonal_element(size.powi(2))]
    }

    /// The diffusions of a track's centre and of its size.
    #[inline]
    fn diffusions(&self, scale: Scale) -> [Vector2<f64>; 2] {
        [
            self.axes * (self.motion.process_noise * scale.pace).powi(2),
            Vector2::repeat((self.motion.growth_noise * scale.pace).powi(2)),
        ]
    }
}

#[inline]
fn size(shape: &ImageBox) -> Vector2<f64> {
    Vector2::new(shape.width(), shape.height())
}

impl MotionModel for ImageModel {
    type Shape = ImageBox;
    type State = ImageState;

    fn start<'a>(
        &self,
        others: &[ImageState],
        detections: impl Iterator<Item = &'a Detection<ImageBox>>,
    ) -> impl Iterator<Item = ImageState> {
        detections.map(|detection| {
            let (center, size, rest) =
                (detection.shape.center(), size(&detection.shape), Vector2::zeros());
            let scale = Scale::new(size);
            let jitter = Jitter::new(center, others.first().map(|other| &other.jitter));
            let [center_noise, size_noise] = self.noises(detection, scale, &jitter);
            let speed = self.axes * self.motion.birth_speed.powi(2) * scale.side * scale.pace;
            let [_, growth] = self.diffusions(scale);
            ImageState {
                center: Kalman::new(center, center_noise, rest, Matrix2::from_diagonal(&speed)),
                size: Kalman::new(size, size_noise, rest, Matrix2::from_diagonal(&growth)),
                scale,
                unseen: 0.0,
                jitter,
            }
        })
    }

    fn predict(&self, states: &mut [ImageState], seconds: f64) {
        for state in states {
            let [center, size] = self.diffusions(state.scale);
            state.center.predict(seconds, center);
            state.size.predict(seconds, size);
            state.unseen += seconds;
        }
    }

    fn update<'a>(
        &self,
        states: &mut [ImageState],
        detections: impl Iterator<Item = Option<&'a Detection<ImageBox>>>,
    ) {
        let mut ballot = Ballot::default();
        for (state, detection) in states.iter_mut().zip(detections) {
            let Some(detection) = detection else { continue };
            let (center, seconds) = (detection.shape.center(), std::mem::take(&mut state.unseen));
            let [center_noise, size_noise] = self.noises(detection, state.scale, &state.jitter);
            state.center.update(center, center_noise);
            state.size.update(size(&detection.shape), size_noise);
            if detection.covariance.is_none() {
                let diffusion = self.diffusions(state.scale)[0].x;
                ballot.cast(&mut state.jitter, center, seconds, center_noise.m11, diffusion);
            }
            state.scale = Scale::new(state.size.position());
        }
        ballot.apply(states.iter_mut().map(|state| &mut state.jitter));
    }

    #[inline]
    fn estimate(&self, state: &ImageState) -> Estimate<ImageBox> {
        let size = state.size.position();
        Estimate {
            shape: ImageBox::from_center(state.center.position(), size.x.max(0.0), size.y.max(0.0)),
            velocity: state.center.velocity().push(0.0),
            position_covariance: state.center.position_covariance().fixed_resize(0.0),
            velocity_covariance: state.center.velocity_covariance().fixed_resize(0.0),
        }
    }

    fn smooth(&self, state: &mut ImageState, next: &ImageState, seconds: f64) {
        let [center, size] = self.diffusions(state.scale);
        state.center.smooth(&next.center, seconds, center);
        state.size.smooth(&next.size, seconds, size);
    }
}

impl Expectation for ImageModel {
    #[inline]
    fn window(&self, state: &ImageState, gate: f64, variance: Vector2<f64>) -> Window {
        let worst = self.variance(0.0, state.scale, &state.jitter);
        let noise = variance.map(|stated| (stated + LEAST_VARIANCE).max(worst));
        let spread = state.center.position_covariance().diagonal() + noise;
        Window {
            center: state.center.position(),
            reach: spread.map(|spread| (gate * spread).sqrt()),
        }
    }

    #[inline]
    fn fit(&self, state: &ImageState, detection: &Detection<ImageBox>) -> Option<Fit> {
        let [center_noise, size_noise] = self.noises(detection, state.scale, &state.jitter);
        let center = state.center.fit(detection.shape.center(), center_noise)?;
        let size = state.size.fit(size(&detection.shape), size_noise)?;
        let sharpest = self.variance(1.0, state.scale, &state.jitter)
            * (self.motion.size_noise * state.scale.side).powi(2);
        Some(Fit {
            chi_square: center.chi_square + size.chi_square.min(MOST_SIZE_CHI_SQUARE),
            vagueness: center.vagueness + size.vagueness - 2.0 * sharpest.ln(),
        })
    }
}
