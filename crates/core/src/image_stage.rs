//! The stages that look at a camera's image.

use crate::{Box3, Detection, ImageBox, ImageView, Mask, Plane, StageError, StereoCalibration};

/// One rectified image, with its depth if a stereo camera took it.
#[derive(Clone, Copy, Debug)]
pub struct Shot<'a> {
    /// The image; of a pair, the left one.
    pub image: ImageView<'a, [u8; 3]>,
    /// What the pair showed.
    pub depth: Option<Depth<'a>>,
}

impl<'a> Shot<'a> {
    /// An image without depth.
    pub fn new(image: ImageView<'a, [u8; 3]>) -> Self {
        Self { image, depth: None }
    }
}

/// What a stereo pair shows of a scene's shape.
#[derive(Clone, Copy, Debug)]
pub struct Depth<'a> {
    /// The left image's disparities, NaN where unknown.
    pub disparity: ImageView<'a, f32>,
    /// The rectified cameras.
    pub calibration: &'a StereoCalibration,
    /// The ground, in the rig's z-up axes, if it has been found.
    pub ground: Option<Plane>,
}

/// An object found in an image.
#[derive(Clone, Debug, PartialEq)]
pub struct Sighting {
    /// Its box, score and class.
    pub detection: Detection<ImageBox>,
    /// Its pixels, if the detector knows them.
    pub mask: Option<Mask>,
    /// Its box in the rig's z-up axes, if the detector knows that.
    pub body: Option<Box3>,
}

impl From<Detection<ImageBox>> for Sighting {
    fn from(detection: Detection<ImageBox>) -> Self {
        Self { detection, mask: None, body: None }
    }
}

/// Finds objects in an image.
pub trait Detector: Send {
    /// The objects in `shot`, with boxes in its pixels.
    fn detect(&mut self, shot: &Shot) -> Result<Vec<Sighting>, StageError>;
}

/// Describes how objects look, so that one can be known again.
pub trait Embedder: Send {
    /// One embedding for each of `objects`, all of one length and compared by cosine. A box that
    /// holds no pixel of the image gives zeros.
    fn embed(
        &mut self,
        image: ImageView<[u8; 3]>,
        objects: &[&Sighting],
    ) -> Result<Vec<Vec<f32>>, StageError>;
}
