use perception_core::Class;
use serde::{Deserialize, Serialize};

use crate::dice::Dice;

/// What a body is, more finely than its [`Class`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// A grown person, perhaps with a coat, bag, suitcase or umbrella.
    Adult,
    /// A person of 1 to 1.5 m.
    Child,
    /// A bicycle with its rider.
    Bicycle,
    /// A motorcycle or scooter with its rider.
    Motorcycle,
    /// A car, from a city car to a pickup.
    Car,
    /// A panel van or minibus.
    Van,
    /// A box or flat-bed truck.
    Truck,
    /// A bus.
    Bus,
    /// A cat or a small fox.
    Cat,
    /// A dog.
    Dog,
    /// A deer.
    Deer,
    /// A sheep or a boar.
    Sheep,
    /// A horse or a cow.
    Horse,
    /// A bush.
    Bush,
    /// A length of hedge.
    Hedge,
    /// A tree that people can walk under.
    Tree,
    /// A small tree.
    Sapling,
    /// A trunk without its crown.
    Trunk,
    /// Part of a crown without its trunk.
    Branches,
    /// A pole or lamp post.
    Pole,
    /// A traffic sign.
    Sign,
    /// A traffic light.
    TrafficLight,
    /// A piece of a wall or building.
    Wall,
    /// A length of fence.
    Fence,
    /// A length of guard rail.
    GuardRail,
    /// A litter bin or wheelie bin.
    Bin,
    /// A bench.
    Bench,
    /// A utility cabinet, crate or kiosk.
    Cabinet,
    /// A bollard, hydrant or cone.
    Bollard,
    /// A kerb, verge or heap.
    Mound,
    /// A bicycle with nobody on it.
    ParkedBicycle,
}

/// The kinds of each class, each with its share.
static KINDS: [(Class, &[(Kind, f32)]); 5] = [
    (Class::Pedestrian, &[(Kind::Adult, 0.88), (Kind::Child, 0.12)]),
    (Class::Cyclist, &[(Kind::Bicycle, 0.78), (Kind::Motorcycle, 0.22)]),
    (Class::Car, &[(Kind::Car, 0.75), (Kind::Van, 0.16), (Kind::Truck, 0.06), (Kind::Bus, 0.03)]),
    (
        Class::Animal,
        &[
            (Kind::Cat, 0.08),
            (Kind::Dog, 0.55),
            (Kind::Deer, 0.17),
            (Kind::Sheep, 0.12),
            (Kind::Horse, 0.08),
        ],
    ),
    (
        Class::Other,
        &[
            (Kind::Bush, 0.17),
            (Kind::Hedge, 0.07),
            (Kind::Tree, 0.04),
            (Kind::Sapling, 0.03),
            (Kind::Trunk, 0.09),
            (Kind::Branches, 0.08),
            (Kind::Pole, 0.09),
            (Kind::Sign, 0.06),
            (Kind::TrafficLight, 0.015),
            (Kind::Wall, 0.13),
            (Kind::Fence, 0.07),
            (Kind::GuardRail, 0.015),
            (Kind::Bin, 0.03),
            (Kind::Bench, 0.015),
            (Kind::Cabinet, 0.035),
            (Kind::Bollard, 0.02),
            (Kind::Mound, 0.03),
            (Kind::ParkedBicycle, 0.01),
        ],
    ),
];

impl Kind {
    /// Every kind, class by class.
    pub fn all() -> impl Iterator<Item = Self> {
        KINDS.iter().flat_map(|(_, kinds)| kinds.iter().map(|(kind, _)| *kind))
    }

    /// The class that it belongs to.
    pub fn class(self) -> Class {
        let entry = KINDS.iter().find(|(_, kinds)| kinds.iter().any(|(kind, _)| *kind == self));
        entry.map_or(Class::Other, |(class, _)| class.clone())
    }

    /// A random kind of `class`. A class that has no bodies of its own gets those of `Other`.
    pub(crate) fn of(class: &Class, dice: &mut Dice) -> Self {
        let [.., other] = &KINDS;
        dice.weighted(KINDS.iter().find(|(known, _)| known == class).unwrap_or(other).1)
    }
}
