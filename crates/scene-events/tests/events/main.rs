//! Tests of the public interface.

mod lines;
mod run;
mod settings;
mod state;
mod zones;
