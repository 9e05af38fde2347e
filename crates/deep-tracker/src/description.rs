use perception_nn::{Weights, WeightsError};
use serde::{Deserialize, Serialize};

/// Rises whenever the meaning of a network's inputs or outputs changes.
const DESIGN: u32 = 1;

/// What a weights file says of a tracker's network, besides its kind.
#[derive(Serialize, Deserialize)]
pub(crate) struct Description {
    design: u32,
}

impl Description {
    pub fn check(weights: &Weights, kind: &str) -> Result<(), WeightsError> {
        match weights.describe::<Self>(kind)?.design {
            DESIGN => Ok(()),
            found => Err(WeightsError::Description(format!(
                "it is of design version {found}, but this build reads version {DESIGN}"
            ))),
        }
    }

    /// Weights of this `kind` and of the present design.
    pub fn weights(
        kind: &str,
        tensors: impl IntoIterator<Item = (String, perception_nn::Array)>,
    ) -> Weights {
        let description = serde_json::json!(Self { design: DESIGN });
        Weights { kind: kind.to_owned(), description, tensors: tensors.into_iter().collect() }
    }
}
