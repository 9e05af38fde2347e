#![doc = include_str!("../README.md")]

mod augment;
mod dense;
mod matching;
mod solver;
mod sparse;

pub use matching::Matching;
pub use solver::{AssignError, Goal, Pair, Solver};
