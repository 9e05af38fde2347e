//! Finds the ground in a stereo pair, and pictures it in green, obstacles in red, and a mark on
//! the ground every five metres ahead.
//!
//! `cargo run --release -p perception-examples --bin stereo_ground [LEFT RIGHT CALIBRATION]`

mod pictures;

use anyhow::Context;
use perception::stereo_geom::{
    FootPoint, GroundConfig, GroundEstimator, ObstacleConfig, ObstacleMasks, SemiGlobalMatcher,
    StereoRig,
};
use pictures::{dot, save, tint};

fn main() -> anyhow::Result<()> {
    let input = pictures::stereo_pair()?;
    let rig =
        StereoRig::new(&input.calibration.context("give a calibration file after the images")?)?;
    let [mut picture, right] = input.images;
    rig.check_size(picture.size())?;
    let disparity =
        SemiGlobalMatcher::default().compute(picture.to_gray().view(), right.to_gray().view())?;

    let mut estimator = GroundEstimator::new(rig.clone(), GroundConfig::default())?;
    let plane = estimator.update(disparity.view()).context("no ground is in view")?.plane;
    println!(
        "the camera is {:.2} m up and leans {:.1} degrees",
        plane.height_of(rig.center()),
        plane.tilt().to_degrees()
    );

    let obstacles =
        ObstacleMasks::new(&rig, disparity.view(), &ObstacleConfig::default())?.obstacles;
    for (mask, colour) in
        [(obstacles, [255, 0, 0]), (estimator.mask(disparity.view(), &plane), [0, 255, 0])]
    {
        mask.pixels().for_each(|pixel| tint(&mut picture[pixel], colour));
    }
    for foot in (1..=6)
        .filter_map(|step| FootPoint::under(&rig, &plane, [5.0 * f64::from(step), 0.0, 0.0].into()))
    {
        dot(&mut picture, foot.left.cast().into(), 2.0, [255; 3]);
    }
    save("ground", &picture)
}
