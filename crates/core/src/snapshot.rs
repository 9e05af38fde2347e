use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// Why a stage's state could not be saved or taken up.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SnapshotError {
    /// The stage does not support it.
    #[error("{0} cannot save or restore its state")]
    Unsupported(&'static str),
    /// Another kind of stage, or another version of this one, made the snapshot.
    #[error("the saved state is of `{found}`, but `{expected}` is needed")]
    Format {
        /// What the snapshot says it is.
        found: String,
        /// What the stage reads.
        expected: String,
    },
    /// The contents make no sense.
    #[error("the saved state is damaged: {0}")]
    Damaged(String),
}

/// What a stage has learned, without its settings, in a form that can be stored.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Snapshot {
    format: String,
    bytes: Vec<u8>,
}

impl Snapshot {
    /// Packs `state`. `format` names the stage and the version of its state, as in `background 1`.
    pub fn new(format: &str, state: &impl Serialize) -> Result<Self, SnapshotError> {
        Ok(Self {
            format: format.to_owned(),
            bytes: postcard::to_allocvec(state).map_err(damaged)?,
        })
    }

    /// Unpacks the state, if it was packed under the same `format`.
    pub fn open<T: DeserializeOwned>(&self, format: &str) -> Result<T, SnapshotError> {
        if self.format != format {
            return Err(SnapshotError::Format {
                found: self.format.clone(),
                expected: format.to_owned(),
            });
        }
        postcard::from_bytes(&self.bytes).map_err(damaged)
    }
}

fn damaged(error: postcard::Error) -> SnapshotError {
    SnapshotError::Damaged(error.to_string())
}
