//! What each kind of road user can measure. A classifier has seen no real street, and takes hedges
//! and scraps of wall for them.

use perception_core::{Box3, Class, Sighting};

/// The longest footprint of a person and of a rider, with stereo's noise, in metres.
const LONGEST_PERSON: f64 = 1.8;
const LONGEST_RIDER: f64 = 3.0;
/// The least height of a car in metres, and the least of it that must show in square metres.
const SMALLEST_CAR: (f64, f32) = (1.2, 0.8);
/// The least that must show of an animal or a rider, in square metres.
const LEAST_AREA: f32 = 0.25;
/// How far outside a car's box the reflections in its glass and paint are seen, in metres.
const GLARE: f64 = 0.5;

/// Whether something of `class` can show as this box, with this much surface and its top at this `height`.
pub(super) fn could_be(class: &Class, seen: &Box3, height: f64, area: f32) -> bool {
    match class {
        Class::Pedestrian => seen.size.xy().max() <= LONGEST_PERSON,
        Class::Cyclist => seen.size.xy().max() <= LONGEST_RIDER && area >= LEAST_AREA,
        Class::Car => height >= SMALLEST_CAR.0 && area >= SMALLEST_CAR.1,
        Class::Animal => area >= LEAST_AREA,
        _ => true,
    }
}

/// Drops what lies within a larger car, both in the image and in space.
pub(super) fn without_reflections(sightings: Vec<Sighting>) -> Vec<Sighting> {
    let cars = sightings.iter().filter(|sighting| sighting.detection.class == Class::Car);
    let cars: Vec<_> =
        cars.filter_map(|car| Some((car.detection.shape, car.body?.grown(GLARE)))).collect();
    let is_reflection = |sighting: &Sighting| {
        let own = &sighting.detection.shape;
        cars.iter().any(|(area, body)| {
            area.area() > own.area()
                && area.intersection(own).area() > own.area() / 2.0
                && sighting.body.is_some_and(|own| body.contains(own.center))
        })
    };
    sightings.into_iter().filter(|sighting| !is_reflection(sighting)).collect()
}
