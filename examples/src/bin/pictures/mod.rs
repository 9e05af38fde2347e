//! What the stereo examples share: their input, and plain drawing.
#![allow(dead_code, reason = "each example uses its own part of this")]

use std::path::Path;

use anyhow::{Result, bail};
use perception::io::camera::{read_calibration, read_rgb, write_rgb};
use perception::sim::{StereoConfig, StereoSim};
use perception::{ImageBox, RgbImage, StereoCalibration};

/// Two images, and their calibration if there is one.
pub struct Input {
    pub images: [RgbImage; 2],
    pub calibration: Option<StereoCalibration>,
}

/// The left and right image named on the command line, or else a simulated street's.
pub fn stereo_pair() -> Result<Input> {
    from_arguments_or(|mut street| {
        let frame = street.step();
        [frame.left, frame.right]
    })
}

/// The two frames named on the command line, or else two of a simulated street.
pub fn two_frames() -> Result<Input> {
    from_arguments_or(|mut street| [street.step().left, street.step().left])
}

fn from_arguments_or(simulate: impl FnOnce(StereoSim) -> [RgbImage; 2]) -> Result<Input> {
    match &std::env::args().skip(1).collect::<Vec<_>>()[..] {
        [] => {
            let street = StereoSim::new(StereoConfig { speed: 3.0, ..StereoConfig::default() })?;
            Ok(Input { calibration: Some(street.calibration()), images: simulate(street) })
        }
        [first, second, rest @ ..] => Ok(Input {
            images: [read_rgb(first)?, read_rgb(second)?],
            calibration: rest.first().map(read_calibration).transpose()?,
        }),
        [_] => bail!("give two images, or nothing for a simulated street"),
    }
}

/// Writes `out/<name>.png`.
pub fn save(name: &str, picture: &RgbImage) -> Result<()> {
    std::fs::create_dir_all("out")?;
    let path = Path::new("out").join(name).with_extension("png");
    write_rgb(&path, picture.view())?;
    println!("wrote {}", path.display());
    Ok(())
}

/// From blue at 0 through green to red at 1; black for NaN.
pub fn heat(value: f32) -> [u8; 3] {
    [3.0, 2.0, 1.0].map(|peak| (255.0 * (1.5 - (4.0 * value.clamp(0.0, 1.0) - peak).abs())) as u8)
}

/// Mixes `colour` half and half into `pixel`.
pub fn tint(pixel: &mut [u8; 3], colour: [u8; 3]) {
    *pixel = std::array::from_fn(|channel| pixel[channel].midpoint(colour[channel]));
}

/// A square of side `2 * radius + 1`.
pub fn dot(picture: &mut RgbImage, [x, y]: [f32; 2], radius: f64, colour: [u8; 3]) {
    let side = 2.0 * radius + 1.0;
    let area = ImageBox::from_center([f64::from(x), f64::from(y)].into(), side, side);
    let (columns, rows) = picture.size().window(&area);
    rows.for_each(|y| picture.row_mut(y)[columns.clone()].fill(colour));
}
