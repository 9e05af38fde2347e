//! Giving tracks their class, and the data that the networks behind it learn from.

mod config;
mod export;
mod folder;
mod labeller;
mod opinion;
pub mod simulated;
#[cfg(test)]
mod tests;

pub use config::{LabellingConfig, Network, Rule};
pub use export::ObjectExporter;
pub use folder::FolderReader;
pub use labeller::{Labeller, LabellerState, LabellingError};
