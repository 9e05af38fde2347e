use anyhow::Result;
use perception::StageTimes;
use perception::io::camera::{
    write_kitti_calibration, write_kitti_disparity, write_poses, write_rgb,
};
use perception::io::{kitti, tracks_csv};
use perception::sim::{StereoConfig, StereoObject, StereoSim};

use super::{Args, Series};
use crate::context::Context;

/// An object that is less visible or farther away is marked as one that a tracker need not find.
const MIN_VISIBLE_SHARE: f64 = 0.5;
const MAX_RANGE: f64 = 20.0;
/// The most that KITTI's disparity files hold.
const MAX_DISPARITY: f32 = 255.99;

/// Writes the pairs, their calibration and their truth, and returns the number of pairs.
pub fn write(args: &Args, context: &Context, times: &mut StageTimes) -> Result<u32> {
    let mut rig = StereoSim::new(settings(args, context)?)?;
    let series = |name| Series::create(&args.out.join(name), "png", args.frames);
    let (left, right, disparities) = (series("left")?, series("right")?, series("disparity")?);
    write_kitti_calibration(args.out.join("calib.txt"), &rig.calibration())?;
    let mut truth = tracks_csv::Writer::create(args.out.join("truth.csv"));
    let mut world_truth = tracks_csv::Writer::create(args.out.join("world-truth.csv"));
    let (mut labels, mut poses) = (Vec::new(), Vec::new());
    for number in context.progress(Some(args.frames as usize), "frames").wrap_iter(0..args.frames) {
        let pair = times.time("total", || rig.step());
        write_rgb(left.path(number), pair.left.view())?;
        write_rgb(right.path(number), pair.right.view())?;
        let storable =
            pair.disparity.map(|&value| if value < MAX_DISPARITY { value } else { f32::NAN });
        write_kitti_disparity(disparities.path(number), storable.view())?;
        truth.write(number.into(), pair.time, &pair.truth(MIN_VISIBLE_SHARE, MAX_RANGE))?;
        world_truth.write(
            number.into(),
            pair.time,
            &pair.world_truth(MIN_VISIBLE_SHARE, MAX_RANGE),
        )?;
        labels.extend(pair.objects.iter().filter_map(|object| label(number, object)));
        poses.push(pair.pose);
    }
    kitti::write(args.out.join("labels.txt"), &labels)?;
    write_poses(args.out.join("poses.txt"), &poses)?;
    Ok(args.frames)
}

fn settings(args: &Args, context: &Context) -> Result<StereoConfig> {
    let mut config: StereoConfig = context.settings()?;
    (config.seed, config.speed) =
        (args.seed.unwrap_or(config.seed), args.speed.unwrap_or(config.speed));
    if args.crossings {
        let scenario = StereoConfig::crossings_at(config.seed, config.speed);
        (config.mount, config.world) = (scenario.mount, scenario.world);
    }
    Ok(config)
}

/// The object as KITTI's tracking labels have it, if it is in the picture.
fn label(frame: u32, object: &StereoObject) -> Option<kitti::Row> {
    let level = |lost: f64, steps: &[f64]| steps.iter().filter(|&&step| lost > step).count() as f64;
    Some(kitti::Row {
        frame: frame.into(),
        id: Some(object.track.id.0),
        class: object.track.class.clone(),
        truncated: Some(level(object.truncated_share, &[0.15, 0.5])),
        occluded: Some(level(1.0 - object.visible_share, &[0.1, 0.4, 0.8])),
        image_box: object.image_box?,
        box3: Some(object.track.shape),
        ..kitti::Row::default()
    })
}
