//! COCO labels a rider and their bicycle apart; a cyclist is the two together.

use perception_core::{Class, ImageBox, ImageSize, Sighting};

use crate::suppression::unite;

/// Makes each two-wheeler with a person on it one cyclist, if `join`, and drops the other two-wheelers.
pub(crate) fn seat_riders(sightings: Vec<Sighting>, join: bool, frame: ImageSize) -> Vec<Sighting> {
    let (cycles, mut rest): (Vec<_>, Vec<_>) =
        sightings.into_iter().partition(|one| one.detection.class == Class::Cyclist);
    for cycle in cycles.iter().filter(|_| join) {
        let wheels = &cycle.detection.shape;
        let offset = |one: &Sighting| (one.detection.shape.center().x - wheels.center().x).abs();
        let rider = (rest.iter_mut())
            .filter(|one| one.detection.class == Class::Pedestrian)
            .filter(|one| rides(&one.detection.shape, wheels))
            .min_by(|a, b| offset(a).total_cmp(&offset(b)));
        if let Some(rider) = rider {
            *rider = unite(rider.clone(), cycle, frame);
            rider.detection.class = Class::Cyclist;
        }
    }
    rest
}

/// A rider sits over the middle, with the handlebar near the waist and the feet off the ground.
/// Someone who passes in front of a parked bicycle has their feet below its wheels.
fn rides(person: &ImageBox, cycle: &ImageBox) -> bool {
    let handlebar = (cycle.top - person.top) / person.height();
    let feet = (person.bottom - cycle.top) / cycle.height();
    (person.center().x - cycle.center().x).abs() < 0.3 * cycle.width()
        && (0.2..0.8).contains(&handlebar)
        && (0.25..1.0).contains(&feet)
}
