use std::fmt;

/// Which of the two inputs of a score is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// What really happened.
    Truth,
    /// What is being scored.
    Results,
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Truth => "truth",
            Self::Results => "results",
        })
    }
}

/// Input that cannot be scored. The call that returns it has changed nothing.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum MetricError {
    /// One id names two objects in a frame.
    #[error("id {id} appears twice in frame {frame} of the {side}")]
    RepeatedId {
        /// Where it appears.
        side: Side,
        /// The frame's number.
        frame: u64,
        /// The id.
        id: u64,
    },
    /// A frame came twice, or out of order.
    #[error("frame {frame} comes after frame {previous}, but frame numbers must rise")]
    FrameOrder {
        /// The frame refused.
        frame: u64,
        /// The last frame taken.
        previous: u64,
    },
    /// A similarity was NaN or above 1.
    #[error("a similarity is {value}, but must be a number no greater than 1")]
    Similarity {
        /// What the similarity gave.
        value: f64,
    },
    /// So many objects lie on top of each other that the input cannot be a real scene.
    #[error("a frame has over {limit} close pairs of a true object and a result")]
    TooManyPairs {
        /// The most pairs that a frame may have.
        limit: usize,
    },
    /// Two lists that must go item by item together do not.
    #[error("the truth has {truth} items, but the results have {results}")]
    LengthMismatch {
        /// The length of the truth.
        truth: usize,
        /// The length of the results.
        results: usize,
    },
    /// An index does not name one of the things it should.
    #[error("{what} {index} is out of range: there are {count}")]
    OutOfRange {
        /// What the index names.
        what: &'static str,
        /// The index.
        index: usize,
        /// How many there are.
        count: usize,
    },
    /// A number that must be ranked or averaged is NaN or infinite.
    #[error("{what} is {value}, but must be a finite number")]
    NotFinite {
        /// What the number is.
        what: &'static str,
        /// Its value.
        value: f64,
    },
}

pub(crate) fn check_lengths(truth: usize, results: usize) -> Result<(), MetricError> {
    if truth == results { Ok(()) } else { Err(MetricError::LengthMismatch { truth, results }) }
}

pub(crate) fn check_index(
    what: &'static str,
    index: usize,
    count: usize,
) -> Result<(), MetricError> {
    if index < count { Ok(()) } else { Err(MetricError::OutOfRange { what, index, count }) }
}

pub(crate) fn check_finite(
    what: &'static str,
    values: impl IntoIterator<Item = f64>,
) -> Result<(), MetricError> {
    let bad = values.into_iter().find(|value| !value.is_finite());
    bad.map_or(Ok(()), |value| Err(MetricError::NotFinite { what, value }))
}
