//! Made-up images and disparity maps.

use perception_core::nalgebra::Vector2;
use perception_core::{
    DisparityMap, GrayImage, Image, ImageBox, ImageSize, Plane, StereoCalibration,
};
use proptest::test_runner::{Config, RngSeed};
use stereo_geom::StereoRig;

pub const SIZE: ImageSize = ImageSize::new(640, 300);

pub fn cases(cases: u32) -> Config {
    Config { cases, failure_persistence: None, rng_seed: RngSeed::Fixed(5), ..Config::default() }
}

/// White noise from 0 to 1.
pub fn noise(seed: u64, x: i64, y: usize) -> f64 {
    let mixed = (0..3).fold(seed ^ (x as u64) << 20 ^ (y as u64) << 44, |bits, _| {
        (bits ^ bits >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9).wrapping_add(1)
    });
    (mixed >> 11) as f64 / (1u64 << 53) as f64
}

/// A grainy surface, from 0 to 255, that can be read between its columns.
pub fn texture(seed: u64, x: f64, y: usize) -> f64 {
    let (cell, share) = ((x / 2.0).floor() as i64, (x / 2.0).rem_euclid(1.0));
    255.0 * (noise(seed, cell, y) * (1.0 - share) + noise(seed, cell + 1, y) * share)
}

/// Both views of a `surface` that faces the cameras at `disparity`.
pub fn wall(
    size: ImageSize,
    disparity: f64,
    surface: impl Fn(f64, usize) -> f64,
) -> [GrayImage; 2] {
    [0.0, disparity]
        .map(|shift| Image::from_fn(size, |x, y| surface(x as f64 + shift, y).round() as u8))
}

/// Both views of a board, which fills `area` of the left one, at `near` before a wall at `far`.
pub fn board(size: ImageSize, area: ImageBox, near: f64, far: f64) -> [GrayImage; 2] {
    [0.0, 1.0].map(|side| {
        Image::from_fn(size, |x, y| {
            let on_board = x as f64 + side * near;
            let is_hit = (area.left..area.right).contains(&on_board)
                && (area.top..area.bottom).contains(&(y as f64));
            (if is_hit { texture(1, on_board, y) } else { texture(2, x as f64 + side * far, y) })
                as u8
        })
    })
}

/// The share of the pixels in `area` that `accept` takes, NaN among them.
pub fn share(map: &DisparityMap, area: ImageBox, accept: impl Fn(f32) -> bool) -> f64 {
    let (columns, rows) = map.size().window(&area);
    let total = columns.len() * rows.len();
    rows.flat_map(|y| &map.row(y)[columns.clone()]).filter(|&&value| accept(value)).count() as f64
        / total as f64
}

pub fn rig() -> StereoRig {
    StereoRig::new(&StereoCalibration::ideal(SIZE, 600.0, 0.5)).unwrap()
}

/// What [`rig`] sees of `ground` and of a wall `wall_depth` ahead, with half a pixel of noise either way.
pub fn street(ground: &Plane, wall_depth: f64) -> DisparityMap {
    let rig = rig();
    Image::from_fn(SIZE, |x, y| {
        let hit = ground.intersect(rig.center(), rig.ray(Vector2::new(x as f64, y as f64)));
        let depth = hit.map_or(wall_depth, |hit| hit.x.min(wall_depth));
        (rig.disparity(depth) + noise(3, x as i64, y) - 0.5) as f32
    })
}

/// Paints `area` with one disparity.
pub fn paint(map: &mut DisparityMap, area: ImageBox, disparity: f32) {
    let (columns, rows) = map.size().window(&area);
    rows.for_each(|y| map.row_mut(y)[columns.clone()].fill(disparity));
}

/// A map in a form that can be compared exactly.
pub fn exact(map: &DisparityMap) -> Vec<Option<f32>> {
    map.pixels().iter().map(|&value| Some(value).filter(|value| value.is_finite())).collect()
}
