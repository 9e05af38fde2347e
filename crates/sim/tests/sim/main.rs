//! The simulator, used as a caller would.

mod datasets;
mod lidar;
mod stereo;
mod tracks;
mod traffic;
