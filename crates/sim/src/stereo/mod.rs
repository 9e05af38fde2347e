//! A rectified pair of cameras.

mod config;
mod crossings;
mod eye;
mod frame;
mod shading;
mod simulator;
mod texture;

pub use config::StereoConfig;
pub use frame::{StereoFrame, StereoObject};
pub use simulator::StereoSim;
