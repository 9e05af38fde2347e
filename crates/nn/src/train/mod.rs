//! Training on burn: the layer operations, a loss, and a loop with early stopping and checkpoints.

mod burn_ops;
mod checkpoint;
mod fit;
mod loss;
mod optimiser;
mod parameters;

pub use burn;
pub use burn_ops::{Activations, BurnOps};
pub use fit::{FitError, Progress, Task, Trained, Workplace, fit};
pub use loss::cross_entropy;
pub use parameters::{Parameters, download, initial_tensors};

/// The default Vulkan GPU, or `None` in a build without the `vulkan` feature.
pub fn gpu() -> Option<burn::tensor::Device> {
    cfg_select! {
        feature = "vulkan" => Some(burn::tensor::Device::vulkan(Default::default())),
        _ => None,
    }
}
