//! Everything that can stand in the world, built from solids: facing along x, on the ground at z = 0.

mod animal;
mod figure;
mod furniture;
mod kind;
mod person;
mod plants;
mod rider;
mod sketch;
mod vehicle;

pub use kind::Kind;
pub(crate) use sketch::{Sketch, matt};

use crate::dice::Dice;
use crate::geometry::Solid;

/// What a person does besides walking. Animals lower their heads for any but `Upright`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Posture {
    #[default]
    Upright,
    ArmsRaised,
    Bending,
    Crouching,
}

/// How a body is moving.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Gait {
    /// Metres covered so far, which sets the phase of legs and pedals.
    pub travelled: f64,
    pub speed: f32,
    pub posture: Posture,
}

impl Gait {
    /// The share of its current cycle that is done, if one cycle covers `length`.
    fn strides(&self, length: f32) -> f32 {
        (self.travelled / f64::from(length)).fract() as f32
    }
}

/// One individual. Its build, clothes and colours are drawn from the seed each time it is posed,
/// so no drawing code may let the gait decide how many random numbers it takes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Body {
    pub kind: Kind,
    pub seed: u64,
}

impl Body {
    /// Adds its solids to `solids`.
    pub fn draw(&self, gait: Gait, solids: &mut Vec<Solid>) {
        let (dice, sketch) = (&mut Dice::new(self.seed, 0), &mut Sketch::new(solids, self.seed));
        let adult = (1.71 + dice.normal(0.09)).clamp(1.48, 2.02);
        match self.kind {
            Kind::Adult => person::person(adult, gait, dice, sketch),
            Kind::Child => person::person(dice.between(1.0, 1.5), gait, dice, sketch),
            Kind::Bicycle => {
                let height = if dice.chance(0.06) { 0.8 * adult } else { adult };
                rider::bicycle(height, gait, dice, sketch).take(height, gait, dice, sketch);
            }
            Kind::Motorcycle => rider::motorcycle(dice, sketch).take(adult, gait, dice, sketch),
            Kind::Car => vehicle::car(dice, sketch),
            Kind::Van => vehicle::van(dice, sketch),
            Kind::Truck => vehicle::truck(dice, sketch),
            Kind::Bus => vehicle::bus(dice, sketch),
            Kind::Cat => animal::animal(animal::CAT, gait, dice, sketch),
            Kind::Dog => animal::animal(animal::DOG, gait, dice, sketch),
            Kind::Deer => animal::animal(animal::DEER, gait, dice, sketch),
            Kind::Sheep => animal::animal(animal::STOCKY, gait, dice, sketch),
            Kind::Horse => animal::animal(animal::HORSE, gait, dice, sketch),
            Kind::Bush => plants::bush(dice, sketch),
            Kind::Hedge => plants::hedge(dice, sketch),
            Kind::Tree => plants::tree(dice.between(2.6, 4.5), dice, sketch),
            Kind::Sapling => plants::tree(dice.between(0.7, 2.2), dice, sketch),
            Kind::Trunk => _ = plants::trunk(dice.between(0.8, 4.0), dice, sketch),
            Kind::Branches => plants::branches(dice, sketch),
            Kind::Pole => furniture::pole(dice, sketch),
            Kind::Sign => furniture::sign(dice, sketch),
            Kind::TrafficLight => furniture::traffic_light(dice, sketch),
            Kind::Wall => furniture::wall(dice, sketch),
            Kind::Fence => furniture::fence(dice, sketch),
            Kind::GuardRail => furniture::guard_rail(dice, sketch),
            Kind::Bin => furniture::bin(dice, sketch),
            Kind::Bench => furniture::bench(dice, sketch),
            Kind::Cabinet => furniture::cabinet(dice, sketch),
            Kind::Bollard => furniture::bollard(dice, sketch),
            Kind::Mound => furniture::mound(dice, sketch),
            Kind::ParkedBicycle => _ = rider::bicycle(adult, gait, dice, sketch),
        }
    }
}
