//! The plain constant-velocity Kalman filter that forecasts are measured against.

use kalman_assoc::nalgebra::{Matrix2, Matrix3, Vector2};
use kalman_assoc::{Box3, Detection, Estimate, Expectation, Fit, Kalman, MotionModel, Window};

use crate::forecast::{Scene, known_association, mean};

/// The variance of a detection that states none. The forecasts depend only on the other two over it.
const VARIANCE: f64 = 0.01;

/// One fixed setting for every track.
#[derive(Clone, Copy, Debug)]
pub struct ConstantVelocity {
    /// The change of velocity in a second, in m/s.
    pub process_noise: f64,
    /// The spread of a new track's velocity, in m/s.
    pub birth_speed: f64,
}

impl ConstantVelocity {
    /// The setting with the least mean error a second ahead on `scenes`.
    pub fn tuned(scenes: &[Scene]) -> Self {
        let settings = (-12..=8).flat_map(|step| {
            let process_noise = 1.25_f64.powi(step);
            [1.0, 3.0, 12.0].map(|birth_speed| Self { process_noise, birth_speed })
        });
        let scored =
            settings.map(|model| (mean(known_association(&model, scenes).values()), model));
        scored.min_by(|a, b| a.0.total_cmp(&b.0)).expect("there are settings").1
    }
}

fn noise(detection: &Detection) -> Matrix2<f64> {
    (detection.covariance).map_or(Matrix2::identity() * VARIANCE, |it| it.fixed_resize(0.0))
}

impl MotionModel for ConstantVelocity {
    type Shape = Box3;
    type State = Kalman<2, 4>;

    fn start<'a>(
        &self,
        _: &[Self::State],
        detections: impl Iterator<Item = &'a Detection>,
    ) -> impl Iterator<Item = Self::State> {
        let spread = Matrix2::identity() * self.birth_speed.powi(2);
        detections
            .map(move |it| Kalman::new(it.shape.center.xy(), noise(it), Vector2::zeros(), spread))
    }

    fn predict(&self, states: &mut [Self::State], seconds: f64) {
        let diffusion = Vector2::repeat(self.process_noise.powi(2));
        states.iter_mut().for_each(|state| state.predict(seconds, diffusion));
    }

    fn update<'a>(
        &self,
        states: &mut [Self::State],
        detections: impl Iterator<Item = Option<&'a Detection>>,
    ) {
        for (state, detection) in states.iter_mut().zip(detections) {
            detection.map(|it| state.update(it.shape.center.xy(), noise(it)));
        }
    }

    fn estimate(&self, state: &Self::State) -> Estimate<Box3> {
        Estimate {
            shape: Box3::point(state.position().push(0.0)),
            velocity: state.velocity().push(0.0),
            position_covariance: state.position_covariance().fixed_resize(0.0),
            velocity_covariance: Matrix3::zeros(),
        }
    }
}

impl Expectation for ConstantVelocity {
    fn window(&self, state: &Self::State, gate: f64, variance: Vector2<f64>) -> Window {
        let spread = state.position_covariance().diagonal() + variance.add_scalar(VARIANCE);
        Window { center: state.position(), reach: (gate * spread).map(f64::sqrt) }
    }

    fn fit(&self, state: &Self::State, detection: &Detection) -> Option<Fit> {
        let fit = state.fit(detection.shape.center.xy(), noise(detection))?;
        Some(Fit { vagueness: fit.vagueness - 2.0 * VARIANCE.ln(), ..fit })
    }
}
