//! People and dogs on the pavements. Each heads for its next goal and steers around the others.

use perception_core::nalgebra::Rotation2;

use super::agent::Agent;
use super::layout::{CROSSING, JUNCTION, KERB, PAVEMENT, ROUTE, VERGE, Vec2, locate, stretch};
use crate::dice::Dice;

/// The turns tried, in radians. The right comes first, so that two who meet pass each other.
const DETOURS: [f64; 10] = [0.0, -0.25, 0.25, -0.55, 0.55, -0.9, 0.9, -1.4, 1.4, -2.0];
/// Seconds that a walker looks ahead.
const FORESIGHT: f64 = 1.5;
/// Seconds that it takes to settle on a new velocity.
const INERTIA: f64 = 0.4;
/// Seconds that it waits to get past, and for which it then backs off.
const PATIENCE: f64 = 10.0;
const RETREAT: f64 = 3.0;
/// Metres before the side street within which it stops for the light.
const WAITING_ROOM: f64 = 2.5;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Goal {
    Reach(Vec2),
    Pause(f64),
    /// Go to this station by the kerb and wait there for the light.
    Await(Vec2),
    /// Cross the road to this station.
    Cross(Vec2),
}

#[derive(Clone, Debug)]
struct Walker {
    agent: Agent,
    station: Vec2,
    /// Along and across the road, in metres a second.
    velocity: Vec2,
    pace: f64,
    radius: f64,
    /// The next is last.
    goals: Vec<Goal>,
    /// Seconds for which it has been boxed in; past `PATIENCE`, it is backing off.
    boxed_in: f64,
}

impl Walker {
    /// From this walker to `station`, in metres along and across the road.
    fn offset_to(&self, station: Vec2) -> Vec2 {
        Vec2::new((station.x - self.station.x) * stretch(self.station), station.y - self.station.y)
    }

    fn after(&self, step: Vec2) -> Vec2 {
        // At the end of a bend, the larger stretch keeps the step from being longer than planned.
        let stretch = stretch(self.station).max(stretch(self.station + 2.0 * step));
        self.station + Vec2::new(step.x / stretch, step.y)
    }

    fn is_crossing(&self) -> bool {
        matches!(self.goals.last(), Some(Goal::Cross(_)))
    }

    fn may_stand(&self, station: Vec2) -> bool {
        let innermost = match (CROSSING.contains(&station.x), self.is_crossing()) {
            (true, true) => 0.0,
            (true, false) => KERB + self.radius,
            (false, _) => PAVEMENT.start + self.radius,
        };
        (innermost..PAVEMENT.end).contains(&station.y.abs())
    }

    /// Whether `wish` is about to take it into the side street.
    fn is_at_side_street(&self, wish: Vec2) -> bool {
        let ahead = if wish.x > 0.0 {
            JUNCTION.start - self.station.x
        } else {
            self.station.x - JUNCTION.end
        };
        (0.0..WAITING_ROOM).contains(&ahead)
    }

    /// The velocity that it would like, after ticking off a goal that it has met.
    fn wish(&mut self, seconds: f64, green: bool) -> Vec2 {
        let (target, done) = match self.goals.last_mut() {
            Some(Goal::Pause(left)) => {
                *left -= seconds;
                (self.station, *left <= 0.0)
            }
            Some(&mut Goal::Await(kerb)) => {
                let near = (kerb - self.station).norm() < 1.5 && CROSSING.contains(&self.station.x);
                let settled = (kerb - self.station).norm() < 0.5;
                (if settled { self.station } else { kerb }, green && near)
            }
            Some(&mut Goal::Cross(far)) => (far, self.station.y / far.y > 0.85),
            Some(&mut Goal::Reach(target)) => {
                // Aiming a few metres ahead keeps it to its line however far the goal is.
                let ahead = (target.x - self.station.x).clamp(-6.0, 6.0);
                (Vec2::new(self.station.x + ahead, target.y), ahead.abs() < 0.6)
            }
            None => (self.station, false),
        };
        if done {
            self.goals.pop();
        }
        let way = self.offset_to(target).try_normalize(1e-9).unwrap_or_default();
        way * if self.backs_off(seconds) { -self.pace } else { self.pace }
    }

    /// Two crowds that meet head on would block each other for good if nobody gave way.
    fn backs_off(&mut self, seconds: f64) -> bool {
        let is_held =
            matches!(self.goals.last(), Some(Goal::Reach(_))) && self.velocity.norm() < 0.2;
        let goes_on = (is_held || self.boxed_in > PATIENCE) && self.boxed_in < PATIENCE + RETREAT;
        self.boxed_in = if goes_on { self.boxed_in + seconds } else { 0.0 };
        self.boxed_in > PATIENCE
    }

    /// Whether `velocity`, kept up for `seconds`, takes it clear of `others`: offset, velocity, radius.
    fn is_clear(&self, velocity: Vec2, seconds: f64, others: &[(Vec2, Vec2, f64)]) -> bool {
        others.iter().all(|&(offset, theirs, radius)| {
            let closing = velocity - theirs;
            let when = (offset.dot(&closing) / closing.norm_squared().max(1e-9)).min(seconds);
            when <= 0.0 || (offset - closing * when).norm() > self.radius + radius
        })
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Walkers(Vec<Walker>);

impl Walkers {
    pub fn agents(&self) -> impl Iterator<Item = &Agent> {
        self.0.iter().map(|walker| &walker.agent)
    }

    pub fn are_crossing(&self) -> bool {
        self.0.iter().any(Walker::is_crossing)
    }

    pub fn are_in_side_street(&self) -> bool {
        self.0.iter().any(|walker| JUNCTION.contains(&walker.station.x))
    }

    /// Lets a party in at one end, two abreast, if there is room. They share a pace and a plan.
    pub fn admit(&mut self, party: Vec<Agent>, dice: &mut Dice) {
        let mut draw = |low, high| f64::from(dice.between(low, high));
        let (side, way) = (draw(-1.0, 1.0).signum(), draw(-1.0, 1.0).signum());
        let (start, end) =
            if way > 0.0 { (ROUTE.start, ROUTE.end) } else { (ROUTE.end, ROUTE.start) };
        let line = side * ((PAVEMENT.start + PAVEMENT.end) / 2.0 + 0.2) - way * draw(0.0, 0.8);
        if self.0.iter().any(|walker| (walker.station - Vec2::new(start, line)).norm() < 4.0) {
            return;
        }
        let jogs = party.len() == 1 && draw(0.0, 1.0) < 0.06;
        let pace = if jogs { draw(2.5, 3.2) } else { draw(1.05, 1.65) };
        let (crosses, pauses) = (draw(0.0, 1.0) < 0.45, draw(0.0, 1.0) < 0.25);
        let (rest, rest_at) = (draw(2.0, 15.0), CROSSING.start + 2.5 - way * draw(7.0, 30.0));
        // Those from either kerb keep to their own half of the crossing.
        let (ford, back) = (CROSSING.start + 2.5 + side * draw(0.9, 1.4), draw(-0.2, 0.6));
        let abreast = if party.len() > 1 { 0.45 } else { 0.0 };
        for (index, mut agent) in party.into_iter().enumerate() {
            let (beside, behind) = ([abreast, -abreast][index % 2], 1.3 * (index / 2) as f64);
            let station = Vec2::new(start - way * behind, line + beside);
            let mut goals = Vec::new();
            if pauses {
                goals.extend([
                    Goal::Reach(Vec2::new(rest_at - way * behind, station.y)),
                    Goal::Pause(rest),
                ]);
            }
            if crosses {
                goals.push(Goal::Reach(Vec2::new(ford + beside - way, station.y)));
                goals.push(Goal::Await(Vec2::new(ford + beside, side * (VERGE + back))));
                goals.push(Goal::Cross(Vec2::new(ford + beside, -station.y)));
            }
            goals.push(Goal::Reach(Vec2::new(end, if crosses { -station.y } else { station.y })));
            goals.reverse();
            agent.position = locate(station).0;
            let radius = f64::from((agent.size.y / 2.0).max(0.42 * agent.size.x)).clamp(0.3, 0.6);
            self.0.push(Walker {
                agent,
                station,
                velocity: Vec2::zeros(),
                pace,
                radius,
                goals,
                boxed_in: 0.0,
            });
        }
    }

    /// `green` lets them cross the street, and they keep off the side street while `side_is_busy`.
    pub fn step(&mut self, seconds: f64, green: bool, side_is_busy: bool) {
        let mut others = Vec::new();
        for index in 0..self.0.len() {
            let mut wish = self.0[index].wish(seconds, green);
            if side_is_busy && self.0[index].is_at_side_street(wish) {
                (wish, self.0[index].boxed_in) = (Vec2::zeros(), 0.0);
            }
            let walker = &self.0[index];
            let to_road = Rotation2::new(-locate(walker.station).1);
            others.clear();
            others.extend(
                (self.0.iter())
                    .filter(|other| (other.station - walker.station).abs().max() < 5.0)
                    .filter(|other| other.agent.id != walker.agent.id)
                    .map(|other| {
                        (
                            to_road * (other.agent.position - walker.agent.position),
                            other.velocity,
                            other.radius,
                        )
                    }),
            );
            let options = |foresight: f64, speed: f64| {
                let turns = DETOURS.iter().map(move |&turn| Rotation2::new(turn) * wish * speed);
                let others = &others;
                turns.filter(move |&velocity| {
                    // Both this step and the next few, or it would try to cut a corner for ever.
                    [seconds, 0.3]
                        .iter()
                        .all(|ahead| walker.may_stand(walker.after(velocity * *ahead)))
                        && walker.is_clear(velocity, foresight, others)
                })
            };
            let chosen =
                options(FORESIGHT, 1.0).chain(options(0.4, 0.5)).next().unwrap_or_default();
            let eased = walker.velocity.lerp(&chosen, (seconds / INERTIA).min(1.0));
            // Whatever was planned, no step may end inside somebody or off the pavement.
            others.iter_mut().for_each(|other| other.1 = Vec2::zeros());
            let velocity = [eased, chosen].into_iter().find(|&velocity| {
                walker.may_stand(walker.after(velocity * seconds))
                    && walker.is_clear(velocity, seconds, &others)
            });
            let walker = &mut self.0[index];
            walker.velocity = velocity.unwrap_or_default();
            walker.station = walker.after(walker.velocity * seconds);
            walker.agent.step_to(locate(walker.station).0, seconds);
        }
        self.0.retain(|walker| !walker.goals.is_empty());
    }
}
