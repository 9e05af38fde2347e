use std::fmt;
use std::path::{Path, PathBuf};

use perception_core::SettingError;

use crate::WeightsError;

/// Why an image network could not be loaded or run.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say it")]
pub enum ModelError {
    #[error(transparent)]
    Setting(#[from] SettingError),
    #[error(transparent)]
    Weights(#[from] WeightsError),
    #[error(
        "ONNX models need the ONNX Runtime library, 1.17 or later ({0}); install it with `pip install \
         onnxruntime` or conda-forge's `onnxruntime-cpp`, and set ORT_DYLIB_PATH to its libonnxruntime file"
    )]
    NoRuntime(String),
    #[error("{}: {cause}", model.display())]
    Invalid { model: PathBuf, cause: String },
    #[error("{}: tensor `{name}` has shape {found}, but {expected} is needed", model.display())]
    Shape { model: PathBuf, name: String, found: Shape, expected: Shape },
}

impl ModelError {
    /// Blames `model`, a path or a hub name, with `cause` put on one line.
    pub fn invalid(model: impl AsRef<Path>, cause: impl fmt::Display) -> Self {
        let cause = cause.to_string().split_whitespace().collect::<Vec<_>>().join(" ");
        Self::Invalid { model: model.as_ref().to_owned(), cause }
    }
}

/// The length of each axis of a tensor; `None` where any length will do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shape(pub Vec<Option<usize>>);

impl Shape {
    /// Whether some tensor has both shapes.
    pub fn fits(&self, other: &[Option<usize>]) -> bool {
        self.0.len() == other.len()
            && self.0.iter().zip(other).all(|(a, b)| a.is_none() || b.is_none() || a == b)
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let axes = self.0.iter().map(|axis| axis.map_or("any".into(), |length| length.to_string()));
        write!(f, "[{}]", axes.collect::<Vec<_>>().join(", "))
    }
}
