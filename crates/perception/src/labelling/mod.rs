//! Giving tracks their class, and the data that the networks behind it learn from.

mod config;
#[cfg(feature = "io")]
mod export;
#[cfg(feature = "io")]
mod folder;
mod labeller;
mod opinion;
#[cfg(feature = "sim")]
pub mod simulated;
#[cfg(test)]
mod tests;

pub use config::{LabellingConfig, Network, Rule};
#[cfg(feature = "io")]
pub use export::ObjectExporter;
#[cfg(feature = "io")]
pub use folder::FolderReader;
pub use labeller::{Labeller, LabellerState, LabellingError};
