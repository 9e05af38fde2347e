//! Labelled samples to train and test on.

mod damage;
mod objects;
mod scenes;
mod view;

pub use objects::{LabelledObject, ObjectConfig, ObjectGenerator};
pub use scenes::{LabelledScene, SceneConfig, SceneGenerator};
