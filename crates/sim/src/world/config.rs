use perception_core::{Box3, SettingError, check_range};
use serde::{Deserialize, Serialize};

use crate::Kind;

/// The farthest from the origin that anything may be placed, in metres.
pub(crate) const EXTENT: f64 = 1000.0;
const MAX_SCRIPTED: usize = 10_000;

/// What is in the world. Its axes: x along the street, y across it, z up from the road.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct WorldConfig {
    /// Whether there are buildings, kerbs, trees and street furniture, or only bare ground.
    pub scenery: bool,
    /// Whether the scenery includes parked cars. They are never part of the truth.
    pub parked_cars: bool,
    /// Whether a side street, with lights of its own and traffic that turns, crosses just beyond the crossing.
    pub junction: bool,
    /// How busy the street is: 0 is empty, 1 an ordinary town street, 5 a jam.
    pub traffic: f64,
    /// The ground's rise for each metre along x and along y.
    pub slope: [f64; 2],
    /// The wind in the trees, in metres a second.
    pub wind: f64,
    /// Actors that follow a script. Their ids are 1, 2, ... in this order; the traffic ignores them.
    pub actors: Vec<Actor>,
    /// Extra boxes, which count as scenery. Heights are above the ground.
    pub obstacles: Vec<Box3>,
}

impl Default for WorldConfig {
    fn default() -> Self {
        Self {
            scenery: true,
            parked_cars: true,
            junction: false,
            traffic: 1.0,
            slope: [0.0; 2],
            wind: 3.0,
            actors: Vec::new(),
            obstacles: Vec::new(),
        }
    }
}

impl WorldConfig {
    /// The street with nobody in it.
    pub fn empty_street() -> Self {
        Self { traffic: 0.0, ..Self::default() }
    }

    /// Bare ground with only these actors on it.
    pub fn open_ground(actors: Vec<Actor>) -> Self {
        Self { scenery: false, actors, ..Self::empty_street() }
    }

    pub(crate) fn check(&self) -> Result<(), SettingError> {
        check_range("world.traffic", self.traffic, 0.0..=5.0)?;
        check_range("world.wind", self.wind, 0.0..=30.0)?;
        self.slope.iter().try_for_each(|&rise| check_range("world.slope", rise, -0.3..=0.3))?;
        check_range("world.actors", self.actors.len(), 0..=MAX_SCRIPTED)?;
        check_range("world.obstacles", self.obstacles.len(), 0..=MAX_SCRIPTED)?;
        for obstacle in &self.obstacles {
            check_range("world.obstacles.yaw", obstacle.yaw, -10.0..=10.0)?;
            for (&center, &size) in obstacle.center.iter().zip(&obstacle.size) {
                check_range("world.obstacles.center", center, -EXTENT..=EXTENT)?;
                check_range("world.obstacles.size", size, 0.001..=EXTENT)?;
            }
        }
        self.actors
            .iter()
            .try_for_each(|actor| check_waypoints("world.actors.waypoints", &actor.waypoints))
    }
}

/// Somebody or something that moves in straight lines between timed waypoints. It appears at the
/// first and vanishes after the last; to make it wait, give the same place twice.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Actor {
    /// What it is. Its build and colours come from the seed.
    pub kind: Kind,
    /// Each is the time in seconds, x and y.
    pub waypoints: Vec<[f64; 3]>,
}

impl Actor {
    /// An actor of `kind` with these waypoints: time, x and y.
    pub fn new(kind: Kind, waypoints: impl Into<Vec<[f64; 3]>>) -> Self {
        Self { kind, waypoints: waypoints.into() }
    }
}

fn check_waypoints(field: &'static str, waypoints: &[[f64; 3]]) -> Result<(), SettingError> {
    if waypoints.len() < 2 {
        return Err(SettingError::new(
            field,
            format!("{waypoints:?}"),
            "at least two of [time, x, y]",
        ));
    }
    let mut previous = -1e9;
    for waypoint @ &[time, x, y] in waypoints {
        if !(time >= previous + 1e-3 && time <= 1e9) {
            let expected =
                "at least a millisecond later than the waypoint before, and within 1e9 s";
            return Err(SettingError::new(field, format!("{waypoint:?}"), expected));
        }
        check_range(field, x, -EXTENT..=EXTENT)?;
        check_range(field, y, -EXTENT..=EXTENT)?;
        previous = time;
    }
    Ok(())
}
