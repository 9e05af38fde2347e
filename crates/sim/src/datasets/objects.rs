use std::f32::consts::PI;

use perception_core::{Box3, Class, Point, SettingError, check_range};
use serde::{Deserialize, Serialize};

use super::damage::{break_off, hide_part, lose_far_part, thin};
use super::view::View;
use crate::Kind;
use crate::bodies::{Body, Gait, Posture, Sketch};
use crate::dice::Dice;
use crate::geometry::{Affine, Solid, Surface, Vec3, bounds, xyz};

/// Views tried on one body before another is drawn: enough that small ones keep their share.
const VIEWS_A_BODY: usize = 12;

/// Settings of an [`ObjectGenerator`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ObjectConfig {
    /// The fewest points that an object has, at most 512.
    pub min_points: usize,
    /// An object with more points is thinned at random to this many.
    pub max_points: usize,
    /// The farthest that an object stands, in metres.
    pub max_range: f32,
    /// The share of objects that are partly hidden.
    pub hidden_share: f32,
    /// The share of objects with lost returns, stray edge points, beams that disagree on range, and
    /// the lowest part cut off or some ground left on.
    pub flawed_share: f32,
}

impl Default for ObjectConfig {
    fn default() -> Self {
        Self {
            min_points: 20,
            max_points: 2048,
            max_range: 70.0,
            hidden_share: 0.25,
            flawed_share: 0.85,
        }
    }
}

/// One object as a LiDAR at the origin sees it, in level axes with z up.
#[derive(Clone, Debug, PartialEq)]
pub struct LabelledObject {
    /// Its returns, in random order.
    pub points: Vec<Point>,
    /// What it is.
    pub class: Class,
    /// What it is, more finely.
    pub kind: Kind,
    /// The box around the whole body, seen or not.
    pub shape: Box3,
}

/// Makes single objects, each seen by another sensor from another place.
#[derive(Clone, Debug, Default)]
pub struct ObjectGenerator {
    config: ObjectConfig,
}

impl ObjectGenerator {
    /// The classes that have bodies.
    pub const CLASSES: [Class; 5] =
        [Class::Pedestrian, Class::Cyclist, Class::Car, Class::Animal, Class::Other];

    /// Checks the settings.
    pub fn new(config: ObjectConfig) -> Result<Self, SettingError> {
        check_range("min_points", config.min_points, 1..=512)?;
        check_range("max_points", config.max_points, config.min_points..=1_000_000)?;
        check_range("max_range", config.max_range, 10.0..=200.0)?;
        check_range("hidden_share", config.hidden_share, 0.0..=1.0)?;
        check_range("flawed_share", config.flawed_share, 0.0..=1.0)?;
        Ok(Self { config })
    }

    /// The object of `class` that `seed` stands for. A class outside [`CLASSES`](Self::CLASSES)
    /// gives one of `Other`.
    pub fn generate(&self, class: &Class, seed: u64) -> LabelledObject {
        let stream = Self::CLASSES.iter().position(|known| known == class).unwrap_or(4);
        let dice = &mut Dice::new(seed, stream as u64);
        loop {
            let body = Body { kind: Kind::of(class, dice), seed: dice.seed() };
            if let Some(object) = self.observe(body, dice) {
                return object;
            }
        }
    }

    fn observe(&self, body: Body, dice: &mut Dice) -> Option<LabelledObject> {
        let (class, config) = (body.kind.class(), &self.config);
        let mut solids = Vec::with_capacity(64);
        body.draw(any_gait(&class, dice), &mut solids);
        if class == Class::Other && dice.chance(0.25) {
            add_neighbour(&mut solids, dice);
        }
        let (mut low, high) = bounds(&solids);
        low.z = low.z.max(0.0);
        let (middle, size, yaw) = ((low + high) / 2.0, high - low, any_heading(&class, dice));
        let (hidden, flawed) = (dice.chance(config.hidden_share), dice.chance(config.flawed_share));
        let mut cut = if flawed { dice.between(0.0, 0.3_f32.min(0.3 * size.z)) } else { 0.0 };
        if flawed && dice.chance(0.06) {
            let patch = xyz(size.x + dice.between(0.0, 0.4), size.y + dice.between(0.0, 0.4), 0.02);
            Sketch::new(&mut solids, 0).block(middle.xy().push(0.0), patch, Surface::CONCRETE);
            cut = -0.1;
        }
        let centred =
            Affine::at(Vec3::zeros(), yaw).after(&Affine::at(-middle.xy().push(0.0), 0.0));
        solids.iter_mut().for_each(|solid| *solid = solid.moved(&centred));

        (0..VIEWS_A_BODY).find_map(|_| {
            let range = any_range(1.8 + size.xy().norm() / 2.0, config.max_range, dice);
            let view = View::new(range, any_height(dice), dice);
            let mut points = view.scan(&solids, 2 * config.min_points, flawed, dice);
            points.retain(|point| point.z > cut - view.height);
            // A sliver at the edge of the field of view could be anything.
            let heights = || points.iter().map(|point| (point.z + view.height) / high.z);
            let (bottom, top) = (heights().fold(1.0, f32::min), heights().fold(0.0, f32::max));
            let least_top = if class == Class::Car { 0.45 } else { 0.6 };
            if class != Class::Other && (top < least_top || bottom > 0.5) {
                return None;
            }
            // Cars park in rows, so one is often hidden by several others.
            let screens = if class == Class::Car { dice.count(1, 2) } else { 1 };
            for _ in (0..screens).filter(|_| hidden) {
                hide_part(&mut points, dice);
            }
            if class == Class::Car && flawed && dice.chance(0.15) {
                lose_far_part(&mut points, dice);
            }
            if class == Class::Other && flawed && dice.chance(0.3) {
                break_off(&mut points, dice);
            }
            if points.len() < config.min_points {
                return None;
            }
            thin(&mut points, config.max_points, dice);
            let bearing = dice.within(PI);
            let turn = Affine::at(Vec3::zeros(), bearing);
            let center = turn.apply(xyz(view.range, 0.0, middle.z - view.height));
            Some(LabelledObject {
                points: points.iter().map(|&point| turn.apply(point).into()).collect(),
                class: class.clone(),
                kind: body.kind,
                shape: Box3::new(center.cast(), size.cast(), f64::from(yaw + bearing)),
            })
        })
    }
}

/// Clutter seldom stands alone: a hedge grows along a fence, a pole stands in a bush.
fn add_neighbour(solids: &mut Vec<Solid>, dice: &mut Dice) {
    let ((low, high), first) = (bounds(solids), solids.len());
    Body { kind: Kind::of(&Class::Other, dice), seed: dice.seed() }.draw(Gait::default(), solids);
    let [x, y] = [0, 1].map(|axis| dice.between(low[axis] - 0.3, high[axis] + 0.3));
    let beside = Affine::at(xyz(x, y, 0.0), dice.within(PI));
    solids[first..].iter_mut().for_each(|solid| *solid = solid.moved(&beside));
}

/// Half the objects are spread evenly over the range, as along a road, and half crowd near.
fn any_range(nearest: f32, farthest: f32, dice: &mut Dice) -> f32 {
    if dice.chance(0.5) { dice.between(nearest, farthest) } else { dice.scale(nearest, farthest) }
}

/// A robot or tripod, a car's roof, or a pole.
fn any_height(dice: &mut Dice) -> f32 {
    let (low, high) = dice.weighted(&[((0.6, 1.5), 0.15), ((1.5, 2.3), 0.5), ((2.3, 7.0), 0.35)]);
    dice.between(low, high)
}

/// Traffic is more often seen along its road than across it.
fn any_heading(class: &Class, dice: &mut Dice) -> f32 {
    if matches!(class, Class::Car | Class::Cyclist) && dice.chance(0.35) {
        dice.pick(&[0.0, PI]) + dice.sign() * dice.scale(0.01, 0.4)
    } else {
        dice.within(PI)
    }
}

fn any_gait(class: &Class, dice: &mut Dice) -> Gait {
    const POSTURES: [(Posture, f32); 4] = [
        (Posture::Upright, 0.86),
        (Posture::ArmsRaised, 0.06),
        (Posture::Bending, 0.04),
        (Posture::Crouching, 0.04),
    ];
    let posture = dice.weighted(&POSTURES);
    let (slowest, fastest) = match (class, posture) {
        (Class::Cyclist, _) => (0.0, 2.5),
        (_, Posture::Bending | Posture::Crouching) => (0.0, 0.3),
        _ => dice.weighted(&[((0.0, 0.1), 0.25), ((0.6, 1.8), 0.68), ((2.3, 4.0), 0.07)]),
    };
    Gait { travelled: 0.0, speed: dice.between(slowest, fastest), posture }
}
