use perception_core::{SettingError, Timestamp};

/// Why a [`Monitor`](crate::Monitor) refused. It is left as it was.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting is out of range.
    #[error(transparent)]
    Setting(#[from] SettingError),
    /// A zone, line or exclusion cannot be used.
    #[error("{kind} {name:?}: {cause}")]
    Shape {
        /// `zone`, `line` or `exclusion`.
        kind: &'static str,
        /// Its name.
        name: String,
        /// What is wrong with it.
        cause: SettingError,
    },
    /// A frame is earlier than the one before.
    #[error("the frame at {time} s is earlier than the last one, at {last} s")]
    TimeWentBack {
        /// The frame's time.
        time: Timestamp,
        /// The time of the frame before.
        last: Timestamp,
    },
    /// A saved state is in another format.
    #[error("the saved zones and counts are of version {found}, but {expected} is needed")]
    StateVersion {
        /// The state's version.
        found: u32,
        /// The version that this crate writes.
        expected: u32,
    },
    /// A saved state contradicts itself.
    #[error("the saved zones and counts are damaged")]
    DamagedState,
}
