//! Classifies one simulated object of each class with the built-in network.

use perception::pointnet::{PointClassifier, decide};
use perception::sim::ObjectGenerator;

fn main() -> anyhow::Result<()> {
    let mut classifier = PointClassifier::embedded();
    for class in &ObjectGenerator::CLASSES {
        let object = ObjectGenerator::default().generate(class, 7);
        let scores = classifier.scores(&object.points)?;
        println!("{:?}, {} points: {}", object.kind, object.points.len(), decide(&scores));
    }
    Ok(())
}
