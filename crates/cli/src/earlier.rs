//! Keeps an earlier run's files until the run that replaces them has succeeded.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};

/// Files that this run writes, and that an earlier one had left.
#[derive(Default)]
pub struct Earlier(Vec<PathBuf>);

/// `tracks.earlier.csv` for `tracks.csv` and `earlier`.
fn marked(path: &Path, mark: &str) -> PathBuf {
    path.with_extension(mark).with_added_extension(path.extension().unwrap_or_default())
}

fn rename(from: &Path, to: &Path) -> Result<()> {
    fs::rename(from, to).with_context(|| from.display().to_string())
}

impl Earlier {
    /// Moves those of `paths` that exist out of the way. They stay there if the run is killed.
    pub fn set_aside(paths: impl IntoIterator<Item = PathBuf>) -> Result<Self> {
        let paths: Vec<_> = paths.into_iter().filter(|path| path.is_file()).collect();
        paths.iter().try_for_each(|path| rename(path, &marked(path, "earlier")))?;
        Ok(Self(paths))
    }

    pub fn discard(self) -> Result<()> {
        self.0
            .iter()
            .map(|path| marked(path, "earlier"))
            .try_for_each(|path| fs::remove_file(&path).with_context(|| path.display().to_string()))
    }

    /// Puts them back. What the failed run wrote in their place is kept as `tracks.partial.csv` and so on.
    pub fn restore(self) -> Result<()> {
        self.0.iter().try_for_each(|path| {
            if path.exists() {
                rename(path, &marked(path, "partial"))?;
            }
            rename(&marked(path, "earlier"), path)
        })
    }
}
