use std::time::Duration;

use perception_core::{Detector, ImageView, Shot, Sighting, StageError};
use perception_nn::image::ModelError;

use crate::riders::seat_riders;
use crate::suppression::{Candidate, suppress};
use crate::tiling::tiles;
use crate::{DetectorSettings, Labels, Network, Profile};

/// Only this many of a tile's best proposals go on to suppression, whose cost is quadratic.
const MAX_PROPOSALS: usize = 1000;

/// A [`Network`] run over the tiles of a frame, with one sighting for each object.
pub struct ImageDetector {
    network: Box<dyn Network>,
    profile: Profile,
    join_riders: bool,
}

impl ImageDetector {
    /// A detector around a network of your own.
    pub fn new(
        network: impl Network + 'static,
        settings: &DetectorSettings,
    ) -> Result<Self, ModelError> {
        settings.check()?;
        let mut profile = network.profile();
        profile.wanted.min_score = settings.min_score.unwrap_or(profile.wanted.min_score);
        profile.max_overlap = settings.max_overlap.unwrap_or(profile.max_overlap);
        profile.tiles = settings.tiles.unwrap_or(profile.tiles);
        if !settings.classes.is_empty() {
            profile.wanted.labels = Labels::Own(settings.classes.clone());
        }
        Ok(Self { network: Box::new(network), profile, join_riders: settings.join_riders })
    }

    /// Loads a YOLOX or a Mask R-CNN from an ONNX file; the number of its outputs tells which.
    #[cfg(feature = "onnx")]
    pub fn onnx(
        path: impl AsRef<std::path::Path>,
        settings: &DetectorSettings,
    ) -> Result<Self, ModelError> {
        let session = perception_nn::image::onnx::Session::open(path)?;
        match session.outputs().len() {
            1 => Self::new(crate::yolox::Yolox::new(session, settings)?, settings),
            4 => Self::new(crate::mask_rcnn::MaskRcnn::new(session, settings)?, settings),
            outputs => Err(ModelError::invalid(
                session.path(),
                format_args!("it has {outputs} outputs, but YOLOX has 1 and Mask R-CNN has 4"),
            )),
        }
    }

    /// Loads a DETR from a folder with `config.json` and `model.safetensors`, or by a hub name such
    /// as `facebook/detr-resnet-50`, which is downloaded once.
    #[cfg(feature = "burn")]
    pub fn detr(
        model: impl AsRef<std::path::Path>,
        settings: &DetectorSettings,
    ) -> Result<Self, ModelError> {
        Self::new(crate::detr::Detr::open(model.as_ref())?, settings)
    }

    /// The objects in `image`, from the highest score down.
    pub fn find(&mut self, image: ImageView<[u8; 3]>) -> Result<Vec<Sighting>, ModelError> {
        let (frame, Profile { input, wanted, max_overlap, tiles: across }) =
            (image.size(), &self.profile);
        let mut objects = Vec::new();
        for view in tiles(frame, *input, *across)? {
            let mut proposals = self.network.propose(image, &view, wanted)?;
            proposals.retain_mut(|Sighting { detection, .. }| {
                let is_finite = detection.shape.is_finite();
                detection.shape = detection.shape.intersection(&view);
                is_finite && detection.shape.area() > 0.0
            });
            proposals.sort_by(|a, b| b.detection.score.total_cmp(&a.detection.score));
            proposals.truncate(MAX_PROPOSALS);
            let candidates = proposals.into_iter().map(|sighting| Candidate::new(sighting, view));
            objects.extend(suppress(candidates.collect(), *max_overlap, frame));
        }
        let objects = suppress(objects, *max_overlap, frame).into_iter().map(|one| one.sighting);
        Ok(match wanted.labels {
            Labels::Own(_) => objects.collect(),
            _ => seat_riders(objects.collect(), self.join_riders, frame),
        })
    }

    /// The time spent inside the network so far, without resizing, decoding and suppression.
    pub fn time_in_network(&self) -> Duration {
        self.network.time_running()
    }
}

impl Detector for ImageDetector {
    fn detect(&mut self, shot: &Shot) -> Result<Vec<Sighting>, StageError> {
        Ok(self.find(shot.image)?)
    }
}

impl std::fmt::Debug for ImageDetector {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("ImageDetector").field("profile", &self.profile).finish_non_exhaustive()
    }
}
