//! Learns a simulated street's background, and counts what each filter keeps.

use perception::Filter;
use perception::filter::{AdaptiveBackground, GroundFilter, MaxDistanceFilter, VoxelFilter};
use perception::sim::LidarSim;

fn main() -> Result<(), perception::StageError> {
    let mut filters: [(&str, Box<dyn Filter>); 4] = [
        ("adaptive background", Box::new(AdaptiveBackground::new(Default::default())?)),
        ("max distance", Box::new(MaxDistanceFilter::new(Default::default())?)),
        ("ground", Box::new(GroundFilter::new(Default::default())?)),
        ("voxels of 0.2 m", Box::new(VoxelFilter::new(0.2)?)),
    ];
    for (index, simulated) in LidarSim::new(Default::default())?.take(80).enumerate() {
        let scan = simulated.frame.cloud.scan(simulated.frame.time)?;
        for (name, filter) in &mut filters {
            let kept = filter.filter(&scan, &[])?;
            if index == 79 {
                let on_objects = kept
                    .iter()
                    .filter(|&&point| simulated.owners[point as usize].is_some())
                    .count();
                println!(
                    "{name}: {} of {} points, {on_objects} of them on objects",
                    kept.len(),
                    scan.points.len()
                );
            }
        }
    }
    Ok(())
}
