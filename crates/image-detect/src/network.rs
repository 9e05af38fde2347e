use std::time::Duration;

use perception_core::{Detection, ImageBox, ImageSize, ImageView, Sighting};
use perception_nn::image::ModelError;

use crate::Labels;

/// A network that proposes objects in one part of an image. [`ImageDetector`](crate::ImageDetector)
/// does the rest: tiling, suppression and riders.
pub trait Network: Send {
    /// What suits it where the settings leave the choice open.
    fn profile(&self) -> Profile;

    /// The objects in `tile`, in the image's pixels and in any order. They may overlap.
    fn propose(
        &mut self,
        image: ImageView<[u8; 3]>,
        tile: &ImageBox,
        wanted: &Wanted,
    ) -> Result<Vec<Sighting>, ModelError>;

    /// The time spent inside the network so far, without the work before and after it.
    fn time_running(&self) -> Duration {
        Duration::ZERO
    }
}

/// What a network knows, and its own values for the [settings](crate::DetectorSettings).
#[derive(Clone, Debug, PartialEq)]
pub struct Profile {
    /// The size of image that it usually sees, which gives tiles their shape.
    pub input: ImageSize,
    /// Its labels, and the lowest score worth reporting.
    pub wanted: Wanted,
    /// The overlap (IoU) above which two boxes are one object.
    pub max_overlap: f64,
    /// Tiles across a frame's short side, or 0 for none.
    pub tiles: usize,
}

/// Which proposals are kept.
#[derive(Clone, Debug, PartialEq)]
pub struct Wanted {
    /// The class of each label.
    pub labels: Labels,
    /// The lowest score.
    pub min_score: f32,
}

impl Wanted {
    /// The detection for a proposal, if its class and score are wanted.
    pub fn detection(
        &self,
        label: usize,
        score: f32,
        shape: ImageBox,
    ) -> Option<Detection<ImageBox>> {
        let class = self.labels.class(label).filter(|_| score >= self.min_score)?;
        Some(Detection::new(shape).with_score(score.min(1.0)).with_class(class))
    }
}
