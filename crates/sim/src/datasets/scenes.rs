use std::f32::consts::PI;

use perception_core::{Class, Point, SettingError, check_range};
use serde::{Deserialize, Serialize};

use crate::dice::Dice;
use crate::geometry::xyz;
use crate::world::layout::{CAR_LANE, CYCLE_LANE, PAVEMENT, STRAIGHT, VERGE, Vec2};
use crate::{Actor, Kind, LidarConfig, LidarSim, Mount, Sensor, WorldConfig};

/// The points that an object needs to count towards `min_objects`.
const COUNTING_POINTS: usize = 10;
/// Actors stand no nearer to the sensor than this, so that one car is not the whole scene.
const NEAREST: f64 = 7.0;

/// Settings of a [`SceneGenerator`]. The defaults are those of the LiDAR thesis, 4.2.2.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SceneConfig {
    /// The models of sensor, one of which is picked for each scene.
    pub sensors: Vec<Sensor>,
    /// The share of the background's points that is kept.
    pub background_share: f32,
    /// The fewest objects in view, at most 6.
    pub min_objects: usize,
}

impl Default for SceneConfig {
    fn default() -> Self {
        Self { sensors: vec![Sensor::Hydra], background_share: 0.01, min_objects: 3 }
    }
}

/// One sweep with a class for each point, in level axes around the sensor.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LabelledScene {
    /// The returns.
    pub points: Vec<Point>,
    /// The class of each point; the background is `Other`.
    pub classes: Vec<Class>,
    /// The id of the object that each point lies on.
    pub objects: Vec<Option<u64>>,
}

/// Makes scenes to segment, each in another street and seen from another place.
#[derive(Clone, Debug, Default)]
pub struct SceneGenerator {
    config: SceneConfig,
}

impl SceneGenerator {
    /// Checks the settings.
    pub fn new(config: SceneConfig) -> Result<Self, SettingError> {
        if config.sensors.is_empty() {
            return Err(SettingError::new("sensors", "empty", "a list of at least one sensor"));
        }
        check_range("background_share", config.background_share, 0.0..=1.0)?;
        check_range("min_objects", config.min_objects, 0..=6)?;
        Ok(Self { config })
    }

    /// The scene that `seed` stands for.
    pub fn generate(&self, seed: u64) -> LabelledScene {
        let dice = &mut Dice::new(seed, 5);
        let frame = loop {
            let frame = LidarSim::new(self.stage(dice)).expect("drawn within the limits").step();
            let seen = frame.objects.iter().filter(|object| object.points >= COUNTING_POINTS);
            if seen.count() >= self.config.min_objects {
                break frame;
            }
        };
        let (roll, tilt, _) = frame.pose.rotation.euler_angles();
        let level =
            perception_core::nalgebra::Rotation3::from_euler_angles(roll as f32, tilt as f32, 0.0);
        let mut scene = LabelledScene::default();
        for (&[x, y, z], object) in frame.frame.cloud.points.iter().zip(frame.point_objects()) {
            if object.is_some() || dice.chance(self.config.background_share) {
                scene.points.push((level * xyz(x, y, z)).into());
                scene
                    .classes
                    .push(object.map_or(Class::Other, |object| object.track.class.clone()));
                scene.objects.push(object.map(|object| object.track.id.0));
            }
        }
        scene
    }

    fn stage(&self, dice: &mut Dice) -> LidarConfig {
        let (side, height) = (dice.sign(), dice.between(1.6, 5.0));
        let mount = Mount {
            position: [dice.between(-20.0, 40.0).into(), f64::from(side) * VERGE],
            height: height.into(),
            yaw: (-side * dice.between(0.0, PI)).into(),
            tilt: (dice.between(0.0, 0.04) * height).into(),
            roll: 0.0,
        };
        let actors = crowd(mount.position.into(), dice);
        LidarConfig {
            seed: dice.seed(),
            sensor: dice.pick(&self.config.sensors),
            mount,
            world: WorldConfig { parked_cars: false, actors, ..WorldConfig::empty_street() },
            ..LidarConfig::default()
        }
    }
}

/// Actors caught in mid-stride where their kind belongs, none touching another.
fn crowd(sensor: Vec2, dice: &mut Dice) -> Vec<Actor> {
    let (mut actors, mut taken) = (Vec::new(), vec![(sensor, Vec2::repeat(NEAREST))]);
    for _ in 0..dice.count(12, 36) {
        let class = match dice.weighted(&[(0, 0.45), (1, 0.25), (2, 0.18), (3, 0.12)]) {
            0 => Class::Pedestrian,
            1 => Class::Cyclist,
            2 => Class::Car,
            _ => Class::Animal,
        };
        let (kind, side) = (Kind::of(&class, dice), dice.sign());
        let along_road = if side > 0.0 { PI } else { 0.0 } + dice.normal(0.04);
        let pavement = f64::from(dice.between(0.5, 3.5)) + PAVEMENT.start;
        let anywhere = if dice.chance(0.75) { pavement } else { dice.between(0.0, 4.0).into() };
        let (across, heading, half_size, speed) = match (&class, kind) {
            (_, Kind::Truck | Kind::Bus) => (CAR_LANE, along_road, [6.5, 1.5], 8.0),
            (Class::Car, _) => (CAR_LANE, along_road, [3.3, 1.2], 8.0),
            (Class::Cyclist, _) => (CYCLE_LANE, along_road + dice.normal(0.15), [1.2, 0.6], 4.0),
            (Class::Animal, _) => (anywhere, dice.within(PI), [1.1, 1.1], 1.8),
            _ => (anywhere, dice.within(PI), [0.45, 0.45], 1.8),
        };
        let at = Vec2::new(sensor.x + f64::from(dice.within(45.0)), f64::from(side) * across);
        let half_size = Vec2::from(half_size);
        let is_free =
            taken.iter().all(|(other, size)| ((at - other).abs() - size - half_size).max() > 0.0);
        if is_free && STRAIGHT.contains(&at.x) {
            let step = xyz(heading.cos(), heading.sin(), 0.0).cast::<f64>()
                * f64::from(dice.between(0.01, speed));
            actors.push(Actor::new(kind, [[0.0, at.x, at.y], [1.0, at.x + step.x, at.y + step.y]]));
            taken.push((at, half_size));
        }
    }
    actors
}
