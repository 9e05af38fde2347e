use std::fmt::{self, Display};
use std::path::{Path, PathBuf};

use perception_core::SettingError;

/// The result of reading or writing.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why reading or writing failed. Each message is one line that holds the whole cause.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The operating system refused.
    #[error("{}: {cause}", path.display())]
    Io {
        /// The file or folder.
        path: PathBuf,
        /// What the system said.
        cause: std::io::Error,
    },
    /// What a file holds cannot be used.
    #[error("{}{}: {cause}", path.display(), AtLine(*line))]
    Invalid {
        /// The file or folder.
        path: PathBuf,
        /// The line of a text file, counted from 1.
        line: Option<usize>,
        /// What is wrong, with the offending value.
        cause: String,
    },
    /// An option is out of range.
    #[error(transparent)]
    Setting(#[from] SettingError),
}

impl Error {
    /// For `map_err`: names `path` in a system error.
    pub fn io(path: &Path) -> impl Fn(std::io::Error) -> Self + Copy {
        move |cause| Self::Io { path: path.into(), cause }
    }

    /// Something is wrong with the file as a whole.
    pub fn invalid(path: &Path, cause: impl Display) -> Self {
        Self::Invalid { path: path.into(), line: None, cause: one_line(cause) }
    }

    pub(crate) fn built_without(path: &Path, feature: &str) -> Self {
        Self::invalid(path, format!("perception-io was built without `{feature}`"))
    }

    /// Something is wrong on `line`, counted from 1.
    pub fn at_line(path: &Path, line: usize, cause: impl Display) -> Self {
        Self::Invalid { path: path.into(), line: Some(line), cause: one_line(cause) }
    }
}

/// Causes quote the file, which may hold line breaks and terminal escapes.
fn one_line(cause: impl Display) -> String {
    cause.to_string().replace(char::is_control, " ")
}

struct AtLine(Option<usize>);

impl Display for AtLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.map_or(Ok(()), |line| write!(f, ", line {line}"))
    }
}
