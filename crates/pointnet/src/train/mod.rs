//! Training, on burn.

mod augment;
mod task;

use perception_core::{Point, SettingError};
use perception_nn::Weights;
use perception_nn::train::{FitError, fit, initial_tensors};
pub use perception_nn::train::{Progress, Trained, Workplace, gpu};

use self::task::Labels;
use crate::input::is_usable;
use crate::lanes::bounds;
use crate::{Dataset, Description, Design, Normalisation, Recipe, Sample};

/// Why a network could not be trained.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum TrainError {
    #[error(transparent)]
    Setting(#[from] SettingError),
    #[error("there are no {0} samples")]
    NoSamples(&'static str),
    #[error("{part} sample {index}: {fault}")]
    Sample { part: &'static str, index: usize, fault: String },
    #[error(transparent)]
    Fit(#[from] FitError),
}

/// Trains a network of this `design` on `dataset`. The same arguments give the same weights, whether
/// or not the run is stopped and resumed on the way.
pub fn train(
    design: &Design,
    dataset: &Dataset,
    recipe: &Recipe,
    workplace: &Workplace,
    mut progress: impl FnMut(Progress),
) -> Result<Trained, TrainError> {
    let description =
        Description { design: design.clone(), classes: dataset.classes.clone(), largest: None };
    description.check()?;
    recipe.check()?;
    for (part, samples) in [("training", &dataset.training), ("validation", &dataset.validation)] {
        if samples.is_empty() {
            return Err(TrainError::NoSamples(part));
        }
        for (index, sample) in samples.iter().enumerate() {
            check(&description, sample).map_err(|fault| TrainError::Sample {
                part,
                index,
                fault,
            })?;
        }
    }
    let mut task = Labels::new(&description, dataset, recipe);
    let tensors = initial_tensors(&task.layers, recipe.schedule.seed);
    let initial = Weights { tensors, ..description.weights_without_tensors() };
    let mut trained = fit(&mut task, initial, &recipe.schedule, workplace, &mut progress)?;
    if design.normalisation == Normalisation::Aligned {
        let sizes = dataset.training.iter().map(|sample| diagonal(&sample.points));
        trained.weights.description["largest"] = sizes.fold(0.0, f32::max).into();
    }
    Ok(trained)
}

fn check(
    description: &Description,
    Sample { points, features, labels }: &Sample,
) -> Result<(), String> {
    let Description { design, classes, .. } = description;
    description.check_features(points.len(), features.len()).map_err(|error| error.to_string())?;
    let expected = if design.segments() { points.len() } else { 1 };
    if labels.len() != expected {
        return Err(format!("it has {} labels, but needs {expected}", labels.len()));
    }
    if let Some(label) = labels.iter().find(|&&label| usize::from(label) >= classes.len()) {
        return Err(format!("label {label} is not among the {} classes", classes.len()));
    }
    let usable = |(i, point)| is_usable(point, &features[i * design.features..][..design.features]);
    if points.iter().enumerate().any(usable) {
        Ok(())
    } else {
        Err("it has no finite point".to_owned())
    }
}

/// The diagonal of the box around the usable points.
fn diagonal(points: &[Point]) -> f32 {
    let [low, high] = bounds(points.iter().copied().filter(|point| is_usable(point, &[])));
    (0..3).map(|axis| (high[axis] - low[axis]).powi(2)).sum::<f32>().sqrt()
}
