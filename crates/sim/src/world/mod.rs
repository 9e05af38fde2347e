//! The world that every sensor looks at.

mod agent;
mod config;
mod lane;
pub(crate) mod layout;
mod scenery;
mod script;
mod traffic;
mod walkers;

use std::f64::consts::TAU;
use std::ops::Range;

pub(crate) use config::EXTENT;
pub use config::{Actor, WorldConfig};
use perception_core::nalgebra::{Matrix3, Vector3};
use perception_core::{Box3, Pose, SettingError, Track, TrackId};

use self::agent::Agent;
use self::layout::Vec2;
use self::script::Scripted;
use self::traffic::Traffic;
use crate::Kind;
use crate::bodies::{Body, Sketch};
use crate::dice::{Dice, fraction};
use crate::geometry::{Affine, Finish, Solid, Surface, Vec3, xyz};

/// Metres that a clump of leaves swings for each metre a second of wind.
const LEAF_SWING: f64 = 0.02;

/// An actor as it really is.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Present {
    pub kind: Kind,
    /// In the sensor's axes; the velocity is that over the ground.
    pub track: Track,
}

#[derive(Clone, Debug)]
pub(crate) struct World {
    scenery: Vec<Solid>,
    /// The stretches with a raised pavement.
    blocks: &'static [Range<f64>],
    scripted: Vec<Scripted>,
    traffic: Traffic,
    slope: Vec2,
    wind: f64,
    time: f64,
}

impl World {
    /// `sensor` is where the verge is left bare.
    pub fn new(config: &WorldConfig, seed: u64, sensor: Vec2) -> Result<Self, SettingError> {
        config.check()?;
        let mut solids = Vec::new();
        scenery::ground(&mut solids);
        if config.scenery {
            scenery::street(config, sensor, &mut Dice::new(seed, 1), &mut solids);
        }
        let mut sketch = Sketch::new(&mut solids, seed);
        for obstacle in &config.obstacles {
            let solid = sketch.block(Vec3::zeros(), obstacle.size.cast(), Surface::CONCRETE);
            *solid = solid.moved(&Affine::at(obstacle.center.cast(), obstacle.yaw as f32));
        }
        let mut dice = Dice::new(seed, 2);
        let scripted = (1..).zip(&config.actors).map(|(id, actor)| {
            Scripted::new(
                Agent::new(id, Body { kind: actor.kind, seed: dice.seed() }),
                actor.clone(),
            )
        });
        Ok(Self {
            scenery: solids,
            blocks: if config.scenery { layout::blocks(config.junction) } else { &[] },
            scripted: scripted.collect(),
            traffic: Traffic::new(config, config.actors.len() as u64 + 1, Dice::new(seed, 3)),
            slope: config.slope.into(),
            wind: config.wind,
            time: 0.0,
        })
    }

    /// The point `height` above the road's level at `position`.
    pub fn above(&self, position: Vec2, height: f64) -> Vector3<f64> {
        position.push(height + self.slope.dot(&position))
    }

    /// Grows by one each time that the wind has rearranged every leaf.
    pub fn flutter(&self) -> f32 {
        (self.time * self.wind / 2.0 % 4096.0) as f32
    }

    pub fn advance_to(&mut self, time: f64) {
        self.traffic.advance(time - self.time);
        self.time = time;
    }

    /// Fills `solids` with everything there is, in the axes of a sensor at `pose`, and returns the
    /// actors, which the solids' owners index.
    pub fn seen_from(&self, pose: &Pose, solids: &mut Vec<Solid>) -> Vec<Present> {
        let inverse = pose.inverse();
        // A slope is a shear, which leaves walls and people upright.
        let mut shear = Matrix3::identity();
        (shear.m31, shear.m32) = (self.slope.x, self.slope.y);
        let linear = (inverse.rotation.to_rotation_matrix() * shear).cast();
        let view = Affine { linear, shift: inverse.translation.vector.cast() };

        solids.clear();
        solids.extend(self.scenery.iter().map(|solid| self.blown(*solid).moved(&view)));
        let scripted = self.scripted.iter().filter_map(|actor| actor.at(self.time));
        let agents = scripted.chain(self.traffic.agents().cloned());
        (0..)
            .zip(agents)
            .map(|(index, agent)| {
                let footing = layout::footing(agent.position, self.blocks);
                let place = Affine::at(agent.position.push(footing).cast(), agent.yaw as f32);
                let place =
                    view.after(&place).after(&Affine::at(-agent.middle.xy().push(0.0), 0.0));
                let first = solids.len();
                agent.body.draw(agent.gait(), solids);
                for solid in &mut solids[first..] {
                    *solid = Solid { owner: Some(index), ..solid.moved(&place) };
                }
                let center = self.above(agent.position, footing + f64::from(agent.middle.z));
                let shape = Box3::new(center, agent.size.cast(), agent.yaw).transformed(&inverse);
                let velocity = inverse.rotation * self.above(agent.velocity, 0.0);
                let (kind, id) = (agent.body.kind, TrackId(agent.id));
                Present {
                    kind,
                    track: Track { velocity, class: kind.class(), ..Track::new(id, shape) },
                }
            })
            .collect()
    }

    /// `solid`, moved by the wind if it is the leaves of a tree.
    fn blown(&self, mut solid: Solid) -> Solid {
        if matches!(solid.surface.finish, Finish::Foliage(_)) {
            let own = f64::from(fraction(solid.grain));
            let gust = 0.7 + 0.3 * (0.37 * self.time).sin();
            let (sin, cos) = (TAU * (own + (0.3 + 0.4 * own) * self.time)).sin_cos();
            let give =
                (solid.place.shift.z / 5.0).min(1.0) * (LEAF_SWING * self.wind * gust) as f32;
            solid.place.shift += xyz(sin as f32, 0.6 * cos as f32, 0.2 * sin as f32) * give;
        }
        solid
    }
}
