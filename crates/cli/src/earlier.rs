//! Keeps an earlier run's files until the run that replaces them has succeeded.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use perception::io::marked_name;

/// Files that this run writes, and that an earlier one had left.
#[derive(Default)]
pub struct Earlier(Vec<PathBuf>);

fn rename(from: &Path, to: &Path) -> Result<()> {
    fs::rename(from, to).with_context(|| from.display().to_string())
}

impl Earlier {
    /// Moves those of `paths` that exist out of the way. They stay there if the run is killed.
    pub fn set_aside(paths: impl IntoIterator<Item = PathBuf>) -> Result<Self> {
        let paths: Vec<_> = paths.into_iter().filter(|path| path.is_file()).collect();
        paths.iter().try_for_each(|path| rename(path, &marked_name(path, "earlier")))?;
        Ok(Self(paths))
    }

    pub fn discard(self) -> Result<()> {
        self.0
            .iter()
            .map(|path| marked_name(path, "earlier"))
            .try_for_each(|path| fs::remove_file(&path).with_context(|| path.display().to_string()))
    }

    /// Puts them back. What the failed run wrote in their place is kept as `tracks.partial.csv` and so on.
    pub fn restore(self) -> Result<()> {
        self.0.iter().try_for_each(|path| {
            if path.exists() {
                rename(path, &marked_name(path, "partial"))?;
            }
            rename(&marked_name(path, "earlier"), path)
        })
    }
}
