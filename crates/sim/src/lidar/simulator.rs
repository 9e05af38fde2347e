use std::f64::consts::TAU;

use perception_core::nalgebra::UnitQuaternion;
use perception_core::{Frame, PointCloud, Pose, SettingError, Timestamp};

use super::{Beams, LidarConfig, LidarFrame, LidarObject, Mishap, Sensor, echo_strength};
use crate::dice::{Dice, fraction};
use crate::geometry::{Hits, Porosity, Solid, Vec3};
use crate::world::World;

/// The chance that a beam returns from a raindrop, for each millimetre an hour.
const DROPS: f32 = 1e-4;
/// The rain, in millimetres an hour, that halves the sensor's reach.
const HALVING_RAIN: f32 = 50.0;

/// A fixed LiDAR in the world: an endless iterator of frames.
#[derive(Clone, Debug)]
pub struct LidarSim {
    config: LidarConfig,
    world: World,
    dice: Dice,
    sweep: u64,
    beams: Beams,
    solids: Vec<Solid>,
    first: Hits,
    /// What the beams meet that they cannot pass; kept for dual returns only.
    last: Hits,
}

impl LidarSim {
    /// Checks the settings and builds the world, already busy.
    pub fn new(config: LidarConfig) -> Result<Self, SettingError> {
        config.check()?;
        Ok(Self {
            world: World::new(&config.world, config.seed, config.mount.position.into())?,
            dice: Dice::new(config.seed, 4),
            sweep: 0,
            beams: config.sensor.beams(0),
            solids: Vec::new(),
            first: Hits::default(),
            last: Hits::default(),
            config,
        })
    }

    /// The next frame.
    pub fn step(&mut self) -> LidarFrame {
        let time = self.sweep as f64 / self.config.rate;
        let pose = self.pose(time);
        self.world.advance_to(time);
        let present = self.world.seen_from(&pose, &mut self.solids);
        self.cast();
        let Returns { cloud, owners } = self.listen(time);

        let mut objects: Vec<_> = (present.into_iter())
            .map(|actor| LidarObject { track: actor.track, kind: actor.kind, points: 0 })
            .collect();
        owners.iter().flatten().for_each(|&owner| objects[owner as usize].points += 1);
        let frame = Frame {
            name: format!("{:06}", self.sweep),
            time: Timestamp::from_seconds(time),
            cloud,
        };
        self.sweep += 1;
        LidarFrame { frame, owners, objects, pose }
    }

    fn pose(&self, time: f64) -> Pose {
        // A lamp post rings at about 1 Hz, a little differently each way.
        let [roll, tilt] = [1.13, 0.87].map(|hertz| self.config.sway * (TAU * hertz * time).sin());
        let bumps = self.config.mishaps.iter().filter_map(|mishap| match *mishap {
            Mishap::Bump { time: when, turn } if when <= time => Some(turn),
            _ => None,
        });
        let mounted = self.config.mount.pose(&self.world);
        (bumps.chain([[roll, tilt, 0.0]])).fold(mounted, |pose, [roll, tilt, yaw]| {
            pose * UnitQuaternion::from_euler_angles(roll, tilt, yaw)
        })
    }

    fn cast(&mut self) {
        if self.config.sensor == Sensor::Rosette && self.sweep > 0 {
            self.beams = self.config.sensor.beams(self.sweep);
        }
        let porosity = Porosity::Open { flutter: self.world.flutter() };
        let solids = |porous| {
            self.solids
                .iter()
                .enumerate()
                .filter(move |(_, solid)| solid.surface.is_porous() == porous)
        };
        self.first.reset(self.beams.directions.len(), self.config.sensor.max_range());
        self.beams.cast(solids(false), porosity, &mut self.first);
        if self.config.dual_returns {
            self.last.clone_from(&self.first);
        }
        self.beams.cast(solids(true), porosity, &mut self.first);
    }

    /// Turns what the beams met into what the sensor reports.
    fn listen(&mut self, time: f64) -> Returns {
        let Self { config, beams, solids, first, last, .. } = &*self;
        let mut dice = self.dice.clone();
        let reach = config.sensor.max_range() / (1.0 + config.rain / HALVING_RAIN);
        let covered = config.mishaps.iter().fold(0.0, |most, mishap| match *mishap {
            Mishap::Cover { from, until, share } if (from..until).contains(&time) => {
                share.max(most)
            }
            _ => most,
        });
        // The middle of the lost sector, and the cosine of half its width.
        let lost = dice.chance(config.lost_sectors).then(|| {
            let middle = beams.directions.get(dice.count(0, beams.directions.len() - 1));
            (middle.xy().normalize(), dice.between(2.5, 20.0).to_radians().cos())
        });

        let mut returns = Returns::with_capacity(beams.directions.len() + last.solid.len());
        for beam in beams
            .bands()
            .flat_map(|band| band.start + (band.len() as f64 * covered) as usize..band.end)
        {
            let direction = beams.directions.get(beam);
            if lost.is_some_and(|(middle, cos)| direction.xy().normalize().dot(&middle) > cos) {
                continue;
            }
            let luck = dice.seed();
            let (weather, fade, shine) =
                ((luck >> 40) as f32 / 16_777_216.0, luck as u32, (luck >> 16) as u32);
            let mut echo = |hits: &Hits| {
                let (solid, distance) =
                    (solids.get(hits.solid[beam] as usize)?, hits.distance[beam]);
                let chance =
                    echo_strength(solid, direction, distance, reach).min(1.0 - config.dropout);
                (fraction(fade) < chance).then(|| Echo {
                    distance: distance + dice.normal(config.range_noise),
                    intensity: solid.surface.reflectivity * (0.8 + 0.2 * fraction(shine)),
                    owner: solid.owner,
                })
            };
            let drop = (weather < DROPS * config.rain)
                .then(|| Echo {
                    distance: 0.8 + 14.0 * fraction(shine).powi(2),
                    intensity: 0.01,
                    owner: None,
                })
                .filter(|drop| drop.distance < first.distance[beam]);
            let nearest = drop.or_else(|| echo(first));
            returns.add(direction, nearest);
            if config.dual_returns {
                let behind = drop.is_some() || last.solid[beam] != first.solid[beam];
                returns.add(direction, if behind { echo(last).or(nearest) } else { nearest });
            }
        }
        self.dice = dice;
        returns
    }
}

impl Iterator for LidarSim {
    type Item = LidarFrame;

    fn next(&mut self) -> Option<LidarFrame> {
        Some(self.step())
    }
}

#[derive(Clone, Copy)]
struct Echo {
    distance: f32,
    intensity: f32,
    owner: Option<u32>,
}

struct Returns {
    cloud: PointCloud,
    owners: Vec<Option<u32>>,
}

impl Returns {
    fn with_capacity(points: usize) -> Self {
        let intensity = Some(Vec::with_capacity(points));
        let cloud = PointCloud { intensity, ..PointCloud::new(Vec::with_capacity(points)) };
        Self { cloud, owners: Vec::with_capacity(points) }
    }

    #[inline(always)]
    fn add(&mut self, direction: Vec3, echo: Option<Echo>) {
        if let Some(echo) = echo {
            self.cloud.points.push((direction * echo.distance).into());
            self.cloud.intensity.get_or_insert_default().push(echo.intensity);
            self.owners.push(echo.owner);
        }
    }
}
