//! A random sensor in a random place, looking at one body.

use perception_core::nalgebra::Rotation3;

use crate::Sensor;
use crate::dice::Dice;
use crate::geometry::{Affine, Hits, NOTHING, Porosity, Solid, Vec3, xyz};
use crate::lidar::{Beams, Window, echo_strength};

/// Views that need more beams than this are passed over: they are slow, and thinned afterwards anyway.
const MAX_BEAMS: f32 = 12_000.0;

const SENSORS: [(Sensor, f32); 6] = [
    (Sensor::Hydra, 0.14),
    (Sensor::Spinning16, 0.1),
    (Sensor::Spinning32, 0.22),
    (Sensor::Spinning64, 0.32),
    (Sensor::Spinning128, 0.14),
    (Sensor::Rosette, 0.08),
];

/// A sensor that stands `height` above the ground and `range` along -x from the body.
pub(super) struct View {
    pub range: f32,
    pub height: f32,
    sensor: Sensor,
    /// From the sensor's axes to level ones.
    attitude: Rotation3<f32>,
}

impl View {
    pub fn new(range: f32, height: f32, dice: &mut Dice) -> Self {
        let sensor = dice.weighted(&SENSORS);
        // Low sensors are level. Those on poles are tilted, roughly at what they watch.
        let (roll, pitch) = if height < 2.5 {
            (dice.normal(0.015), dice.normal(0.015))
        } else {
            let aim = (height - 1.0).atan2(range);
            let upward = if sensor == Sensor::Spinning64 { 0.2 } else { 0.0 };
            (dice.normal(0.1), aim - upward + dice.within(0.15))
        };
        Self { range, height, sensor, attitude: Rotation3::from_euler_angles(roll, pitch, 0.0) }
    }

    /// The returns from `body` in level axes around the sensor; none if fewer than `least` beams
    /// could meet it. `flawed` adds what real sensors get wrong beyond plain range noise.
    pub fn scan(&self, body: &[Solid], least: usize, flawed: bool, dice: &mut Dice) -> Vec<Vec3> {
        let linear = self.attitude.inverse().into_inner();
        let to_sensor = Affine { linear, shift: linear * xyz(self.range, 0.0, -self.height) };
        // A beam has a width, so thin things return more points than their size would say.
        let footprint = self.range * dice.between(0.0, 0.0012);
        let mut solids: Vec<_> = body.iter().map(|solid| solid.moved(&to_sensor)).collect();
        solids.iter_mut().for_each(|solid| solid.swell(footprint.min(0.04)));
        let window = solids.iter().map(Window::around).reduce(Window::union);
        let Some(beams) = window.and_then(|window| self.beams(window, least, dice)) else {
            return Vec::new();
        };
        let mut hits = Hits::default();
        hits.reset(beams.directions.len(), f32::INFINITY);
        beams.cast(solids.iter().enumerate(), Porosity::Open { flutter: 0.0 }, &mut hits);

        let max_range = self.sensor.max_range() * dice.scale(0.6, 1.5);
        let noise = dice.scale(0.005, 0.03);
        let mut flaw = |most| if flawed { most * dice.between(0.0, 1.0).powi(2) } else { 0.0 };
        let (line_bias, dropout, stray) = (flaw(0.03), flaw(0.25), flaw(0.25));
        let mut points = Vec::new();
        for band in beams.bands() {
            let bias = dice.normal(line_bias);
            for beam in band {
                let Some(solid) = solids.get(hits.solid[beam] as usize) else { continue };
                let (direction, mut distance) = (beams.directions.get(beam), hits.distance[beam]);
                let strength = echo_strength(solid, direction, distance, max_range);
                if !dice.chance(strength.min(1.0 - dropout)) {
                    continue;
                }
                // A beam that grazes an edge mixes it with what lies behind.
                let grazes = [beam.saturating_sub(1), beam + 1]
                    .iter()
                    .any(|&neighbour| hits.solid.get(neighbour) == Some(&NOTHING));
                if grazes && dice.chance(stray) {
                    distance += dice.scale(0.03, 0.4);
                }
                points.push(self.attitude * direction * (distance + bias + dice.normal(noise)));
            }
        }
        points
    }

    /// The beams inside `window`, unless there are fewer than `least` or too many. The model's
    /// resolution is varied, so that the models between and beyond the presets are covered too.
    fn beams(&self, window: Window, least: usize, dice: &mut Dice) -> Option<Beams> {
        let ((left, right), low, high) =
            (window.azimuth, window.slope.0.atan(), window.slope.1.atan());
        let usable = least as f32..MAX_BEAMS.max(8.0 * least as f32);
        let Some(mut raster) = self.sensor.raster() else {
            let count = (right - left) * (high - low) * dice.scale(1e4, 1e5);
            return usable.contains(&count).then(|| {
                let shot = |_| (dice.between(left, right), dice.between(low, high));
                Beams::scattered(&(0..count as usize).map(shot).collect::<Vec<_>>())
            });
        };
        let stretch = dice.scale(0.72, 1.25);
        let wobble =
            (raster.elevations[1] - raster.elevations[0]) * stretch * dice.between(0.0, 0.3);
        raster.elevations.retain_mut(|elevation| {
            *elevation = *elevation * stretch + dice.within(wobble);
            (low..high).contains(elevation)
        });
        let step = raster.step * dice.scale(0.7, 1.7);
        let columns = ((right - left) / step).ceil();
        let first = left + dice.between(0.0, step);
        usable.contains(&(columns * raster.elevations.len() as f32)).then(|| {
            Beams::lines(&raster.elevations, first, step, columns as usize, || dice.within(0.5))
        })
    }
}
