//! Accuracy runs and timings of the point networks.

pub mod accuracy;
pub mod inputs;
pub mod plot;
pub mod real;
