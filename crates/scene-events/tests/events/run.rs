//! A monitor fed at 10 Hz, and what it has said.

use proptest::test_runner::{Config, RngSeed};
use scene_events::*;

pub const YARD: &str = "[[zone]]\nname = 'yard'\npolygon = [[0, 0], [10, 0], [10, 10], [0, 10]]\n";
pub const GATE: &str = "[[line]]\nname = 'gate'\nfrom = [0, 0]\nto = [0, 10]\n";

pub fn cases() -> Config {
    Config {
        cases: 200,
        failure_persistence: None,
        rng_seed: RngSeed::Fixed(1),
        ..Config::default()
    }
}

pub fn at(x: f64, y: f64, class: Class) -> Track {
    Track { class, ..Track::new(TrackId(1), Box3::new([x, y, 0.9], [0.5, 0.5, 1.8], 0.0)) }
}

pub fn person(x: f64) -> Track {
    at(x, 5.0, Class::Pedestrian)
}

pub struct Run {
    pub monitor: Monitor,
    pub health: Health,
    pub events: Vec<Event>,
    frame: i64,
}

impl Run {
    pub fn new(parts: &[&str]) -> Self {
        let monitor = Monitor::new(toml::from_str(&parts.join("\n")).unwrap()).unwrap();
        Self { monitor, health: Health::Ready, events: Vec::new(), frame: 0 }
    }

    pub fn show(&mut self, frames: usize, tracks: &[Track]) -> &mut Self {
        for _ in 0..frames {
            let time = Timestamp::from_nanos(self.frame * 100_000_000);
            self.events.extend_from_slice(self.monitor.update(time, self.health, tracks).unwrap());
            self.frame += 1;
        }
        self
    }

    /// What has been said since the last call, occupancy aside.
    pub fn said(&mut self) -> Vec<String> {
        let kinds = self.events.drain(..).map(|event| event.kind);
        kinds
            .filter(|kind| !matches!(kind, EventKind::Occupancy { .. }))
            .map(|k| k.to_string())
            .collect()
    }

    pub fn occupancy(&self) -> Option<usize> {
        self.monitor.occupancy().next().unwrap().1
    }

    pub fn counts(&self) -> Vec<String> {
        let counts = self.monitor.counts();
        counts
            .iter()
            .map(|total| format!("{} {} {}", total.count, total.class, total.direction))
            .collect()
    }
}
