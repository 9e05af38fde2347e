#![doc = include_str!("../README.md")]

mod gallery;
mod glimpse;
mod kmeans;
mod looks;
pub mod networks;
mod repair;
mod stripes;

pub use gallery::{Gallery, GalleryConfig};
pub use glimpse::{EmbeddingLength, Glimpse, MatchConfig};
pub use looks::cosine;
pub use repair::Repair;
pub use stripes::ColourStripes;
