//! Tests of the public interface.

mod field_cases;
mod geometry;
mod ground;
mod matcher;
mod rectifier;
mod reference;
mod scenes;
