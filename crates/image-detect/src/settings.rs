use perception_core::{Class, SettingError, check_range};
use serde::{Deserialize, Serialize};

/// What a detector keeps and how closely it looks. `None` leaves the choice to the kind of network.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct DetectorSettings {
    /// The lowest score that is reported. YOLOX 0.3, Mask R-CNN 0.7, DETR 0.9.
    pub min_score: Option<f32>,
    /// Two boxes of a class that overlap more than this (IoU) are one object. YOLOX 0.45, others 0.5.
    pub max_overlap: Option<f64>,
    /// How many tiles span the frame's short side; 0 shows the network the whole frame at once.
    /// More find smaller objects. YOLOX 1, others 0.
    pub tiles: Option<usize>,
    /// The class of each of the network's labels, from label 0, for one not trained on COCO.
    pub classes: Vec<Class>,
    /// Report a person on a bicycle or motorcycle as one cyclist. If not, they are a pedestrian.
    pub join_riders: bool,
    /// Who exported a Mask R-CNN. By default the shape of its masks tells.
    pub export: Option<Export>,
}

/// The two conventions for Mask R-CNN's input and output.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Export {
    /// RGB from 0 to 1, COCO's 91 ids, and masks as large as the image.
    Torchvision,
    /// The ONNX model zoo's: BGR less a mean, 81 labels, and masks that span their box.
    ModelZoo,
}

impl Default for DetectorSettings {
    fn default() -> Self {
        Self {
            min_score: None,
            max_overlap: None,
            tiles: None,
            classes: Vec::new(),
            join_riders: true,
            export: None,
        }
    }
}

impl DetectorSettings {
    /// Refuses settings that a detector cannot work with.
    pub fn check(&self) -> Result<(), SettingError> {
        self.min_score.map_or(Ok(()), |score| check_range("min_score", score, 0.0..=1.0))?;
        self.max_overlap.map_or(Ok(()), |iou| check_range("max_overlap", iou, 0.0..=1.0))?;
        self.tiles.map_or(Ok(()), |tiles| check_range("tiles", tiles, 0..=8))
    }
}
