//! People who wander, turn, stop, start, keep together in groups and steer clear of each other.

use std::f32::consts::PI;

use perception_core::nalgebra::Vector2;

use super::{Path, STEP, Wander, direction};
use crate::dice::Dice;

/// How hard in m/s² two people on one spot push each other apart, and the metres over which that fades.
const REPULSION: (f64, f64) = (3.0, 0.35);
/// Seconds ahead that people look for a collision.
const FORESIGHT: f64 = 1.5;
/// Seconds in which a straggler means to regain their place in the group.
const REGROUPING: f64 = 3.0;

/// What the members of a group agree on.
struct Group {
    heading: f64,
    pace: f64,
    is_stopped: bool,
    turn_rate: f64,
    turn_left: f64,
    veer: Wander,
    haste: Wander,
    leader: usize,
}

struct Person {
    group: usize,
    place: Vector2<f64>,
    velocity: Vector2<f64>,
    /// Where they belong, from the leader.
    offset: Vector2<f64>,
    /// Seconds that they take to reach the velocity that they want.
    inertia: f64,
    sway: [Wander; 2],
}

/// `people` paths of `seconds` each, that start within `reach` metres of the origin.
pub(super) fn crowd(people: usize, reach: f32, seconds: f64, dice: &mut Dice) -> Vec<Path> {
    let restlessness = dice.scale(0.3, 2.0);
    let (mut groups, mut crowd) = (Vec::new(), Vec::new());
    while crowd.len() < people {
        let place = Vector2::new(dice.within(reach), dice.within(reach)).cast::<f64>();
        let heading = (-place.y).atan2(-place.x) + f64::from(dice.normal(0.8));
        let pace = if dice.chance(0.12) { dice.between(1.8, 4.5) } else { dice.between(0.5, 1.7) };
        let group = Group {
            heading,
            pace: pace.into(),
            is_stopped: dice.chance(0.2),
            turn_rate: 0.0,
            turn_left: 0.0,
            veer: Wander::new(0.12 * restlessness, dice.scale(0.7, 4.0), dice),
            haste: Wander::new(0.1 * restlessness, dice.scale(0.7, 4.0), dice),
            leader: crowd.len(),
        };
        let size = dice.weighted(&[(1, 0.6), (2, 0.28), (3, 0.12)]).min(people - crowd.len());
        let spacing = f64::from(dice.between(0.45, 0.9));
        for member in 0..size {
            let offset = direction(heading + 1.5) * spacing * member as f64;
            let sway = dice.scale(0.004, 0.035);
            crowd.push(Person {
                group: groups.len(),
                place: place + offset,
                velocity: direction(heading) * if group.is_stopped { 0.0 } else { group.pace },
                offset,
                inertia: dice.between(0.35, 0.9).into(),
                sway: [(); 2].map(|()| Wander::new(sway, 0.4, dice)),
            });
        }
        groups.push(group);
    }

    let mut paths = vec![Path::default(); people];
    for step in 0..=(seconds / STEP).ceil() as usize {
        let wishes: Vec<_> =
            groups.iter_mut().map(|group| group.wish(restlessness, dice)).collect();
        for index in 0..people {
            let (person, group) = (&crowd[index], &groups[crowd[index].group]);
            let lag = crowd[group.leader].place + person.offset - person.place;
            let wish = wishes[person.group] + lag.cap_magnitude(1.5) / REGROUPING;
            let others = crowd.iter().filter(|other| other.group != person.group);
            let push: Vector2<f64> = others.map(|other| person.shying_from(other)).sum();
            let heed = if group.is_stopped { 0.15 } else { 1.0 };

            let person = &mut crowd[index];
            person.velocity += STEP * ((wish - person.velocity) / person.inertia + heed * push);
            person.place += STEP * person.velocity;
            let sway = Vector2::from(person.sway.each_mut().map(|sway| sway.step(dice)));
            paths[index].samples.push((step as f64 * STEP, person.place + sway));
        }
    }
    paths
}

impl Group {
    /// Lets a step pass, and gives the velocity that the group wants.
    fn wish(&mut self, restlessness: f32, dice: &mut Dice) -> Vector2<f64> {
        let changes_per_second = if self.is_stopped { 0.08 } else { 0.025 * restlessness };
        self.is_stopped ^= dice.chance(changes_per_second * STEP as f32);
        if dice.chance(0.07 * restlessness * STEP as f32) {
            self.turn_left = dice.between(0.6, 3.0).into();
            self.turn_rate = f64::from(dice.sign() * dice.scale(0.15, PI * 0.7)) / self.turn_left;
        }
        self.heading += self.turn_rate * self.turn_left.clamp(0.0, STEP);
        self.turn_left -= STEP;
        let speed = if self.is_stopped { 0.0 } else { self.pace + self.haste.step(dice) };
        direction(self.heading + self.veer.step(dice)) * speed
    }
}

impl Person {
    /// The acceleration away from where the two would come closest.
    fn shying_from(&self, other: &Self) -> Vector2<f64> {
        let (apart, parting) = (self.place - other.place, self.velocity - other.velocity);
        let soon = (-apart.dot(&parting) / (parting.norm_squared() + 1e-3)).clamp(0.0, FORESIGHT);
        let closest = apart + soon * parting;
        if closest.norm_squared() > 4.0 {
            return Vector2::zeros();
        }
        let distance = closest.norm() + 1e-3;
        closest / distance * REPULSION.0 * (-distance / REPULSION.1 - soon).exp()
    }
}
