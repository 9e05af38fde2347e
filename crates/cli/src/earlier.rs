//! Keeps an earlier run's files until the run that replaces them has succeeded.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use perception::io::unused_name;

/// Files that this run writes, and that an earlier one had left.
#[derive(Default)]
pub struct Earlier(Vec<Moved>);

struct Moved {
    path: PathBuf,
    aside: PathBuf,
}

fn rename(from: &Path, to: &Path) -> Result<()> {
    fs::rename(from, to).with_context(|| from.display().to_string())
}

impl Earlier {
    /// Moves those of `paths` that exist out of the way. They stay there if the run is killed.
    pub fn set_aside(paths: impl IntoIterator<Item = PathBuf>) -> Result<Self> {
        let moved = paths.into_iter().filter(|path| path.is_file()).map(|path| {
            let aside = unused_name(&path, "earlier");
            rename(&path, &aside).map(|()| Moved { path, aside })
        });
        moved.collect::<Result<_>>().map(Self)
    }

    pub fn discard(self) -> Result<()> {
        self.0.iter().try_for_each(|Moved { aside, .. }| {
            fs::remove_file(aside).with_context(|| aside.display().to_string())
        })
    }

    /// Puts them back. What the failed run wrote in their place is kept as `tracks.partial-1.csv` and so on.
    pub fn restore(self) -> Result<()> {
        self.0.iter().try_for_each(|Moved { path, aside }| {
            if path.exists() {
                rename(path, &unused_name(path, "partial"))?;
            }
            rename(aside, path)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_killed_runs_in_a_row_keep_the_files_of_the_run_before_them() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("tracks.csv");
        for text in ["finished", "killed"] {
            fs::write(&path, text).unwrap();
            Earlier::set_aside([path.clone()]).unwrap();
        }
        let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
        assert_eq!(
            ["tracks.earlier-1.csv", "tracks.earlier-2.csv"].map(read),
            ["finished", "killed"]
        );
    }
}
