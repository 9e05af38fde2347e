//! Filters an image box and a place in space together.

use kalman_assoc::{
    Estimate, Expectation, Fit, ImageModel, ImageMotion, ImageState, Kalman, MotionModel, Window,
};
use perception_core::nalgebra::{Matrix2, Vector2};
use perception_core::{Detection, ImageBox, SettingError};
use serde::{Deserialize, Serialize};

use super::ground::{GroundMotion, GroundState};
use crate::{Figure, Silhouette};

/// The standard deviation of an object's flow, in box heights a second: limbs do not move as the body does.
const FLOW_NOISE: f64 = 0.15;
/// A reach, in pixels, that takes in any image.
const EVERYWHERE: f64 = 1e6;

/// What a [`FigureModel`] keeps for one track.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct FigureState {
    image: ImageState,
    ground: Option<GroundState>,
    silhouette: Option<Silhouette>,
}

/// Constant-velocity filters on a [`Figure`]'s image box and, if it has one, on its place.
/// A match is judged on both, but the cue that may be wrong counts only up to a cap.
#[derive(Clone, Debug)]
pub struct FigureModel {
    image: ImageModel,
    ground: GroundMotion,
}

impl FigureModel {
    /// Checks the settings.
    pub fn new(image: ImageMotion, ground: GroundMotion) -> Result<Self, SettingError> {
        ground.check()?;
        Ok(Self { image: ImageModel::new(image)?, ground })
    }

    /// Runs `work` on all the image states side by side, as [`ImageModel`] takes them.
    fn on_images(states: &mut [FigureState], work: impl FnOnce(&mut [ImageState])) {
        let mut images: Vec<_> = states.iter().map(|state| state.image).collect();
        work(&mut images);
        states.iter_mut().zip(images).for_each(|(state, image)| state.image = image);
    }
}

fn in_image(detection: &Detection<Figure>) -> Detection<ImageBox> {
    Detection::new(detection.shape.image_box).with_score(detection.score)
}

/// Flow says how far a box moved, not where it is. So it is a measurement of the velocity, and the
/// position stays as uncertain as the last detection left it, for the next one to correct.
fn take_flow(state: &mut ImageState, carried: &ImageBox, flow: Vector2<f64>) {
    let exchange = |filter: &mut Kalman<2, 4>| {
        for axis in 0..2 {
            filter.mean.swap_rows(axis, axis + 2);
            filter.covariance.swap_rows(axis, axis + 2);
            filter.covariance.swap_columns(axis, axis + 2);
        }
    };
    let variance = (FLOW_NOISE * carried.height().max(1.0)).powi(2);
    exchange(&mut state.center);
    state.center.update(flow, Matrix2::from_diagonal_element(variance));
    exchange(&mut state.center);
    state.center.mean.fixed_rows_mut::<2>(0).copy_from(&carried.center());
    (state.size.mean.x, state.size.mean.y) = (carried.width(), carried.height());
}

impl MotionModel for FigureModel {
    type Shape = Figure;
    type State = FigureState;

    fn start<'a>(
        &self,
        others: &[FigureState],
        detections: impl Iterator<Item = &'a Detection<Figure>>,
    ) -> impl Iterator<Item = FigureState> {
        let others: Vec<_> = others.iter().map(|state| state.image).collect();
        let (figures, boxes): (Vec<_>, Vec<_>) =
            detections.map(|detection| (detection.shape, in_image(detection))).unzip();
        let images: Vec<_> = self.image.start(&others, boxes.iter()).collect();
        images.into_iter().zip(figures).map(|(image, figure)| FigureState {
            image,
            ground: figure.place.map(|place| self.ground.start(&place)),
            silhouette: figure.silhouette,
        })
    }

    fn predict(&self, states: &mut [FigureState], seconds: f64) {
        Self::on_images(states, |images| self.image.predict(images, seconds));
        for ground in states.iter_mut().filter_map(|state| state.ground.as_mut()) {
            self.ground.predict(ground, seconds);
        }
    }

    fn update<'a>(
        &self,
        states: &mut [FigureState],
        detections: impl Iterator<Item = Option<&'a Detection<Figure>>>,
    ) {
        let mut boxes = Vec::with_capacity(states.len());
        for (state, detection) in states.iter_mut().zip(detections) {
            boxes.push(detection.filter(|seen| seen.shape.flow.is_none()).map(in_image));
            let Some(Detection { shape: figure, .. }) = detection else { continue };
            if let Some(flow) = figure.flow {
                take_flow(&mut state.image, &figure.image_box, flow);
            }
            match (&mut state.ground, &figure.place) {
                (Some(ground), Some(place)) => self.ground.update(ground, place),
                (None, Some(place)) => state.ground = Some(self.ground.start(place)),
                (_, None) => {}
            }
            state.silhouette = figure.silhouette.or(state.silhouette);
        }
        Self::on_images(states, |images| {
            self.image.update(images, boxes.iter().map(Option::as_ref))
        });
    }

    fn estimate(&self, state: &FigureState) -> Estimate<Figure> {
        let Estimate { shape, velocity, position_covariance, velocity_covariance } =
            self.image.estimate(&state.image);
        let place = state.ground.as_ref().map(GroundState::place);
        let shape = Figure { silhouette: state.silhouette, place, ..shape.into() };
        Estimate { shape, velocity, position_covariance, velocity_covariance }
    }

    fn smooth(&self, state: &mut FigureState, next: &FigureState, seconds: f64) {
        self.image.smooth(&mut state.image, &next.image, seconds);
        if let (Some(ground), Some(next)) = (&mut state.ground, &next.ground) {
            self.ground.smooth(ground, next, seconds);
        }
    }
}

impl Expectation for FigureModel {
    fn window(&self, state: &FigureState, gate: f64, variance: Vector2<f64>) -> Window {
        let window = self.image.window(&state.image, gate, variance);
        match state.ground {
            Some(_) => Window { reach: Vector2::repeat(EVERYWHERE), ..window },
            None => window,
        }
    }

    fn fit(&self, state: &FigureState, detection: &Detection<Figure>) -> Option<Fit> {
        let image = self.image.fit(&state.image, &in_image(detection))?;
        let Some((ground, place)) = state.ground.zip(detection.shape.place) else {
            return Some(image);
        };
        let ground = ground.fit(&place)?;
        let led_by = |lead: Fit, other: Fit| Fit {
            chi_square: lead.chi_square + other.chi_square.min(self.ground.max_doubt),
            ..lead
        };
        Some(if place.is_sure { led_by(ground, image) } else { led_by(image, ground) })
    }
}
