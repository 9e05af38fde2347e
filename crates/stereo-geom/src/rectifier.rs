//! Undoes lens distortion and turns both images so that their rows line up.

use perception_core::nalgebra::{Matrix3, Matrix3x4, Vector2, Vector3};
use perception_core::{
    Distortion, Image, ImageSize, ImageView, Lens, MAX_PIXELS, StereoCalibration,
};

use crate::Error;

/// Places between pixels are kept in steps of one over this.
const STEPS: u32 = 128;

/// One of a rig's two cameras.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// The camera whose pixels a disparity map describes.
    Left,
    /// The other one.
    Right,
}

/// Where a rectified pixel comes from: the top left of four source pixels, and how far past it.
#[derive(Clone, Copy)]
struct Source {
    index: u32,
    across: u8,
    down: u8,
}

/// Rectifies images through a table made once.
pub struct Rectifier {
    input: ImageSize,
    maps: [Image<Option<Source>>; 2],
}

impl Rectifier {
    /// The rectifier for images of size `input`, or `None` if they need none: the calibration
    /// describes no lenses, or `input` is its rectified size and not its lenses' (KITTI raw).
    pub fn new(calibration: &StereoCalibration, input: ImageSize) -> Result<Option<Self>, Error> {
        let Some([left, right]) = &calibration.lenses else { return Ok(None) };
        let output = calibration.size.unwrap_or(input);
        match [left.size, right.size].into_iter().flatten().find(|&size| size != input) {
            Some(_) if calibration.size == Some(input) => return Ok(None),
            Some(calibration) => return Err(Error::OtherImageSize { images: input, calibration }),
            None => {}
        }
        let is_usable =
            |size: &ImageSize| size.width >= 2 && size.height >= 2 && size.area() <= MAX_PIXELS;
        if let Some(size) = [input, output].into_iter().find(|size| !is_usable(size)) {
            return Err(Error::CannotRectify(size));
        }
        let maps = [
            map(left, &calibration.left, input, output)?,
            map(right, &calibration.right, input, output)?,
        ];
        Ok(Some(Self { input, maps }))
    }

    /// The size of the rectified images.
    pub fn output_size(&self) -> ImageSize {
        self.maps[0].size()
    }

    /// Replaces `output` with the rectified grey `image`, black where the camera saw nothing.
    pub fn rectify(
        &self,
        side: Side,
        image: ImageView<u8>,
        output: &mut Image<u8>,
    ) -> Result<(), Error> {
        self.check(image.size())?;
        output.reset(self.output_size(), 0);
        self.resample::<1>(
            side,
            image.pixels().as_chunks().0,
            output.pixels_mut().as_chunks_mut().0,
        );
        Ok(())
    }

    /// As [`rectify`](Self::rectify), in colour.
    pub fn rectify_rgb(
        &self,
        side: Side,
        image: ImageView<[u8; 3]>,
        output: &mut Image<[u8; 3]>,
    ) -> Result<(), Error> {
        self.check(image.size())?;
        output.reset(self.output_size(), [0; 3]);
        self.resample(side, image.pixels(), output.pixels_mut());
        Ok(())
    }

    fn check(&self, images: ImageSize) -> Result<(), Error> {
        if images == self.input {
            Ok(())
        } else {
            Err(Error::OtherImageSize { images, calibration: self.input })
        }
    }

    fn resample<const N: usize>(&self, side: Side, input: &[[u8; N]], output: &mut [[u8; N]]) {
        let width = self.input.width;
        let mix = |a: u32, b: u32, share: u8| a * (STEPS - u32::from(share)) + b * u32::from(share);
        for (pixel, source) in output.iter_mut().zip(self.maps[side as usize].pixels()) {
            let Some(Source { index, across, down }) = *source else { continue };
            let patch = &input[index as usize..][..width + 2];
            *pixel = std::array::from_fn(|channel| {
                let row = |start: usize| {
                    mix(patch[start][channel].into(), patch[start + 1][channel].into(), across)
                };
                ((mix(row(0), row(width), down) + STEPS * STEPS / 2) / (STEPS * STEPS)) as u8
            });
        }
    }
}

fn map(
    lens: &Lens,
    projection: &Matrix3x4<f64>,
    input: ImageSize,
    output: ImageSize,
) -> Result<Image<Option<Source>>, Error> {
    let to_ray: Matrix3<f64> =
        (projection.fixed_columns::<3>(0) * lens.rectification).try_inverse().ok_or_else(|| {
            Error::NotRectified("a projection or rectification matrix is singular".into())
        })?;
    // Within half a pixel of the edge, the edge's value holds.
    let split = |at: f64, length: usize| {
        (-0.5..=length as f64 - 0.5).contains(&at).then(|| {
            let whole = (at as usize).min(length - 2);
            (whole, ((at - whole as f64).min(1.0) * f64::from(STEPS) + 0.5) as u8)
        })
    };
    Ok(Image::from_fn(output, |x, y| {
        let ray = Some(to_ray * Vector3::new(x as f64, y as f64, 1.0)).filter(|ray| ray.z > 0.0)?;
        let pixel = lens.intrinsics * distort(&lens.distortion, ray.xy() / ray.z).push(1.0);
        let ((column, across), (row, down)) =
            (split(pixel.x, input.width)?, split(pixel.y, input.height)?);
        Some(Source { index: (row * input.width + column) as u32, across, down })
    }))
}

/// Where a lens puts the point that a pinhole would put at `point`, at a focal length of one.
/// The formulas are those of OpenCV's `calib3d` and `fisheye` modules.
pub fn distort(distortion: &Distortion, point: Vector2<f64>) -> Vector2<f64> {
    let r2 = point.norm_squared();
    let series =
        |k: &[f64], square: f64| 1.0 + k.iter().rev().fold(0.0, |sum, k| (sum + k) * square);
    match *distortion {
        Distortion::RadialTangential([k1, k2, p1, p2, k3, k4, k5, k6]) => {
            let (x, y) = (point.x, point.y);
            let tangential = Vector2::new(
                2.0 * p1 * x * y + p2 * (r2 + 2.0 * x * x),
                p1 * (r2 + 2.0 * y * y) + 2.0 * p2 * x * y,
            );
            point * (series(&[k1, k2, k3], r2) / series(&[k4, k5, k6], r2)) + tangential
        }
        Distortion::Fisheye(_) if r2 == 0.0 => point,
        Distortion::Fisheye(k) => {
            let angle = r2.sqrt().atan();
            point * (angle * series(&k, angle * angle) / r2.sqrt())
        }
    }
}
