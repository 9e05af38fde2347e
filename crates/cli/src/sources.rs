//! The files that a command reads, which its output must not replace.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

pub struct Sources(HashSet<PathBuf>);

impl Sources {
    pub fn new(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        Self(paths.into_iter().filter_map(|path| path.as_ref().canonicalize().ok()).collect())
    }

    /// Refuses to write `path` if it is one of them, or a folder.
    pub fn check_output(&self, path: &Path) -> Result<()> {
        let name = path.display();
        ensure!(!path.is_dir(), "{name} is a folder, where a file is to be written");
        ensure!(
            !path.canonicalize().is_ok_and(|path| self.0.contains(&path)),
            "{name} is among the input and would be overwritten; give another --out"
        );
        Ok(())
    }
}
