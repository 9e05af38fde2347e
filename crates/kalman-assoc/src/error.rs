use perception_core::{StageError, Timestamp};

/// Why a frame or a saved state was refused. The tracker is then as it was before the call.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say what the fields are")]
pub enum TrackError {
    /// The frame's time is equal to the last one, or earlier. After a clock reset, call `reset`.
    #[error("time {time} s is not after the previous frame's {previous} s")]
    TimeOrder { time: Timestamp, previous: Timestamp },
    /// A detection holds something that cannot be tracked.
    #[error("detection {index} has {fault}")]
    Detection { index: usize, fault: String },
    /// `follow` was not given one entry for each track.
    #[error("{given} observations were given for {tracks} tracks")]
    Observations { given: usize, tracks: usize },
    /// The cost or the associator failed.
    #[error(transparent)]
    Association(StageError),
    /// A saved state has another format version.
    #[error("the saved tracks have format version {found}, but this build reads {expected}")]
    Version { found: u32, expected: u32 },
    /// A saved state contradicts itself.
    #[error("the saved tracks are damaged: {0}")]
    Damaged(&'static str),
}
