//! Matches a stereo pair, and pictures its disparities and their U and V histograms.
//!
//! `cargo run --release -p perception-examples --bin disparity [LEFT RIGHT]`

mod pictures;

use perception::stereo_geom::{SemiGlobalMatcher, u_disparity, v_disparity};
use pictures::{heat, save};

fn main() -> anyhow::Result<()> {
    let input = pictures::stereo_pair()?;
    let [left, right] = input.images.map(|image| image.to_gray());
    let mut matcher = SemiGlobalMatcher::default();
    let disparity = matcher.compute(left.view(), right.view())?;
    println!("{:.0}% of the pixels have a disparity", 100.0 * disparity.density());

    let largest = disparity.pixels().iter().copied().fold(1.0, f32::max);
    save("disparity", &disparity.map(|value| heat(value / largest)))?;
    let bins = matcher.config().disparities;
    let shade = |&count: &u32| [(50.0 * (count as f32).ln_1p()) as u8; 3];
    save("u_disparity", &u_disparity(disparity.view(), bins).map(shade))?;
    save("v_disparity", &v_disparity(disparity.view(), bins).map(shade))
}
