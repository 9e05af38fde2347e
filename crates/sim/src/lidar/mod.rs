//! A LiDAR: where its beams point, and what comes back.

mod beams;
mod config;
mod echo;
mod frame;
mod sensor;
mod simulator;

pub(crate) use beams::{Beams, Window};
pub use config::{LidarConfig, Mishap};
pub(crate) use echo::echo_strength;
pub use frame::{LidarFrame, LidarObject};
pub use sensor::Sensor;
pub use simulator::LidarSim;
