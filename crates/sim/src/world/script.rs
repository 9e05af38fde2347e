use super::Actor;
use super::agent::Agent;
use super::layout::Vec2;

/// An actor that follows its waypoints.
#[derive(Clone, Debug)]
pub(super) struct Scripted {
    agent: Agent,
    actor: Actor,
}

impl Scripted {
    pub fn new(agent: Agent, actor: Actor) -> Self {
        Self { agent, actor }
    }

    /// The actor at `time`, if it is there then.
    pub fn at(&self, time: f64) -> Option<Agent> {
        let legs = self.actor.waypoints.array_windows().map(|[from, to]| {
            (
                from[0]..=to[0],
                Vec2::new(from[1], from[2]),
                Vec2::new(to[1] - from[1], to[2] - from[2]),
            )
        });
        // While it waits it faces the way it came, or at first the way it will go.
        let mut facing =
            legs.clone().map(|leg| leg.2).find(|step| step.norm() > 0.0).unwrap_or(Vec2::x());
        let mut travelled = 0.0;
        for (span, start, step) in legs {
            if step.norm() > 0.0 {
                facing = step;
            }
            if span.contains(&time) {
                let velocity = step / (span.end() - span.start());
                let done = velocity * (time - span.start());
                return Some(Agent {
                    position: start + done,
                    velocity,
                    yaw: facing.y.atan2(facing.x),
                    travelled: travelled + done.norm(),
                    ..self.agent
                });
            }
            travelled += step.norm();
        }
        None
    }
}
