//! Compares the ground plane and the pedestrians' places with KITTI's scans and labels.

use anyhow::Result;
use perception_bench_stereo::scene::Scene;
use perception_core::Class;

fn main() -> Result<()> {
    for name in ["000000", "000001"] {
        let scene = Scene::load(name)?;
        println!("{name}: the camera is {:.3} m above the plane", scene.ground.offset);
        for (range, height) in scene.road_heights() {
            println!("  at {range:2} m the LiDAR's road is {height:+.3} m above it");
        }
        for label in scene.labels.iter().filter(|label| label.class == Class::Pedestrian) {
            println!("  a pedestrian is placed {:.3} m from the label", scene.offset(label)?);
        }
    }
    Ok(())
}
