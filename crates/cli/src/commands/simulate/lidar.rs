use anyhow::Result;
use perception::io::{tracks_csv, write_pcd};
use perception::sim::{LidarConfig, LidarObject, LidarSim};
use perception::{Class, StageTimes};

use super::{Args, Series};
use crate::context::Context;

/// An object with fewer points than this is marked as one that a tracker need not find.
const MIN_POINTS: usize = 10;

/// Writes the frames and `truth.csv`, and returns the number of frames.
pub fn write(args: &Args, context: &Context, times: &mut StageTimes) -> Result<u32> {
    let config: LidarConfig = context.settings()?;
    let (seed, sensor) = (args.seed.unwrap_or(config.seed), args.sensor.unwrap_or(config.sensor));
    let mut lidar = LidarSim::new(LidarConfig { seed, sensor, ..config })?;
    let clouds = Series::create(&args.out, "pcd", args.frames)?;
    let mut truth = tracks_csv::Writer::create(args.out.join("truth.csv"));
    for number in context.progress(Some(args.frames as usize), "frames").wrap_iter(0..args.frames) {
        let sweep = times.time("total", || lidar.step());
        let (ids, labels): (Vec<_>, Vec<_>) =
            sweep.point_objects().map(|object| object.map_or((0, 0), id_and_label)).unzip();
        write_pcd(
            clouds.path(number),
            &sweep.frame.cloud,
            &[("label", &labels), ("object", &ids)],
        )?;
        truth.write(number.into(), sweep.frame.time, &sweep.truth(MIN_POINTS))?;
    }
    Ok(args.frames)
}

/// Both count from 1, which leaves 0 for the background.
fn id_and_label(object: &LidarObject) -> (u32, u32) {
    let earlier = Class::BUILT_IN.iter().take_while(|&class| *class != object.track.class);
    (object.track.id.0 as u32, 1 + earlier.count() as u32)
}
