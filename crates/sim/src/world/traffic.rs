//! Who comes along the street, and the lights at its crossing.

use perception_core::Class;

use super::agent::Agent;
use super::lane::Lane;
use super::layout::{CAR_LANE, CYCLE_LANE};
use super::walkers::Walkers;
use crate::Kind;
use crate::bodies::Body;
use crate::dice::Dice;

// Arrivals a second at a density of 1: in each car lane, in each cycle lane, and parties on foot.
const VEHICLES: f64 = 0.09;
const BICYCLES: f64 = 0.03;
const PARTIES: f64 = 0.14;
/// The longest step of the traffic's motion, in seconds.
const TICK: f64 = 0.1;
/// Seconds run before the first frame: enough for a walker to pass right through.
const WARM_UP: f64 = 200.0;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Light {
    Drive,
    Amber,
    Walk,
    Hurry,
}

#[derive(Clone, Debug)]
pub(super) struct Traffic {
    density: f64,
    dice: Dice,
    next_id: u64,
    /// Two for vehicles, then two for bicycles.
    lanes: [Lane; 4],
    walkers: Walkers,
    light: Light,
    /// Seconds since the light changed.
    light_age: f64,
}

impl Traffic {
    pub fn new(density: f64, first_id: u64, mut dice: Dice) -> Self {
        // The extra time starts each seed at another moment of the lights' cycle.
        let warm_up = WARM_UP + f64::from(dice.between(0.0, 50.0));
        let mut traffic = Self {
            density,
            dice,
            next_id: first_id,
            lanes: [CAR_LANE, -CAR_LANE, CYCLE_LANE, -CYCLE_LANE].map(Lane::new),
            walkers: Walkers::default(),
            light: Light::Drive,
            light_age: 0.0,
        };
        traffic.advance(warm_up);
        traffic
    }

    pub fn agents(&self) -> impl Iterator<Item = &Agent> {
        self.lanes.iter().flat_map(Lane::agents).chain(self.walkers.agents())
    }

    pub fn advance(&mut self, seconds: f64) {
        let steps = if self.density > 0.0 { (seconds / TICK - 1e-6).ceil() } else { 0.0 };
        for _ in 0..steps as u64 {
            let seconds = seconds / steps;
            self.switch_light(seconds);
            self.admit(seconds);
            self.lanes.iter_mut().for_each(|lane| lane.step(seconds, self.light == Light::Drive));
            self.walkers.step(seconds, self.light == Light::Walk);
        }
    }

    fn switch_light(&mut self, seconds: f64) {
        self.light_age += seconds;
        let (least, ready, next) = match self.light {
            Light::Drive => (28.0, true, Light::Amber),
            Light::Amber => (3.0, self.lanes.iter().all(Lane::has_cleared_crossing), Light::Walk),
            Light::Walk => (6.0, true, Light::Hurry),
            Light::Hurry => (2.0, !self.walkers.are_crossing(), Light::Drive),
        };
        if ready && self.light_age >= least {
            (self.light, self.light_age) = (next, 0.0);
        }
    }

    fn admit(&mut self, seconds: f64) {
        for (lane, rate) in [VEHICLES, VEHICLES, BICYCLES, BICYCLES].into_iter().enumerate() {
            if self.dice.chance((rate * self.density * seconds) as f32) {
                let (kind, slowest, fastest) = match lane {
                    2.. => (Kind::Bicycle, 3.5, 7.0),
                    _ if self.dice.chance(0.06) => (Kind::Motorcycle, 9.0, 13.5),
                    _ => (Kind::of(&Class::Car, &mut self.dice), 8.0, 13.5),
                };
                let (agent, cruise) = (self.newcomer(kind), self.dice.between(slowest, fastest));
                self.lanes[lane].admit(agent, cruise.into());
            }
        }
        if self.dice.chance((PARTIES * self.density * seconds) as f32) {
            const COMPANY: [(Kind, f32); 3] =
                [(Kind::Adult, 0.55), (Kind::Child, 0.2), (Kind::Dog, 0.25)];
            let mut party = vec![self.newcomer(Kind::Adult)];
            for _ in 0..self.dice.weighted(&[(0, 0.58), (1, 0.3), (2, 0.08), (3, 0.04)]) {
                let kind = self.dice.weighted(&COMPANY);
                party.push(self.newcomer(kind));
            }
            self.walkers.admit(party, &mut self.dice);
        }
    }

    fn newcomer(&mut self, kind: Kind) -> Agent {
        self.next_id += 1;
        Agent::new(self.next_id - 1, Body { kind, seed: self.dice.seed() })
    }
}
