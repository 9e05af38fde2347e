//! Who comes along the street, and the lights at its crossing.

use perception_core::Class;

use super::agent::Agent;
use super::lane::Lane;
use super::layout::{CAR_LANE, CROSSING, CYCLE_LANE, JUNCTION};
use super::walkers::Walkers;

use crate::bodies::Body;
use crate::dice::Dice;
use crate::{Kind, WorldConfig};

// Arrivals a second at a density of 1: in each car lane, in each cycle lane, and parties on foot.
const VEHICLES: f64 = 0.09;
const BICYCLES: f64 = 0.03;
const PARTIES: f64 = 0.14;
/// The same in each lane of the side street, and the share of those that turn.
const SIDE_VEHICLES: f64 = 0.04;
const TURNING: f32 = 0.5;
/// The longest step of the traffic's motion, in seconds.
const TICK: f64 = 0.1;
/// Seconds run before the first frame: enough for a walker to pass right through.
const WARM_UP: f64 = 200.0;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Light {
    Drive,
    Amber,
    /// The side street has green, and then amber.
    Side,
    SideAmber,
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
    /// Each turns into the car lane of its index; none without a junction.
    side_lanes: Vec<Lane>,
    walkers: Walkers,
    light: Light,
    /// Seconds since the light changed.
    light_age: f64,
}

impl Traffic {
    pub fn new(config: &WorldConfig, first_id: u64, mut dice: Dice) -> Self {
        // The extra time starts each seed at another moment of the lights' cycle.
        let warm_up = WARM_UP + f64::from(dice.between(0.0, 50.0));
        let guarded = CROSSING.start..if config.junction { JUNCTION.end } else { CROSSING.end };
        let mut traffic = Self {
            density: config.traffic,
            dice,
            next_id: first_id,
            lanes: [CAR_LANE, -CAR_LANE, CYCLE_LANE, -CYCLE_LANE]
                .map(|offset| Lane::new(offset, guarded.clone())),
            side_lanes: if config.junction {
                [-1.0, 1.0].map(Lane::from_side).into()
            } else {
                Vec::new()
            },
            walkers: Walkers::default(),
            light: Light::Drive,
            light_age: 0.0,
        };
        traffic.advance(warm_up);
        traffic
    }

    pub fn agents(&self) -> impl Iterator<Item = &Agent> {
        self.lanes
            .iter()
            .chain(&self.side_lanes)
            .flat_map(Lane::agents)
            .chain(self.walkers.agents())
    }

    pub fn advance(&mut self, seconds: f64) {
        let steps = if self.density > 0.0 { (seconds / TICK - 1e-6).ceil() } else { 0.0 };
        for _ in 0..steps as u64 {
            let seconds = seconds / steps;
            self.switch_light(seconds);
            self.admit(seconds);
            self.lanes.iter_mut().for_each(|lane| lane.step(seconds, self.light == Light::Drive));
            for (side, lane) in self.side_lanes.iter_mut().zip(&mut self.lanes) {
                side.step(seconds, self.light == Light::Side);
                lane.merge(side);
            }
            let side_is_busy = matches!(self.light, Light::Amber | Light::Side | Light::SideAmber)
                && !self.side_lanes.is_empty();
            self.walkers.step(seconds, self.light == Light::Walk, side_is_busy);
        }
    }

    fn switch_light(&mut self, seconds: f64) {
        self.light_age += seconds;
        let is_clear = || self.lanes.iter().chain(&self.side_lanes).all(Lane::has_cleared_crossing);
        let (least, ready, next) = match self.light {
            Light::Drive => (28.0, true, Light::Amber),
            Light::Amber if !self.side_lanes.is_empty() => {
                (3.0, is_clear() && !self.walkers.are_in_side_street(), Light::Side)
            }
            Light::Side => (10.0, true, Light::SideAmber),
            Light::Amber | Light::SideAmber => (3.0, is_clear(), Light::Walk),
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
                self.lanes[lane].admit(agent, cruise.into(), false);
            }
        }
        for lane in 0..self.side_lanes.len() {
            if self.dice.chance((SIDE_VEHICLES * self.density * seconds) as f32) {
                let kind = Kind::of(&Class::Car, &mut self.dice);
                let (agent, cruise) = (self.newcomer(kind), self.dice.between(7.0, 10.0));
                self.side_lanes[lane].admit(agent, cruise.into(), self.dice.chance(TURNING));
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
