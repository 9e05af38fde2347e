//! Training, on burn. Scenes come from a function of a seed, so any simulator or recording will do.

mod learned;
mod published;
mod rollout;

use kalman_assoc::nalgebra::Vector2;
use kalman_assoc::{Detection, Timestamp};
use perception_nn::train::burn::tensor::{Device, Tensor, TensorData};
pub use perception_nn::train::{FitError, Progress, Trained, Workplace};

pub use self::learned::LearnedRecipe;
pub use self::published::PublishedRecipe;

/// One moment of a labelled scene.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LabelledFrame {
    /// When it is. Times rise from frame to frame.
    pub time: Timestamp,
    /// The id and true place of each object that is there, seen or not.
    pub objects: Vec<(u64, Vector2<f64>)>,
    /// What the detector reports.
    pub detections: Vec<Detection>,
    /// For each detection, the id of its object; `None` for clutter.
    pub sources: Vec<Option<u64>>,
}

impl LabelledFrame {
    fn place_of(&self, id: u64) -> Option<Vector2<f64>> {
        self.objects.iter().find(|object| object.0 == id).map(|object| object.1)
    }
}

/// Where scenes come from. The same seed must give the same scene.
#[derive(Clone, Copy)]
pub struct Scenes<'a> {
    /// Those to learn from.
    pub training: &'a dyn Fn(u64) -> Vec<LabelledFrame>,
    /// Those that decide which epoch's weights are kept. It is given seeds from 0 up.
    pub validation: &'a dyn Fn(u64) -> Vec<LabelledFrame>,
}

/// Why a tracker could not be trained.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum TrainError {
    #[error("the {0} scenes have no object that can be followed for over a second")]
    NothingToLearn(&'static str),
    #[error("a scene cannot be tracked")]
    Scene(#[source] kalman_assoc::StageError),
    #[error(transparent)]
    Fit(#[from] FitError),
}

fn matrix(values: Vec<f32>, columns: usize, device: &Device) -> Tensor<2> {
    let shape = [values.len() / columns, columns];
    Tensor::from_data(TensorData::new(values, shape), device)
}
