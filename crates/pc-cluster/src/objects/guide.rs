//! Predicted boxes, as used to split and join clusters.

use std::ops::Range;

use perception_core::nalgebra::{Rotation2, Vector2};
use perception_core::road_user::{BUS, DRIVING_SPEED, LARGE_CAR as CAR, RIDER};
use perception_core::{Box3, Class, Point, Prediction};

/// A prediction older than this many seconds unseen no longer says which points are its object's.
const LONGEST_HIDDEN: f64 = 1.0;
/// A track younger than this has no velocity to speak of.
const YOUNGEST: f64 = 0.15;
/// Room around a predicted box in metres: the least, and the most that its uncertainty may add.
const ROOM: [f64; 2] = [0.2, 0.6];
/// Room above and below, where each new beam that meets the object finds more of it.
const HEADROOM: f32 = 1.0;
/// Below this speed, in m/s, the direction of travel is mostly noise.
const HEADING_SPEED: f64 = 0.8;
/// The pace of a walk. A "cyclist" who keeps it may be a person with a dog.
const WALKING_SPEED: Range<f64> = 0.5..2.0;
/// A person's footprint, with stride and bags, is no longer than this.
const PERSON: f64 = 0.9;
/// Nor is a person taller than this.
const TALLEST_PERSON: f64 = 2.1;
/// A slow thing this wide is taken for the end of a car.
const CAR_END: f64 = 1.5;
/// Metres that prove an object to be one of its own.
const PROVEN_TRAVEL: f64 = 2.5;
/// The width of an animal, or of a bicycle with its rider.
const BODY_WIDTH: f64 = 0.8;
/// Only what is taller than this, in metres, may be larger than a car.
const CAR_HEIGHT: f64 = 1.9;
/// A vehicle's velocity is not known for this many seconds after it drives into view. What drives
/// within this many metres of its ends and sides meanwhile is a part of it.
const EMERGING: f64 = 2.0;
const EMERGING_ROOM: [f64; 2] = [1.5, 0.2];
/// Vehicles under way leave more than this many seconds between them.
const HEADWAY: f64 = 0.35;
/// The centres of two people are never closer than this.
const SHOULDER: f64 = 0.35;
/// The parts of one walker lie less than this far to the side of each other.
const ABREAST: f64 = 0.5;
/// A labelled walker that has come this far is one of its own, if it and the one ahead are together
/// longer than a person, or than a dog if both are animals.
const OWN_WAY: f64 = 1.0;
const LONGEST_PERSON: f64 = 1.0;
const LONGEST_DOG: f64 = 1.7;

/// The classes that say how a slow cluster may be parted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Label {
    Pedestrian,
    Animal,
    Cyclist,
    #[default]
    Other,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Guide {
    pub shape: Box3,
    pub velocity: Vector2<f64>,
    pub confirmed: bool,
    pub is_hidden: bool,
    pub label: Label,
    travelled: f64,
    age: f64,
    /// Whether its class says that it is a vehicle, or that it is not; `None` if only its size can tell.
    is_car: Option<bool>,
    /// How far beyond its ends and its sides its points may lie.
    room: [f32; 2],
    center: [f32; 3],
    half: [f32; 3],
    sin: f32,
    cos: f32,
}

impl Guide {
    fn new(object: &Prediction) -> Self {
        let spread = object.position_covariance.diagonal().xy().max().sqrt();
        Self {
            velocity: object.velocity.xy(),
            confirmed: object.id.is_some(),
            is_hidden: object.hidden_for > 0.0,
            label: match object.class {
                Class::Pedestrian => Label::Pedestrian,
                Class::Animal => Label::Animal,
                Class::Cyclist => Label::Cyclist,
                _ => Label::Other,
            },
            travelled: object.travelled,
            age: object.age,
            is_car: match object.class {
                Class::Car => Some(true),
                _ if object.travelled <= PROVEN_TRAVEL => None,
                Class::Pedestrian | Class::Animal | Class::Cyclist => Some(false),
                // Two who share a cluster are mostly taken for neither.
                Class::Other if object.shape.size.z < TALLEST_PERSON => Some(false),
                _ => None,
            },
            room: [(ROOM[0] + spread.min(ROOM[1])) as f32; 2],
            ..Self::default()
        }
        .with_shape(object.shape)
    }

    fn with_shape(&self, shape: Box3) -> Self {
        let (sin, cos) = (shape.yaw as f32).sin_cos();
        let (center, half) = (shape.center.cast().into(), (shape.size / 2.0).cast().into());
        let mut guide = Self { shape, center, half, sin, cos, ..*self };
        if guide.is_vehicle() && guide.is_driving() {
            // Sparse beams may have missed a whole bonnet, and nothing else is that close to a moving car.
            guide.room[0] =
                guide.room[1].max((HEADWAY * guide.velocity.norm()).min(CAR[0] / 2.0) as f32);
        }
        guide
    }

    /// The predictions worth following, with those that are parts of one object made into one.
    pub fn from_predictions(predicted: &[Prediction]) -> Vec<Self> {
        let mut usable: Vec<_> = (predicted.iter())
            .filter(|object| object.shape.is_finite() && object.hidden_for <= LONGEST_HIDDEN)
            .filter(|object| {
                object.id.is_some() || object.age >= YOUNGEST && object.hidden_for == 0.0
            })
            .collect();
        usable.sort_by(|a, b| b.shape.size.xy().sum().total_cmp(&a.shape.size.xy().sum()));
        let mut guides: Vec<Self> = Vec::with_capacity(usable.len());
        for object in usable {
            let part = Self::new(object);
            match guides.iter_mut().find_map(|whole| Some((whole.with_part(&part)?, whole))) {
                Some((joined, whole)) => *whole = joined,
                None => guides.push(part),
            }
        }
        guides
    }

    pub fn is_vehicle(&self) -> bool {
        let size = self.shape.size;
        match self.is_car {
            Some(is_car) if is_car || !self.is_driving() => is_car,
            _ => size.x > RIDER[0] || size.y > RIDER[1] && (self.is_driving() || size.y > CAR_END),
        }
    }

    /// Whether it has come far enough to be more than a shred of a vehicle that is pulling away.
    pub fn is_proven(&self) -> bool {
        self.travelled > PROVEN_TRAVEL
    }

    fn is_person(&self) -> bool {
        self.shape.size.xy().max() < RIDER[1] && self.shape.size.z > 1.3
    }

    pub fn is_driving(&self) -> bool {
        self.velocity.norm() > DRIVING_SPEED
    }

    pub fn is_walker(&self) -> bool {
        matches!(self.label, Label::Pedestrian | Label::Animal)
    }

    /// Whether its size and pace are those of one or two on foot.
    pub fn is_walking(&self) -> bool {
        let fastest = if self.label == Label::Cyclist { WALKING_SPEED.end } else { DRIVING_SPEED };
        !self.is_vehicle() && (WALKING_SPEED.start..fastest).contains(&self.velocity.norm())
    }

    /// Whether it may be a vehicle or a part of one, such as a bonnet.
    pub fn may_be_of_vehicle(&self) -> bool {
        self.is_vehicle() || self.is_driving() && self.label != Label::Cyclist
    }

    /// The largest length and width that the object may turn out to have.
    pub fn largest(&self) -> Vector2<f64> {
        match self.is_vehicle() {
            true if self.shape.size.z > CAR_HEIGHT => BUS.into(),
            true => CAR.into(),
            false => self.shape.size.xy().map(|side| (side + 0.3).max(PERSON)),
        }
    }

    /// Whether boxes around these two places, both claimed by it, are two who go side by side.
    pub fn are_abreast(&self, a: &Box3, b: &Box3) -> bool {
        (Rotation2::new(-self.heading()) * (a.center - b.center).xy()).y.abs() > ABREAST
    }

    /// The way the object probably faces.
    pub fn heading(&self) -> f64 {
        let is_turning_freely =
            self.velocity.norm() > if self.is_vehicle() { DRIVING_SPEED } else { HEADING_SPEED };
        if is_turning_freely { self.velocity.y.atan2(self.velocity.x) } else { self.shape.yaw }
    }

    /// Whether a ball could hold points of this object.
    #[inline]
    pub fn is_near(&self, center: [f32; 2], radius: f32) -> bool {
        let [along, across] = self.beyond_sides([center[0], center[1], 0.0]);
        along <= radius + self.room[0] && across <= radius + self.room[1]
    }

    /// How badly `point` fits, or `None` if it is outside the room around the box.
    #[inline]
    pub fn claim(&self, point: Point) -> Option<f32> {
        let [along, across] = self.beyond_sides(point);
        let is_inside = along <= self.room[0]
            && across <= self.room[1]
            && (point[2] - self.center[2]).abs() <= self.half[2] + HEADROOM;
        is_inside.then(|| self.misfit(point))
    }

    /// The distance from the box's spine, less its half width. It is negative inside, so that two
    /// boxes that overlap are parted halfway.
    #[inline]
    pub fn misfit(&self, point: Point) -> f32 {
        let radius = self.half[0].min(self.half[1]);
        let [along, across] = self.beyond_sides(point).map(|beyond| (beyond + radius).max(0.0));
        let distance = (along * along + across * across).sqrt();
        // People are parted by their centres alone: a box that had taken in part of its neighbour
        // would otherwise go on to take the rest.
        if self.half[0].max(self.half[1]) < RIDER[1] as f32 / 2.0 {
            let (x, y) = (point[0] - self.center[0], point[1] - self.center[1]);
            return (x * x + y * y).sqrt() - SHOULDER as f32;
        }
        distance - radius
    }

    #[inline]
    fn beyond_sides(&self, point: Point) -> [f32; 2] {
        let (x, y) = (point[0] - self.center[0], point[1] - self.center[1]);
        [
            (self.cos * x + self.sin * y).abs() - self.half[0],
            (self.cos * y - self.sin * x).abs() - self.half[1],
        ]
    }

    /// The guide for both, if the smaller `part` belongs to the same object.
    fn with_part(&self, part: &Self) -> Option<Self> {
        let offset = (part.shape.center - self.shape.center).xy();
        if offset.norm() > self.shape.size.x + CAR[0] {
            return None;
        }
        let corners = [self.shape, part.shape].into_iter().flat_map(|shape| shape.corners());
        let union =
            crate::box_fit::enclose(corners.map(|corner| corner.cast().into()), self.heading())?;
        let keeps_pace = (part.velocity - self.velocity).norm() < 1.0 + 0.25 * self.velocity.norm();
        let gap = union.size.x - self.shape.size.x - part.shape.size.x;
        let is_one = if self.is_vehicle() {
            self.is_vehicle_with(part, &union, gap, keeps_pace)
        } else {
            keeps_pace && (offset.norm() < SHOULDER || self.is_one_body_with(part, &union, gap))
        };
        let is_sure = part.confirmed || keeps_pace;
        is_one.then(|| Self {
            confirmed: self.confirmed || part.confirmed,
            ..self.with_shape(if is_sure { union } else { self.shape })
        })
    }

    /// Whether `part`, with which this vehicle fills `union` but for a `gap`, is a part of it.
    fn is_vehicle_with(&self, part: &Self, union: &Box3, gap: f64, keeps_pace: bool) -> bool {
        let beyond = self.beyond_sides(part.center).map(f64::from);
        let is_within = |room: [f64; 2]| beyond[0] < room[0] && beyond[1] < room[1];

        let fits = union.size.y <= CAR[1].max(self.shape.size.y + 0.3).min(BUS[1])
            && (union.size.x <= CAR[0]
                || union.size.x <= self.largest().x && gap < HEADWAY * self.velocity.norm());
        let is_driving_part = part.is_driving() && part.may_be_of_vehicle();
        is_within([-0.3; 2])
            || is_within([0.0; 2]) && (keeps_pace || !part.is_proven())
            || is_within(EMERGING_ROOM) && self.age < EMERGING && is_driving_part
            || fits && keeps_pace && (self.is_driving() || !part.is_person())
            || fits && !part.is_proven() && !part.is_person()
    }

    /// Whether this and `part`, which fill `union` but for a `gap`, are the ends of one animal or of one bicycle.
    fn is_one_body_with(&self, part: &Self, union: &Box3, gap: f64) -> bool {
        let are_animals = self.label == Label::Animal && part.label == Label::Animal;
        let are_two = self.is_person() && part.is_person()
            || self.is_walker()
                && part.is_walker()
                && part.travelled > OWN_WAY
                && union.size.x > if are_animals { LONGEST_DOG } else { LONGEST_PERSON };

        let is_in_line = union.size.y <= BODY_WIDTH && gap < SHOULDER / 2.0 && !are_two;
        let is_rider = self.is_driving() && union.size.y <= RIDER[1];
        union.size.x <= RIDER[0] && (is_rider || is_in_line)
    }
}
