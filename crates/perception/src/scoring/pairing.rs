//! Finds each results file's truth.

use std::path::{Path, PathBuf};

use perception_io::{Error, Result, natural_order};

pub(super) struct SequenceFiles {
    pub name: String,
    pub truth: PathBuf,
    pub results: PathBuf,
}

/// Where a benchmark keeps its files.
pub(super) struct Layout {
    /// The extension of results files.
    pub extension: &'static str,
    /// Where the truth lies in one sequence's own folder.
    pub in_sequence: &'static [&'static str],
    /// Subfolders of the data set that may hold the sequences.
    pub subfolders: &'static [&'static str],
}

impl Layout {
    /// `truth` is a file, one sequence's folder or a folder of sequences; `results` is a file or a
    /// folder of files named for their sequences.
    pub fn pair(&self, truth: &Path, results: &Path) -> Result<Vec<SequenceFiles>> {
        let is_folder =
            |path: &Path| Ok::<_, Error>(path.metadata().map_err(Error::io(path))?.is_dir());
        let only_truth = if is_folder(truth)? { self.truth_in(truth) } else { Some(truth.into()) };
        let mut files =
            if is_folder(results)? { self.list(results)? } else { vec![results.into()] };
        if only_truth.is_some() && files.len() > 1 {
            let count = files.len();
            files.retain(|file| Some(file) != only_truth.as_ref() && is_named_in(file, truth));
            if files.len() != 1 {
                let cause = format!(
                    "holds {count} files, but the truth is of one sequence: name its results file"
                );
                return Err(Error::invalid(results, cause));
            }
        }
        let with_truth = |results: PathBuf| {
            let name = results.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            let found = only_truth.clone().or_else(|| self.truth_of(&name, truth));
            let missing = || format!("{} has no truth for a sequence `{name}`", truth.display());
            let truth = found.ok_or_else(|| Error::invalid(&results, missing()))?;
            Ok(SequenceFiles { name, truth, results })
        };
        files.into_iter().map(with_truth).collect()
    }

    fn list(&self, folder: &Path) -> Result<Vec<PathBuf>> {
        let mut files = Vec::new();
        for entry in folder.read_dir().map_err(Error::io(folder))? {
            let entry = entry.map_err(Error::io(folder))?;
            let (path, is_hidden) = (entry.path(), entry.file_name().as_encoded_bytes()[0] == b'.');
            if !is_hidden
                && path.extension().is_some_and(|it| it.eq_ignore_ascii_case(self.extension))
            {
                files.push(path);
            }
        }
        if files.is_empty() {
            return Err(Error::invalid(folder, format!("holds no .{} file", self.extension)));
        }
        files.sort_by(|a, b| natural_order(a, b));
        Ok(files)
    }

    fn truth_in(&self, sequence: &Path) -> Option<PathBuf> {
        self.in_sequence.iter().map(|file| sequence.join(file)).find(|path| path.is_file())
    }

    fn truth_of(&self, name: &str, root: &Path) -> Option<PathBuf> {
        [""].iter().chain(self.subfolders).map(|folder| root.join(folder)).find_map(|folder| {
            let file = folder.join(format!("{name}.{}", self.extension));
            self.truth_in(&folder.join(name)).or_else(|| file.is_file().then_some(file))
        })
    }
}

/// Whether a part of `path` has the name of `file`.
fn is_named_in(file: &Path, path: &Path) -> bool {
    path.iter().any(|part| [file.file_stem(), file.file_name()].contains(&Some(part)))
}
