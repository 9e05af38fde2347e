//! Mask R-CNN (He et al. 2017). Its outputs are boxes, labels, scores and masks, in that order.

use std::time::Duration;

use perception_core::{Image, ImageBox, ImageSize, ImageView, Mask, Sighting};
use perception_nn::image::onnx::Session;
use perception_nn::image::{Batch, Colours, ModelError};

use crate::fit::{COCO_SCALE, Fit};
use crate::{DetectorSettings, Export, Labels, Network, Profile, Wanted};

const TORCHVISION_COLOURS: Colours = Colours { deviation: [255.0; 3], ..Colours::BYTES };
const ZOO_COLOURS: Colours =
    Colours { blue_first: true, mean: [102.9801, 115.9465, 122.7717], ..Colours::BYTES };
/// The side of the mask that the network draws for each box.
const MASK_SIDE: usize = 28;
/// The model zoo's export needs sides that its coarsest stride divides.
const ZOO_STRIDE: usize = 32;

pub(crate) struct MaskRcnn {
    session: Session,
    export: Export,
    batch: Batch,
    fixed_input: Option<ImageSize>,
    /// 3 or 4: whether the input has an axis for the batch.
    rank: usize,
}

impl MaskRcnn {
    pub fn new(session: Session, settings: &DetectorSettings) -> Result<Self, ModelError> {
        let rank = session.input().shape.0.len().clamp(3, 4);
        session.input().check(&[Some(1), Some(3), None, None][4 - rank..])?;
        let fixed_input = session.input().image_size()?;
        let has_small_masks = session.outputs()[3].shape.0.ends_with(&[Some(MASK_SIDE); 2]);
        let guess = if has_small_masks { Export::ModelZoo } else { Export::Torchvision };
        let export = settings.export.unwrap_or(guess);
        let colours = match export {
            Export::Torchvision => TORCHVISION_COLOURS,
            Export::ModelZoo => ZOO_COLOURS,
        };
        Ok(Self {
            session,
            export,
            batch: Batch::new(ImageSize::default(), colours),
            fixed_input,
            rank,
        })
    }

    fn fit(&self, tile: &ImageBox) -> Fit {
        match (self.fixed_input, self.export) {
            (Some(input), _) => Fit::within(tile, input),
            // This export resizes for itself; shrinking a large frame first keeps its masks small.
            (None, Export::Torchvision) => {
                let own = ImageSize::new(tile.width() as usize, tile.height() as usize);
                let usual = Fit::to_coco_scale(tile, 1).input;
                Fit::within(tile, std::cmp::min_by_key(own, usual, |size| size.area()))
            }
            (None, Export::ModelZoo) => Fit::to_coco_scale(tile, ZOO_STRIDE),
        }
    }
}

impl Network for MaskRcnn {
    fn profile(&self) -> Profile {
        let labels = match self.export {
            Export::Torchvision => Labels::CocoIds,
            Export::ModelZoo => Labels::Coco { first: 1 },
        };
        let input = self.fixed_input.unwrap_or(COCO_SCALE);
        // The score is the stereo thesis's; the overlap is the one that both exports apply inside.
        Profile { input, wanted: Wanted { labels, min_score: 0.7 }, max_overlap: 0.5, tiles: 0 }
    }

    fn propose(
        &mut self,
        image: ImageView<[u8; 3]>,
        tile: &ImageBox,
        wanted: &Wanted,
    ) -> Result<Vec<Sighting>, ModelError> {
        let fit = self.fit(tile);
        fit.fill(&mut self.batch, image);
        let outputs =
            self.session.run(&self.batch.shape()[4 - self.rank..], self.batch.values())?;
        let ([count, _], boxes) = outputs.tensor::<f32, 2>(0, [None, Some(4)])?;
        let (_, labels) = outputs.tensor::<i64, 1>(1, [Some(count)])?;
        let (_, scores) = outputs.tensor::<f32, 1>(2, [Some(count)])?;
        if count == 0 {
            return Ok(Vec::new());
        }
        let whole = (self.export == Export::Torchvision).then_some(fit.input);
        let expected =
            [Some(count), Some(1), whole.map(|size| size.height), whole.map(|size| size.width)];
        let ([_, _, height, width], masks) = outputs.tensor::<f32, 4>(3, expected)?;
        let map_size = ImageSize::new(width, height);

        let decode = |(index, corners): (usize, &[f32; 4])| {
            let [left, top, right, bottom] = corners.map(f64::from);
            let shape = fit.in_image(ImageBox { left, top, right, bottom });
            let detection =
                wanted.detection(labels[index].try_into().ok()?, scores[index], shape)?;
            let map =
                Image::new(map_size, &masks[index * map_size.area()..][..map_size.area()]).ok()?;
            let (span, reach) = match whole {
                // torchvision pastes with a margin of one cell, rounded outwards to whole pixels.
                Some(input) => {
                    let grown = |side: f64| side * (1.0 + 2.0 / MASK_SIDE as f64) + 4.0;
                    let reach = ImageBox::from_center(
                        shape.center(),
                        grown(shape.width()),
                        grown(shape.height()),
                    );
                    (fit.in_image(input.bounds()), reach)
                }
                None => (shape, shape),
            };
            let mask = likely_pixels(map, &span, &reach.intersection(tile), image.size());
            Some(Sighting { detection, mask: Some(mask), body: None })
        };
        Ok(boxes.as_chunks().0.iter().enumerate().filter_map(decode).collect())
    }

    fn time_running(&self) -> Duration {
        self.session.time_running()
    }
}

/// The pixels in `reach` where `map`, stretched over `span` of the frame, is above one half.
fn likely_pixels(map: ImageView<f32>, span: &ImageBox, reach: &ImageBox, frame: ImageSize) -> Mask {
    if map.size().area() == 0 {
        return Mask::default();
    }
    // The two cells that a pixel's centre lies between, and the weight of the second.
    let between = |pixel: usize, start: f64, length: f64, cells: usize| {
        let place = (pixel as f64 + 0.5 - start) / length * cells as f64 - 0.5;
        let first = (place as usize).min(cells - 1);
        (first, (first + 1).min(cells - 1), (place - first as f64).max(0.0) as f32)
    };
    let (columns, rows) = frame.window(reach);
    let across: Vec<_> =
        columns.clone().map(|x| between(x, span.left, span.width(), map.width())).collect();
    let mut inside = Image::filled(ImageSize::new(columns.len(), rows.len()), false);
    for (y, row) in rows.clone().zip(inside.rows_mut()) {
        let (upper, lower, down) = between(y, span.top, span.height(), map.height());
        let (upper, lower) = (map.row(upper), map.row(lower));
        for (pixel, &(left, right, share)) in row.iter_mut().zip(&across) {
            let along = |row: &[f32]| row[left] + (row[right] - row[left]) * share;
            *pixel = along(upper) + (along(lower) - along(upper)) * down > 0.5;
        }
    }
    Mask::new(columns.start, rows.start, inside)
}
