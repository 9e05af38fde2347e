//! Pairs with true disparity.

use anyhow::Result;
use perception_core::{DisparityMap, GrayImage, Image};
use perception_io::camera::{read_gray, read_kitti_disparity, read_pfm};
use perception_metrics::{PixelError, Tolerance};
use stereo_geom::{SemiGlobalMatcher, fill_holes};

use crate::data;

/// A rectified pair and its truth.
pub struct Pair {
    /// What its data set calls it.
    pub name: String,
    /// The left image.
    pub left: GrayImage,
    /// The right image.
    pub right: GrayImage,
    /// The truth, where both cameras see the surface.
    pub truth: DisparityMap,
    /// When its data set counts a pixel as bad.
    pub tolerance: Tolerance,
}

/// A matcher's figures on one pair, over the pixels with truth.
pub struct Score {
    /// The share that is bad once holes are filled.
    pub bad: f64,
    /// The share that has a disparity before that.
    pub density: f64,
    /// The mean error of those, in pixels.
    pub mean_error: f64,
}

impl Pair {
    /// Every pair in `kitti-stereo-2015`.
    pub fn kitti() -> Result<Vec<Self>> {
        let folder = data("kitti-stereo-2015")?;
        let mut pairs = Vec::new();
        for entry in folder.join("disp_noc_0").read_dir()? {
            let name = entry?.file_name().display().to_string();
            pairs.push(Self {
                left: read_gray(folder.join("image_2").join(&name))?,
                right: read_gray(folder.join("image_3").join(&name))?,
                truth: read_kitti_disparity(folder.join("disp_noc_0").join(&name))?,
                tolerance: Tolerance::KITTI,
                name,
            });
        }
        pairs.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(pairs)
    }

    /// Middlebury's cones and Motorcycle, where bad is over one pixel off.
    pub fn middlebury() -> Result<[Self; 2]> {
        let folder = data("middlebury-stereo")?;
        let gray = |name: &str| read_gray(folder.join(name));
        let (left, right) = (gray("cones/disp2.png")?, gray("cones/disp6.png")?);
        let cones = Image::from_fn(left.size(), |x, y| {
            let quarters = left[(x, y)];
            let other = x.checked_sub((usize::from(quarters) + 2) / 4).map(|x| right[(x, y)]);
            let is_seen = quarters > 0 && other.is_some_and(|other| other.abs_diff(quarters) <= 4);
            if is_seen { f32::from(quarters) / 4.0 } else { f32::NAN }
        });
        let (all, seen) =
            (read_pfm(folder.join("Motorcycle/disp0GT.pfm"))?, gray("Motorcycle/mask0nocc.png")?);
        let motorcycle =
            Image::from_fn(
                all.size(),
                |x, y| if seen[(x, y)] == 255 { all[(x, y)] } else { f32::NAN },
            );
        let pair = |name: &str, [left, right]: [&str; 2], truth| -> Result<Self> {
            let (left, right) =
                (gray(&format!("{name}/{left}"))?, gray(&format!("{name}/{right}"))?);
            Ok(Self { name: name.into(), left, right, truth, tolerance: Tolerance::pixels(1.0) })
        };
        Ok([
            pair("cones", ["im2.png", "im6.png"], cones)?,
            pair("Motorcycle", ["im0.png", "im1.png"], motorcycle)?,
        ])
    }

    /// Matches the pair and scores the result.
    pub fn score(&self, matcher: &mut SemiGlobalMatcher) -> Result<Score> {
        let errors = |map: &DisparityMap| -> Result<PixelError> {
            let mut errors = PixelError::new(self.tolerance);
            errors.push_disparity(
                self.truth.pixels().iter().copied(),
                map.pixels().iter().copied(),
            )?;
            Ok(errors)
        };
        let mut map = matcher.compute(self.left.view(), self.right.view())?;
        let sparse = errors(&map)?;
        fill_holes(&mut map);
        let bad = errors(&map)?.bad_or_missing_share();
        Ok(Score { bad, density: sparse.density(), mean_error: sparse.mean_error() })
    }
}
