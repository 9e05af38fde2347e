//! Vehicles and riders, each following the one ahead by the intelligent driver model.

use std::collections::VecDeque;

use super::agent::Agent;
use super::layout::{CROSSING, ROUTE, Vec2, locate, stretch};

// The model's usual town values: accelerations in m/s^2, the time gap in s, the standing gap in m.
const ACCELERATION: f64 = 1.6;
const BRAKING: f64 = 2.0;
const HEADWAY: f64 = 1.2;
const STANDING_GAP: f64 = 2.0;
/// A driver who would have to brake harder than this goes on through an amber light.
const HARDEST_BRAKING: f64 = 3.5;
/// From the middle to an axle, as a share of half the length.
const AXLE: f64 = 0.6;

#[derive(Clone, Debug)]
struct Driver {
    agent: Agent,
    /// The middle's place along the centre line, counted in the direction of travel.
    progress: f64,
    speed: f64,
    cruise: f64,
}

impl Driver {
    fn half_length(&self) -> f64 {
        f64::from(self.agent.size.x) / 2.0
    }

    /// The distance to the stop line, unless it is past it or too fast to stop there.
    fn stopping_gap(&self, line: f64) -> Option<f64> {
        let gap = line - self.progress - self.half_length();
        (self.speed.powi(2) < 2.0 * HARDEST_BRAKING * gap).then_some(gap)
    }
}

/// One file of traffic, which keeps to the right.
#[derive(Clone, Debug)]
pub(super) struct Lane {
    offset: f64,
    /// The first has gone farthest.
    drivers: VecDeque<Driver>,
}

impl Lane {
    pub fn new(offset: f64) -> Self {
        Self { offset, drivers: VecDeque::new() }
    }

    pub fn agents(&self) -> impl Iterator<Item = &Agent> {
        self.drivers.iter().map(|driver| &driver.agent)
    }

    /// The ends of `span` as progress, in the order in which they are reached.
    fn ends(&self, span: std::ops::Range<f64>) -> (f64, f64) {
        if self.offset < 0.0 { (span.start, span.end) } else { (-span.end, -span.start) }
    }

    fn station(offset: f64, progress: f64) -> Vec2 {
        Vec2::new(-offset.signum() * progress, offset)
    }

    /// Lets `agent` in at the start, if there is room.
    pub fn admit(&mut self, mut agent: Agent, cruise: f64) {
        let progress = self.ends(ROUTE).0;
        let last = self.drivers.back();
        if last.is_some_and(|last| last.progress - progress < 16.0) {
            return;
        }
        let (position, heading) = locate(Self::station(self.offset, progress));
        (agent.position, agent.yaw) =
            (position, heading + if self.offset < 0.0 { 0.0 } else { std::f64::consts::PI });
        let speed = last.map_or(cruise, |last| last.speed.min(cruise));
        self.drivers.push_back(Driver { agent, progress, speed, cruise });
    }

    /// Whether everybody is either past the crossing or able to stop short of it.
    pub fn has_cleared_crossing(&self) -> bool {
        let (near, far) = self.ends(CROSSING);
        (self.drivers.iter()).all(|driver| {
            driver.progress - driver.half_length() > far || driver.stopping_gap(near).is_some()
        })
    }

    pub fn step(&mut self, seconds: f64, green: bool) {
        let (line, exit) = (self.ends(CROSSING).0, self.ends(ROUTE).1);
        // The tail and the speed of the vehicle in front.
        let mut ahead = (f64::INFINITY, 0.0);
        for driver in &mut self.drivers {
            let leader = (ahead.0 - driver.progress - driver.half_length(), ahead.1);
            let light = driver.stopping_gap(line).filter(|_| !green).map(|gap| (gap, 0.0));
            let (mut crowding, mut fastest) = (0.0_f64, f64::INFINITY);
            for (gap, speed) in light.into_iter().chain([leader]) {
                let closing = (driver.speed - speed) / (2.0 * (ACCELERATION * BRAKING).sqrt());
                let wanted = STANDING_GAP + driver.speed * (HEADWAY + closing).max(0.0);
                crowding = crowding.max((wanted / gap.max(0.01)).powi(2));
                fastest = fastest.min(gap.max(0.0) / (2.0 * seconds));
            }
            let push = ACCELERATION * (1.0 - (driver.speed / driver.cruise).powi(4) - crowding);
            driver.speed = (driver.speed + push * seconds).clamp(0.0, fastest);
            driver.progress +=
                driver.speed * seconds / stretch(Self::station(self.offset, driver.progress));
            // Both axles keep to the lane, so a long vehicle cuts a bend.
            let [front, rear] = [AXLE, -AXLE].map(|axle| {
                locate(Self::station(self.offset, driver.progress + axle * driver.half_length())).0
            });
            driver.agent.step_to((front + rear) / 2.0, seconds);
            ahead = (driver.progress - driver.half_length(), driver.speed);
        }
        self.drivers.retain(|driver| driver.progress < exit);
    }
}
