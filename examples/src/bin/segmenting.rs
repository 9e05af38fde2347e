//! Segments a simulated street scene with the built-in network, and counts the points it gets right.

use perception::pointnet::Segmenter;
use perception::sim::SceneGenerator;

fn main() -> anyhow::Result<()> {
    let scene = SceneGenerator::default().generate(7);
    let mut segmenter = Segmenter::embedded();
    let answers = segmenter.segment(&scene.points)?.classes();
    let right = answers.zip(&scene.classes).filter(|(answer, truth)| answer == truth).count();
    println!("{right} of {} points are right", scene.points.len());
    Ok(())
}
