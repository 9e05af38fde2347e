//! Vehicles and riders, each following the one ahead by the intelligent driver model.

use std::collections::VecDeque;
use std::f64::consts::{FRAC_PI_2, PI};
use std::ops::Range;

use super::agent::Agent;
use super::layout::{
    PAVEMENT, ROUTE, SIDE_ROUTE, SIDE_STREET, TURN, Vec2, locate, locate_from_side, stretch,
};

// The model's usual town values: accelerations in m/s^2, the time gap in s, the standing gap in m.
const ACCELERATION: f64 = 1.6;
const BRAKING: f64 = 2.0;
const HEADWAY: f64 = 1.2;
const STANDING_GAP: f64 = 2.0;
/// A driver who would have to brake harder than this goes on through an amber light.
const HARDEST_BRAKING: f64 = 3.5;
/// From the middle to an axle, as a share of half the length.
const AXLE: f64 = 0.6;
/// The speed in m/s at which a corner is taken.
const TURNING_SPEED: f64 = 4.0;

#[derive(Clone, Debug)]
struct Driver {
    agent: Agent,
    /// The middle's place along the centre line, counted in the direction of travel.
    progress: f64,
    speed: f64,
    cruise: f64,
    /// Whether it is to leave the side street for the street.
    turns: bool,
}

impl Driver {
    fn half_length(&self) -> f64 {
        f64::from(self.agent.size.x) / 2.0
    }

    fn wanted_speed(&self) -> f64 {
        let to_corner =
            if self.turns { (TURN.start - self.progress).max(0.0) } else { f64::INFINITY };
        self.cruise.min((TURNING_SPEED.powi(2) + BRAKING * to_corner).sqrt())
    }

    /// The distance to the stop line, unless it is past it or too fast to stop there.
    fn stopping_gap(&self, line: f64) -> Option<f64> {
        let gap = line - self.progress - self.half_length();
        (self.speed.powi(2) < 2.0 * HARDEST_BRAKING * gap).then_some(gap)
    }
}

/// Where a lane runs.
#[derive(Clone, Copy, Debug)]
enum Course {
    /// Along the street, this far to the left of its centre line.
    Street(f64),
    /// Along the side street: towards greater y for 1, and the other way for -1.
    Side(f64),
}

impl Course {
    fn station(offset: f64, progress: f64) -> Vec2 {
        Vec2::new(-offset.signum() * progress, offset)
    }

    fn position(self, progress: f64, turns: bool) -> Vec2 {
        match self {
            Self::Street(offset) => locate(Self::station(offset, progress)).0,
            Self::Side(way) => {
                Vec2::new(SIDE_STREET, 0.0) + way * locate_from_side(progress, turns)
            }
        }
    }

    fn heading(self, progress: f64) -> f64 {
        match self {
            Self::Street(offset) => {
                locate(Self::station(offset, progress)).1 + if offset < 0.0 { 0.0 } else { PI }
            }
            Self::Side(way) => way * FRAC_PI_2,
        }
    }

    /// Metres driven for each metre of progress.
    fn stretch(self, progress: f64) -> f64 {
        match self {
            Self::Street(offset) => stretch(Self::station(offset, progress)),
            Self::Side(_) => 1.0,
        }
    }
}

/// One file of traffic, which keeps to the right.
#[derive(Clone, Debug)]
pub(super) struct Lane {
    course: Course,
    /// As progress: the whole lane, and the part that the lights guard.
    route: Range<f64>,
    guarded: Range<f64>,
    /// The first has gone farthest.
    drivers: VecDeque<Driver>,
}

impl Lane {
    /// A lane of the street, `offset` to the left of its centre line. `guarded` is measured along that.
    pub fn new(offset: f64, guarded: Range<f64>) -> Self {
        let ahead = |span: Range<f64>| if offset < 0.0 { span } else { -span.end..-span.start };
        let (route, guarded) = (ahead(ROUTE), ahead(guarded));
        Self { course: Course::Street(offset), route, guarded, drivers: VecDeque::new() }
    }

    /// A lane of the side street, whose traffic goes towards greater y if `way` is 1.
    pub fn from_side(way: f64) -> Self {
        let (route, guarded) = (-SIDE_ROUTE..SIDE_ROUTE, -PAVEMENT.end..PAVEMENT.end);
        Self { course: Course::Side(way), route, guarded, drivers: VecDeque::new() }
    }

    pub fn agents(&self) -> impl Iterator<Item = &Agent> {
        self.drivers.iter().map(|driver| &driver.agent)
    }

    /// Lets `agent` in at the start, if there is room.
    pub fn admit(&mut self, mut agent: Agent, cruise: f64, turns: bool) {
        let progress = self.route.start;
        let last = self.drivers.back();
        if last.is_some_and(|last| last.progress - progress < 16.0) {
            return;
        }
        (agent.position, agent.yaw) =
            (self.course.position(progress, turns), self.course.heading(progress));
        let speed = last.map_or(cruise, |last| last.speed.min(cruise));
        self.drivers.push_back(Driver { agent, progress, speed, cruise, turns });
    }

    /// Takes over those of `side` who have come round the corner.
    pub fn merge(&mut self, side: &mut Self) {
        let Course::Street(offset) = self.course else { return };
        let has_turned =
            |driver: &Driver| driver.turns && driver.progress - driver.half_length() > TURN.end;
        if let Some(mut driver) =
            side.drivers.iter().position(has_turned).and_then(|at| side.drivers.remove(at))
        {
            (driver.progress, driver.turns) = (-offset.signum() * driver.agent.position.x, false);
            let place = self.drivers.partition_point(|other| other.progress > driver.progress);
            self.drivers.insert(place, driver);
        }
    }

    /// Whether everybody is either past the crossing or able to stop short of it.
    pub fn has_cleared_crossing(&self) -> bool {
        let Range { start: near, end: far } = self.guarded;
        (self.drivers.iter()).all(|driver| {
            driver.progress - driver.half_length() > far || driver.stopping_gap(near).is_some()
        })
    }

    pub fn step(&mut self, seconds: f64, green: bool) {
        let (line, exit) = (self.guarded.start, self.route.end);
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
            let push =
                ACCELERATION * (1.0 - (driver.speed / driver.wanted_speed()).powi(4) - crowding);
            driver.speed = (driver.speed + push * seconds).clamp(0.0, fastest);
            driver.progress += driver.speed * seconds / self.course.stretch(driver.progress);
            // Both axles keep to the lane, so a long vehicle cuts a bend.
            let [front, rear] = [AXLE, -AXLE].map(|axle| {
                self.course.position(driver.progress + axle * driver.half_length(), driver.turns)
            });
            driver.agent.step_to((front + rear) / 2.0, seconds);
            ahead = (driver.progress - driver.half_length(), driver.speed);
        }
        self.drivers.retain(|driver| driver.progress < exit);
    }
}
