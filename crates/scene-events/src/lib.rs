#![doc = include_str!("../README.md")]

mod belief;
mod error;
mod geometry;
mod index;
mod ledger;
mod monitor;
mod passage;
mod settings;
mod site;
mod state;
mod subject;
mod visit;

pub use error::Error;
pub use monitor::{Monitor, Occupant};
pub use perception_core::{
    Box3, Class, CountingLine, Crossing, Departure, Direction, Event, EventKind, Exclusion, Health,
    LineCount, Timestamp, Track, TrackId, TrackState, Zone,
};
pub use settings::Settings;
pub use state::State;
