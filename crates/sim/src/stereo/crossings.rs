//! A scenario for pedestrian tracking.

use perception_core::Box3;

use super::StereoConfig;
use crate::dice::Dice;
use crate::world::layout::Vec2;
use crate::{Actor, Kind, Mount, WorldConfig};

/// Where on the street's centre line the camera starts.
const START: f64 = -20.0;
/// Seconds for which people walk.
const DURATION: f64 = 60.0;
/// Metres between the strips of street that each have their own walkers, so that none collide.
const STRIP: f64 = 2.4;
const STRIPS: u8 = 12;
/// The strips that hold a billboard instead.
const BILLBOARDS: [(u8, f64); 2] = [(2, 3.0), (7, -3.0)];

impl StereoConfig {
    /// A minute in a street closed to traffic. Alone and in pairs, people walk back and forth
    /// across it from 6 to 33 m ahead, pause, hide each other and pass behind two billboards.
    /// The camera looks down the middle from KITTI's height.
    pub fn crossings(seed: u64) -> Self {
        Self::crossings_at(seed, 0.0)
    }

    /// [`crossings`](Self::crossings) with the camera moving at `speed`. People wait at the side
    /// as it passes.
    pub fn crossings_at(seed: u64, speed: f64) -> Self {
        let dice = &mut Dice::new(seed, 6);
        let middle = |strip: u8| START + 6.5 + STRIP * f64::from(strip);
        let billboard = |(strip, y)| Box3::new([middle(strip), y, 1.2], [0.2, 1.6, 2.4], 0.0);
        let free = (0..STRIPS).filter(|strip| BILLBOARDS.iter().all(|(taken, _)| taken != strip));
        let actors = free.flat_map(|strip| party(middle(strip), speed, dice)).collect();
        Self {
            seed,
            speed,
            mount: Mount { position: [START, 0.0], ..Mount::at_height(1.65) },
            world: WorldConfig {
                actors,
                obstacles: BILLBOARDS.map(billboard).into(),
                ..WorldConfig::empty_street()
            },
            ..Self::default()
        }
    }
}

/// One or two people who cross and recross the road near `x`.
fn party(x: f64, camera_speed: f64, dice: &mut Dice) -> Vec<Actor> {
    let is_pair = dice.chance(0.25);
    let (pace, mut side) = (f64::from(dice.between(0.9, 1.6)), f64::from(dice.sign()));
    let drift = if is_pair { 0.3 } else { 0.7 };
    let mut at = Vec2::new(x, dice.within(4.0).into());
    let (mut time, mut waypoints) = (0.0, vec![[0.0, at.x, at.y]]);
    // While the camera is within 4 m of this strip, its walkers wait at the side.
    let passing = [-4.0, 2.0].map(|margin| (x - START + margin) / camera_speed);
    while time < DURATION {
        side = -side;
        let next =
            Vec2::new(x + f64::from(dice.within(drift)), side * f64::from(dice.between(2.5, 4.5)));
        let walk = (next - at).norm() / pace + 0.01;
        if time > 0.0 && time < passing[1] && time + walk > passing[0] {
            time = passing[1] + 0.01;
            waypoints.push([time, at.x, at.y]);
        }
        (time, at) = (time + walk, next);
        waypoints.push([time, at.x, at.y]);
        if dice.chance(0.4) {
            time += f64::from(dice.between(0.5, 3.0));
            waypoints.push([time, at.x, at.y]);
        }
    }
    let shifted =
        |by: f64| waypoints.iter().map(|&[time, x, y]| [time, x + by, y + by]).collect::<Vec<_>>();
    if !is_pair {
        return vec![Actor::new(Kind::Adult, shifted(0.0))];
    }
    let companion = dice.weighted(&[(Kind::Adult, 0.7), (Kind::Child, 0.3)]);
    vec![Actor::new(Kind::Adult, shifted(-0.4)), Actor::new(companion, shifted(0.4))]
}
