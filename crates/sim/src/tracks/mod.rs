//! Scenes of moving points and their detections, for training and scoring trackers.
//!
//! ```
//! use perception_sim::tracks::{Observer, Scenery};
//!
//! let paths = Scenery::Crowd.paths(20.0, 1);
//! let frames = Observer { rate: 5.0, ..Observer::default() }.watch(&paths, 1)?;
//! assert_eq!(frames[0].objects.len(), paths.len());
//! # Ok::<(), perception_core::SettingError>(())
//! ```

mod crowd;
mod driving;
mod observer;
mod path;
mod thesis;

use perception_core::nalgebra::Vector2;

pub use self::observer::{Observer, TrackFrame};
pub use self::path::Path;
pub use self::thesis::ThesisSim;
use crate::dice::Dice;

/// Seconds between the samples of a simulated path.
const STEP: f64 = 0.05;
/// The most seconds that are simulated: a day.
const LONGEST: f64 = 86_400.0;

/// What moves in a scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scenery {
    /// People who turn, stop, start, avoid each other and walk in groups.
    Crowd,
    /// A small patch of such a crowd, into which people come and out of which they go.
    Patch,
    /// Vehicles and a few people, around a sensor that stands still.
    Street,
    /// The same and parked cars, from a sensor on a vehicle whose poses are not known.
    DriveBy,
}

impl Scenery {
    /// People, streets and drives, in equal shares as `seed` counts up.
    pub fn in_turn(seed: u64) -> Self {
        let people = if seed.is_multiple_of(2) { Self::Crowd } else { Self::Patch };
        [people, Self::Street, Self::DriveBy][(seed % 3) as usize]
    }

    /// The paths of up to twenty objects over `seconds`, at most a day.
    pub fn paths(self, seconds: f64, seed: u64) -> Vec<Path> {
        let (dice, seconds) = (&mut Dice::new(seed, 0), seconds.clamp(0.0, LONGEST));
        match self {
            Self::Crowd => crowd::crowd(dice.count(2, 18), dice.between(4.0, 12.0), seconds, dice),
            Self::Patch => {
                let half = dice.between(3.0, 7.0);
                let paths = crowd::crowd(dice.count(6, 20), 1.5 * half, seconds, dice);
                let sightings = (0..).zip(&paths).flat_map(|(id, path)| {
                    path.samples.iter().map(move |&(time, place)| (id, time, place))
                });
                Path::gather(sightings.filter(|(.., place)| place.amax() <= half.into()))
            }
            Self::Street => {
                let mut paths = driving::traffic(dice.count(1, 7), 40.0, seconds, dice);
                paths.extend(crowd::crowd(dice.count(0, 5), 10.0, seconds, dice));
                paths
            }
            Self::DriveBy => driving::drive_by(seconds, dice),
        }
    }
}

fn direction(heading: f64) -> Vector2<f64> {
    let (sin, cos) = heading.sin_cos();
    Vector2::new(cos, sin)
}

/// A value that strays at random and is drawn back to zero: an Ornstein-Uhlenbeck process.
struct Wander {
    value: f32,
    kept: f32,
    kick: f32,
}

impl Wander {
    /// With this standard deviation, and a memory of `seconds`.
    fn new(deviation: f32, seconds: f32, dice: &mut Dice) -> Self {
        let kept = (-STEP as f32 / seconds).exp();
        Self { value: dice.normal(deviation), kept, kick: deviation * (1.0 - kept * kept).sqrt() }
    }

    fn step(&mut self, dice: &mut Dice) -> f64 {
        self.value = self.kept * self.value + dice.normal(self.kick);
        self.value.into()
    }
}
