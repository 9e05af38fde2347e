//! The triplet networks in burn, and their training.

mod backbone;
mod embedder;
mod head;
mod loss;
mod recipe;
mod split;
mod training;

pub use embedder::TripletEmbedder;
pub use loss::batch_hard_loss;
pub use recipe::Recipe;
pub use split::Portrait;
pub use training::{Training, TrainingError};
