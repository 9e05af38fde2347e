//! Vehicles that speed up, brake, wait, turn and keep their distance, and the view from one of them.

use std::f64::consts::{FRAC_PI_2, PI};

use perception_core::nalgebra::{Isometry2, Point2, Vector2};

use super::crowd::crowd;
use super::{Path, STEP, Wander, direction};
use crate::dice::Dice;

/// The hardest that a driver corners, in m/s².
const GRIP: f64 = 3.0;
/// The metres, and the seconds besides, that a driver leaves to the vehicle ahead.
const HEADWAY: (f64, f64) = (6.0, 1.2);
/// How far a sensor on a vehicle sees, in metres.
const SIGHT: f64 = 70.0;

struct Vehicle {
    place: Vector2<f64>,
    heading: f64,
    speed: f64,
    acceleration: f64,
    curvature: f64,
    /// The speed on an open road; zero if it is parked.
    cruise: f32,
    wanted_speed: f64,
    wanted_curvature: f64,
    /// Radians until the present bend ends.
    bend_left: f64,
    /// The most acceleration; it brakes half as hard again.
    vigour: f64,
    pedal: Wander,
    steering: Wander,
}

impl Vehicle {
    fn new(place: Vector2<f64>, heading: f64, cruise: f32, dice: &mut Dice) -> Self {
        let wanted_speed = if dice.chance(0.12) { 0.0 } else { cruise.into() };
        Self {
            place,
            heading,
            speed: wanted_speed * f64::from(dice.between(0.7, 1.1)),
            acceleration: 0.0,
            curvature: 0.0,
            cruise,
            wanted_speed,
            wanted_curvature: 0.0,
            bend_left: 0.0,
            vigour: dice.between(0.7, 2.5).into(),
            pedal: Wander::new(dice.scale(0.1, 0.6), 2.0, dice),
            steering: Wander::new(dice.scale(0.003, 0.03), dice.scale(0.5, 3.0), dice),
        }
    }

    /// Drives for a step, `gap` metres behind the next vehicle.
    fn drive(&mut self, gap: f64, dice: &mut Dice) {
        if dice.chance(0.12 * STEP as f32) {
            let share = if dice.chance(0.25) { 0.0 } else { dice.between(0.5, 1.25) };
            self.wanted_speed = (self.cruise * share).into();
        }
        if self.bend_left <= 0.0 && dice.chance(0.09 * STEP as f32) {
            let curvature = f64::from(dice.scale(0.002, 0.15)).min(2.0 * GRIP / self.speed.powi(2));
            self.wanted_curvature = f64::from(dice.sign()) * curvature;
            self.bend_left = (curvature * f64::from(dice.between(10.0, 60.0))).min(FRAC_PI_2);
        }
        if self.bend_left <= 0.0 {
            self.wanted_curvature = 0.0;
        }
        let limit = (GRIP / self.wanted_curvature.abs()).sqrt().min((gap - HEADWAY.0) / HEADWAY.1);
        let shortfall = self.wanted_speed.min(limit.max(0.0)) - self.speed;
        let rolling = (self.speed / 4.0).min(1.0);
        let wanted = (0.6 * shortfall).clamp(-1.5 * self.vigour, self.vigour)
            + rolling * self.pedal.step(dice);
        self.acceleration += STEP / 0.5 * (wanted - self.acceleration);
        self.curvature += STEP / 0.9 * (self.wanted_curvature - self.curvature);
        self.speed = (self.speed + STEP * self.acceleration).max(0.0);
        let turn = STEP * (self.speed * self.curvature + rolling * self.steering.step(dice));
        self.heading += turn;
        self.bend_left -= turn.abs();
        self.place += STEP * self.speed * direction(self.heading);
    }
}

/// Each vehicle's pose at each step.
fn drive(mut vehicles: Vec<Vehicle>, seconds: f64, dice: &mut Dice) -> Vec<Vec<Isometry2<f64>>> {
    let mut routes = vec![Vec::new(); vehicles.len()];
    for _ in 0..=(seconds / STEP).ceil() as usize {
        for (index, route) in routes.iter_mut().enumerate() {
            let pose = Isometry2::new(vehicles[index].place, vehicles[index].heading);
            let gap = (vehicles.iter().filter(|other| other.cruise > 0.0))
                .map(|other| pose.inverse_transform_point(&other.place.into()))
                .filter(|seen| seen.x > 0.1 && seen.y.abs() < 1.5)
                .fold(f64::INFINITY, |gap, seen| gap.min(seen.x));
            vehicles[index].drive(gap, dice);
            route.push(pose);
        }
    }
    routes
}

fn path_of(route: Vec<Isometry2<f64>>) -> Path {
    let timed = route.iter().zip(0..);
    Path {
        samples: timed.map(|(pose, i)| (f64::from(i) * STEP, pose.translation.vector)).collect(),
    }
}

/// `count` vehicles that start within `reach` metres of the origin.
pub(super) fn traffic(count: usize, reach: f32, seconds: f64, dice: &mut Dice) -> Vec<Path> {
    let vehicles = (0..count).map(|_| {
        let place = Vector2::new(dice.within(reach), dice.within(reach)).cast();
        Vehicle::new(place, f64::from(dice.within(1.0)) * PI, dice.scale(3.0, 25.0), dice)
    });
    drive(vehicles.collect(), seconds, dice).into_iter().map(path_of).collect()
}

/// Parked cars, traffic and people along a road, in the axes of a sensor that drives down it.
pub(super) fn drive_by(seconds: f64, dice: &mut Dice) -> Vec<Path> {
    let cruise = dice.scale(3.0, 22.0);
    let carrier = Vehicle::new(Vector2::zeros(), 0.0, cruise, dice);
    let route = drive(vec![carrier], seconds, dice).remove(0);
    let roadside = |across: f32, dice: &mut Dice| {
        let pose = route[dice.count(0, route.len() - 1)];
        let place = pose * Point2::new(dice.between(5.0, 45.0), across).cast();
        (place.coords, pose.rotation.angle())
    };
    let vehicles = (0..dice.count(3, 14)).map(|_| {
        let side = dice.sign();
        // Parked, ahead, oncoming and crossing.
        let (across, turn, share) = dice.weighted(&[
            ((7.0 * side, 0.0, 0.0), 0.5),
            ((0.0, 0.0, 1.0), 0.25),
            ((4.0, PI, 1.0), 0.17),
            ((-25.0, FRAC_PI_2, 0.7), 0.08),
        ]);
        let (place, heading) = roadside(across + dice.within(3.0), dice);
        Vehicle::new(place, heading + turn, cruise * share * dice.between(0.7, 1.3), dice)
    });
    let mut paths: Vec<_> =
        drive(vehicles.collect(), seconds, dice).into_iter().map(path_of).collect();
    let (pavement, _) = roadside(dice.within(8.0), dice);
    for mut path in crowd(dice.count(0, 5), 6.0, seconds, dice) {
        path.samples.iter_mut().for_each(|sample| sample.1 += pavement);
        paths.push(path);
    }
    let sightings = paths.iter().zip(0..).flat_map(|(path, id)| {
        path.samples.iter().zip(&route).filter_map(move |(&(time, place), pose)| {
            let seen = pose.inverse_transform_point(&place.into()).coords;
            (seen.x > seen.y.abs() - 5.0 && seen.norm() < SIGHT).then_some((id, time, seen))
        })
    });
    Path::gather(sightings)
}
