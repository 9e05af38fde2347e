//! YOLOX (Ge et al. 2021), as its own `export_onnx.py` writes it: the raw grid, not decoded.

use std::time::Duration;

use perception_core::nalgebra::Vector2;
use perception_core::{Class, ImageBox, ImageSize, ImageView, Sighting};
use perception_nn::image::onnx::Session;
use perception_nn::image::{Batch, Colours, ModelError};

use crate::fit::Fit;
use crate::{DetectorSettings, Labels, Network, Profile, Wanted};

const COLOURS: Colours = Colours { blue_first: true, padding: 114.0, ..Colours::BYTES };
const STRIDES: [usize; 3] = [8, 16, 32];
/// For an export that takes any size: the one that all but the two smallest models are trained at.
const USUAL_INPUT: ImageSize = ImageSize::new(640, 640);
/// A cell's offset, log size and objectness, which come before its classes.
const BOX_COLUMNS: usize = 5;

pub(crate) struct Yolox {
    session: Session,
    batch: Batch,
    labels: Labels,
    /// `[1, cells, columns]`
    output: [Option<usize>; 3],
}

impl Yolox {
    pub fn new(session: Session, settings: &DetectorSettings) -> Result<Self, ModelError> {
        session.input().check(&[Some(1), Some(3), None, None])?;
        let input = session.input().image_size()?.unwrap_or(USUAL_INPUT);
        let declared = &session.outputs()[0];
        let (labels, classes) = match (settings.classes.len(), declared.shape.0.last()) {
            // The one-class models in use are those that ByteTrack trained on people.
            (0, Some(&Some(6))) => (Labels::Own(vec![Class::Pedestrian]), 1),
            (0, _) => (Labels::Coco { first: 0 }, 80),
            (classes, _) => (Labels::Own(settings.classes.clone()), classes),
        };
        let output = [Some(1), Some(cells(input).count()), Some(BOX_COLUMNS + classes)];
        declared.check(&output)?;
        Ok(Self { session, batch: Batch::new(input, COLOURS), labels, output })
    }
}

/// The column, row and stride of each output row's cell.
fn cells(input: ImageSize) -> impl Iterator<Item = [usize; 3]> {
    STRIDES.into_iter().flat_map(move |stride| {
        let row = move |y| (0..input.width / stride).map(move |x| [x, y, stride]);
        (0..input.height / stride).flat_map(row)
    })
}

impl Network for Yolox {
    fn profile(&self) -> Profile {
        // The thresholds of the authors' demonstration.
        let wanted = Wanted { labels: self.labels.clone(), min_score: 0.3 };
        Profile { input: self.batch.size(), wanted, max_overlap: 0.45, tiles: 1 }
    }

    fn propose(
        &mut self,
        image: ImageView<[u8; 3]>,
        tile: &ImageBox,
        wanted: &Wanted,
    ) -> Result<Vec<Sighting>, ModelError> {
        let fit = Fit::within(tile, self.batch.size());
        fit.fill(&mut self.batch, image);
        let outputs = self.session.run(&self.batch.shape(), self.batch.values())?;
        let ([_, _, columns], rows) = outputs.tensor::<f32, 3>(0, self.output)?;

        let decode = |(row, cell): (&[f32], [usize; 3])| {
            let (&[right, down, width, height, objectness], classes) = row.split_first_chunk()?;
            if objectness < wanted.min_score {
                return None;
            }
            let (label, share) = classes.iter().enumerate().max_by(|a, b| a.1.total_cmp(b.1))?;
            let [x, y, stride] = cell.map(|value| value as f64);
            let center = Vector2::new(x + f64::from(right), y + f64::from(down)) * stride;
            let [width, height] = [width, height].map(|log| f64::from(log).exp() * stride);
            let shape = fit.in_image(ImageBox::from_center(center, width, height));
            wanted.detection(label, objectness * share, shape).map(Sighting::from)
        };
        Ok(rows.chunks_exact(columns).zip(cells(fit.input)).filter_map(decode).collect())
    }

    fn time_running(&self) -> Duration {
        self.session.time_running()
    }
}
