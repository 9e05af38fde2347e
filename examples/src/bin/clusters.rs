//! Clusters the objects of one simulated scan with exact DBSCAN, and fits a box to each.

use perception::cluster::{Dbscan, DbscanConfig, fit_box};
use perception::sim::LidarSim;

fn main() -> anyhow::Result<()> {
    let simulated = LidarSim::new(Default::default())?.step();
    let on_objects = simulated
        .frame
        .cloud
        .points
        .iter()
        .zip(&simulated.owners)
        .filter(|(_, owner)| owner.is_some());
    let points: Vec<[f32; 3]> = on_objects.map(|(point, _)| *point).collect();

    let mut dbscan = Dbscan::new(DbscanConfig { eps: 0.5, min_points: 5 })?;
    for members in dbscan.label(&points)?.members() {
        let cluster: Vec<_> = members.iter().map(|&index| points[index as usize]).collect();
        if let Some(shape) = fit_box(&cluster) {
            println!(
                "{:5} points in {:.1?} m at {:.1?}",
                cluster.len(),
                shape.size.as_slice(),
                shape.center.as_slice()
            );
        }
    }
    Ok(())
}
