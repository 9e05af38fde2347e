//! A folder with a text file of labels for each frame.

use std::collections::HashSet;
use std::fmt::Display;
use std::path::Path;

use anyhow::{Result, ensure};
use perception::io::{cloud_files, write_file};

use crate::sources::Sources;

pub struct Labels<'a> {
    folder: &'a Path,
    sources: Sources,
    written: HashSet<String>,
}

impl<'a> Labels<'a> {
    pub fn new(folder: &'a Path, input: &Path) -> Self {
        // A live sensor or a bag's folder has no cloud files.
        let sources = Sources::new(cloud_files(input).unwrap_or_default());
        Self { folder, sources, written: HashSet::new() }
    }

    /// Writes `<frame>.txt`, one label a line.
    pub fn write(&mut self, frame: &str, mut labels: impl Iterator<Item: Display>) -> Result<()> {
        ensure!(
            self.written.insert(frame.to_owned()),
            "two inputs are named {frame}, and so would their labels be"
        );
        let path = self.folder.join(format!("{frame}.txt"));
        self.sources.check_output(&path)?;
        Ok(write_file(&path, |file| labels.try_for_each(|label| writeln!(file, "{label}")))?)
    }

    pub fn frames(&self) -> usize {
        self.written.len()
    }
}
