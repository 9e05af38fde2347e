//! Images, masks, cameras and planes.

mod calibration;
mod camera;
mod image;
mod mask;
mod matcher;
mod plane;

pub use calibration::{Distortion, Lens, StereoCalibration};
pub use camera::Camera;
pub use image::{
    DisparityMap, FlowField, GrayImage, Image, ImageSize, ImageView, MAX_PIXELS, PixelCountError,
    RgbImage,
};
pub use mask::Mask;
pub use matcher::StereoMatcher;
pub use plane::Plane;
