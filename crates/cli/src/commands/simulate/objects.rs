use anyhow::Result;
use perception::io::write_pcd;
use perception::sim::ObjectGenerator;
use perception::{PointCloud, StageTimes};

use super::{Args, Series};
use crate::context::Context;

/// Writes `each` objects of every class, and returns how many that makes.
pub fn write(each: u32, args: &Args, context: &Context, times: &mut StageTimes) -> Result<u32> {
    let generator = ObjectGenerator::new(context.settings()?)?;
    let total = each * ObjectGenerator::CLASSES.len() as u32;
    let progress = context.progress(Some(total as usize), "objects");
    for class in ObjectGenerator::CLASSES {
        let clouds = Series::create(&args.out.join(class.name()), "pcd", each)?;
        for number in 0..each {
            // Runs with different seeds share no object.
            let seed = args.seed.unwrap_or(0).rotate_left(32) ^ u64::from(number);
            let object = times.time("total", || generator.generate(&class, seed));
            write_pcd(clouds.path(number), &PointCloud::new(object.points), &[])?;
            progress.inc(1);
        }
    }
    Ok(total)
}
