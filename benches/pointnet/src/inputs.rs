//! What the timings run on.

use anyhow::Result;
use perception::labelling::simulated::{self, Split};
use perception::pointnet::nn::{Array, Weights};
use perception::pointnet::{Architecture, Description};
use perception::{Class, Point};

/// Twelve simulated objects of every class, each with exactly `points` points, at most 512.
pub fn objects(points: usize) -> Result<Vec<Vec<Point>>> {
    let objects = simulated::objects(Split::Validation, 12, &[Class::Other], points)?;
    Ok(objects.into_iter().map(|object| object.points[..points].to_vec()).collect())
}

/// Arbitrary weights for a classifier, which take as long to run as trained ones.
pub fn untrained(architecture: Architecture) -> Weights {
    let description = Description {
        design: architecture.design(),
        classes: simulated::classes(architecture),
        largest: None,
    };
    let mut weights = description.weights_without_tensors();
    for layer in description.design.layers(description.classes.len()) {
        let wave =
            |count: usize, gain: f32| (0..count).map(move |i| gain * (i as f32 * 12.9898).sin());
        let values =
            wave(layer.inputs * layer.outputs, 2.0 / (layer.inputs as f32).sqrt()).collect();
        weights.tensors.insert(
            layer.tensor_name("weight"),
            Array { shape: vec![layer.inputs, layer.outputs], values },
        );
        for &(part, start) in layer.vectors() {
            let values = wave(layer.outputs, 0.1).map(|ripple| start + ripple).collect();
            weights
                .tensors
                .insert(layer.tensor_name(part), Array { shape: vec![layer.outputs], values });
        }
    }
    weights
}
