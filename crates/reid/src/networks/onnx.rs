use std::path::Path;
use std::time::Duration;

use perception_core::{Embedder, ImageBox, ImageSize, ImageView, Sighting, StageError};
use perception_nn::image::onnx::Session;
use perception_nn::image::{Batch, Colours, ModelError};

use super::crops::embed_crops;

/// For a model that takes any size: the one that person re-identification has settled on.
const USUAL_INPUT: ImageSize = ImageSize::new(128, 256);
/// Crops in one run. More would push OSNet's activations out of the cache.
const BATCH: usize = 4;
const MAX_FIXED_BATCH: usize = 256;
const MAX_LENGTH: usize = 1 << 16;

/// Any ONNX model from `[crops, 3, height, width]` to `[crops, length]`, such as OSNet.
#[derive(Debug)]
pub struct OnnxEmbedder {
    session: Session,
    batch: Batch,
    fixed_batch: Option<usize>,
    length: usize,
}

impl OnnxEmbedder {
    /// Loads a model that takes RGB standardised as on ImageNet, as torchreid's do.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, ModelError> {
        Self::with_colours(path, Colours::IMAGENET)
    }

    /// Loads a model that takes other `colours`. FastReID's exports take [`Colours::BYTES`].
    pub fn with_colours(path: impl AsRef<Path>, colours: Colours) -> Result<Self, ModelError> {
        let mut session = Session::open(&path)?;
        session.input().check(&[None, Some(3), None, None])?;
        session.outputs()[0].check(&[None, None])?;
        let mut batch = Batch::new(session.input().image_size()?.unwrap_or(USUAL_INPUT), colours);
        let fixed_batch = session.input().shape.0[0];
        if let Some(crops) = fixed_batch.filter(|crops| !(1..=MAX_FIXED_BATCH).contains(crops)) {
            let cause =
                format!("it takes {crops} crops at once, but 1 to {MAX_FIXED_BATCH} will do");
            return Err(ModelError::invalid(path, cause));
        }
        let length = match session.outputs()[0].shape.0[1] {
            Some(length) => length,
            None => run(&mut session, &mut batch, fixed_batch, None)?.len() / batch.shape()[0],
        };
        if !(1..=MAX_LENGTH).contains(&length) {
            let cause = format!("it gives {length} numbers a crop, but 1 to {MAX_LENGTH} will do");
            return Err(ModelError::invalid(path, cause));
        }
        Ok(Self { session, batch, fixed_batch, length })
    }

    /// The time spent inside the network so far, without cropping and resizing.
    pub fn time_in_network(&self) -> Duration {
        self.session.time_running()
    }
}

/// Runs the model on `batch`, filled up with blank crops if it has too few.
fn run(
    session: &mut Session,
    batch: &mut Batch,
    fixed_batch: Option<usize>,
    length: Option<usize>,
) -> Result<Vec<f32>, ModelError> {
    for _ in batch.shape()[0]..fixed_batch.unwrap_or(1) {
        batch.push(perception_core::RgbImage::default().view(), &ImageBox::default(), batch.size());
    }
    let outputs = session.run(&batch.shape(), batch.values())?;
    Ok(outputs.tensor(0, [Some(batch.shape()[0]), length])?.1.to_vec())
}

impl Embedder for OnnxEmbedder {
    fn embed(
        &mut self,
        image: ImageView<[u8; 3]>,
        objects: &[&Sighting],
    ) -> Result<Vec<Vec<f32>>, StageError> {
        let Self { session, batch, fixed_batch, length } = self;
        let sizes = (fixed_batch.unwrap_or(BATCH), *length);
        Ok(embed_crops(batch, image, objects, sizes, |batch| {
            run(session, batch, *fixed_batch, Some(*length))
        })?)
    }
}
