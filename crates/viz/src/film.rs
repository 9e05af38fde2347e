//! A camera's pictures, within a fixed budget.

use base64::prelude::{BASE64_STANDARD, Engine};
use image::ExtendedColorType;
use image::codecs::jpeg::JpegEncoder;
use perception_core::nalgebra::Translation3;
use perception_core::{Camera, ImageBox, ImageSize, ImageView, Track};
use serde_json::{Value, json};

use crate::thinned::Thinned;
use crate::{Replay, class_colour};

/// The JPEG bytes kept. Past them, every second picture is dropped.
const MAX_BYTES: usize = 12_000_000;
/// Larger images are shrunk by a whole factor to at most this many pixels a side.
const MAX_SIDE: usize = 1280;
const QUALITY: u8 = 55;
const MAX_BOXES: usize = 1000;

/// An image, compressed for a replay.
#[derive(Clone, Debug)]
pub struct Thumbnail {
    size: ImageSize,
    jpeg: Vec<u8>,
}

impl Thumbnail {
    /// Compresses `image`.
    pub fn new(image: ImageView<[u8; 3]>) -> Self {
        let step = image.width().max(image.height()).div_ceil(MAX_SIDE).max(1);
        let rows = image.rows().step_by(step);
        let pixels: Vec<[u8; 3]> = rows.flat_map(|row| row.iter().step_by(step)).copied().collect();
        let [width, height] =
            [image.width(), image.height()].map(|side| side.div_ceil(step) as u32);
        let mut jpeg = Vec::new();
        let mut encoder = JpegEncoder::new_with_quality(&mut jpeg, QUALITY);
        // Only an image without pixels is refused, and it is then shown as nothing.
        encoder.encode(pixels.as_flattened(), width, height, ExtendedColorType::Rgb8).ok();
        Self { size: image.size(), jpeg }
    }
}

#[derive(Clone, Debug)]
struct Picture {
    seconds: f64,
    thumbnail: Thumbnail,
    camera: Camera,
    boxes: Vec<Value>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Film {
    pictures: Thinned<Picture>,
}

impl Replay {
    /// Adds the camera's view of the frame that was last [pushed](Self::push), with each track's box
    /// in it. `camera` takes the tracks' coordinates, and draws their foot tracks. In a long recording
    /// only some pictures are kept, and `thumbnail` is called only for those.
    pub fn push_picture<'a>(
        &mut self,
        thumbnail: impl FnOnce() -> Thumbnail,
        camera: Camera,
        boxes: impl IntoIterator<Item = (&'a Track, ImageBox)>,
    ) {
        let boxes = boxes.into_iter().filter(|(_, area)| area.is_finite()).take(MAX_BOXES);
        let boxes = boxes.map(|(track, area)| {
            let area =
                [area.left, area.top, area.width(), area.height()].map(|it| it.round() as i32);
            json!({"id": track.id.to_string(), "colour": class_colour(&track.class), "area": area})
        });
        let (seconds, pictures) = (self.seconds, &mut self.film.pictures);
        pictures.offer(|| Picture {
            seconds,
            thumbnail: thumbnail(),
            camera,
            boxes: boxes.collect(),
        });
        let bytes = pictures
            .items
            .iter()
            .map(|picture| picture.thumbnail.jpeg.len() + 200 * (picture.boxes.len() + 1));
        if bytes.sum::<usize>() > MAX_BYTES {
            pictures.halve();
        }
    }

    /// The pictures as `film.js` reads them, with cameras that take positions from the anchor.
    pub(crate) fn pictures(&self) -> Vec<Value> {
        let anchor = Translation3::from(self.anchor.unwrap_or_default()).to_homogeneous();
        let picture = |Picture { seconds, thumbnail, camera, boxes }: &Picture| {
            let projection = (camera.projection * anchor).transpose();
            json!({
                "seconds": seconds,
                "size": [thumbnail.size.width, thumbnail.size.height],
                "jpeg": BASE64_STANDARD.encode(&thumbnail.jpeg),
                "projection": projection.as_slice(),
                "boxes": boxes,
            })
        };
        self.film.pictures.items.iter().map(picture).collect()
    }
}
