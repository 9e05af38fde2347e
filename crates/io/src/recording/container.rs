//! The files that hold many frames.

use std::path::{Path, PathBuf};

use super::{folder, natural_order};
use crate::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Container {
    Ros1,
    Mcap,
    Sqlite,
    /// A ROS 2 bag's file, compressed as a whole.
    Zipped,
    Capture,
}

impl Container {
    pub fn of(path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_string_lossy().to_ascii_lowercase();
        let endings = [
            (".bag", Self::Ros1),
            (".bag.active", Self::Ros1),
            (".mcap", Self::Mcap),
            (".db3", Self::Sqlite),
            (".mcap.zstd", Self::Zipped),
            (".db3.zstd", Self::Zipped),
            (".pcap", Self::Capture),
            (".pcapng", Self::Capture),
            (".cap", Self::Capture),
        ];
        let (_, container) = endings.into_iter().find(|(ending, _)| name.ends_with(ending))?;
        (!name.starts_with('.') && !path.is_dir()).then_some(container)
    }

    /// Why this build has no reader for the file.
    pub fn unreadable(path: &Path) -> Error {
        match Self::of(path) {
            Some(Self::Ros1) => Error::built_without(path, "ros1"),
            Some(Self::Mcap) => Error::built_without(path, "mcap"),
            Some(Self::Sqlite) => Error::built_without(path, "sqlite"),
            Some(Self::Capture) => Error::built_without(path, "pcap"),
            _ => Error::invalid(path, "compressed as a whole: unpack it first, with `zstd -d`"),
        }
    }
}

/// The files of the bag at `path`, in order; none if it is no bag. A folder is a bag if it has ROS 2's
/// `metadata.yaml`, or no fewer bag files than frames.
pub(super) fn bag_files(path: &Path) -> Result<Vec<PathBuf>> {
    let is_bag =
        |path: &PathBuf| Container::of(path).is_some_and(|kind| kind != Container::Capture);
    if !path.is_dir() {
        return Ok([path.to_owned()].into_iter().filter(is_bag).collect());
    }
    let entries = path.read_dir().map_err(Error::io(path))?;
    let mut files: Vec<PathBuf> =
        entries.flatten().map(|entry| entry.path()).filter(is_bag).collect();
    files.retain(|file| {
        Container::of(file) != Some(Container::Zipped) || !file.with_extension("").exists()
    });
    files.sort_unstable_by(|a, b| natural_order(a, b));
    let frames = || folder::list(path, false).map_or(0, |(frames, _)| frames.len());
    if !files.is_empty() && !path.join("metadata.yaml").exists() && frames() > files.len() {
        files.clear();
    }
    Ok(files)
}
