//! Which files of a folder are its frames.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::frame_name;
use crate::cloud::Format;
use crate::{Error, Result};

/// Notes, labels and time lists are text too, so a text format must outnumber another by this
/// much to be taken for the frames.
const TEXT_HANDICAP: usize = 3;

/// Orders paths as people do: `1`, `2`, `10`.
pub fn natural_order(a: &Path, b: &Path) -> Ordering {
    let (a, b) = (a.as_os_str().as_encoded_bytes(), b.as_os_str().as_encoded_bytes());
    natural_key(a).cmp(natural_key(b)).then(a.cmp(b))
}

/// Runs of digits, which compare by value, and the runs between them.
fn natural_key(name: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    name.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()).map(|run| {
        let digits = &run[run.iter().take_while(|&&byte| byte == b'0').count()..];
        if run[0].is_ascii_digit() { (digits.len(), digits) } else { (usize::MAX, run) }
    })
}

/// The files that [`OpenOptions::collection`](crate::OpenOptions::collection) reads, in natural
/// order. A file gives itself.
pub fn cloud_files(path: impl AsRef<Path>) -> Result<Vec<PathBuf>> {
    Ok(list(path.as_ref(), true)?.0)
}

/// Whether the name is that of a cloud file: its extension is a known one, and it is not hidden.
pub fn is_cloud_file(path: impl AsRef<Path>) -> bool {
    Format::of(path.as_ref()).is_some() && !frame_name(path.as_ref()).starts_with(['.', '~'])
}

/// The frames at `path` in natural order, and the number of other entries.
pub(super) fn list(path: &Path, collection: bool) -> Result<(Vec<PathBuf>, usize)> {
    if path.metadata().map_err(Error::io(path))?.is_dir() {
        list_folder(path, collection)
    } else {
        Ok((vec![path.to_owned()], 0))
    }
}

fn list_folder(folder: &Path, collection: bool) -> Result<(Vec<PathBuf>, usize)> {
    let mut by_format: BTreeMap<Format, Vec<PathBuf>> = BTreeMap::new();
    let mut entries = 0;
    for entry in folder.read_dir().map_err(Error::io(folder))? {
        let path = entry.map_err(Error::io(folder))?.path();
        entries += 1;
        if let Some(format) = Format::of(&path).filter(|_| is_cloud_file(&path) && !path.is_dir()) {
            by_format.entry(format).or_default().push(path);
        }
    }
    let mut files = if collection { collected(by_format) } else { sequence(by_format) };
    if files.is_empty() {
        let cause = format!("the folder holds no cloud files ({})", Format::EXTENSIONS);
        return Err(Error::invalid(folder, cause));
    }
    files.sort_unstable_by(|a, b| natural_order(a, b));
    let strays = entries - files.len();
    Ok((files, strays))
}

/// Every file, but for `.txt` files beside clouds in other formats, and tables such as `truth.csv`
/// beside frames that are all named by numbers.
fn collected(mut by_format: BTreeMap<Format, Vec<PathBuf>>) -> Vec<PathBuf> {
    if by_format.len() > 1 {
        by_format.remove(&Format::Table("txt"));
    }
    let is_frame = |path: &PathBuf| frame_name(path).starts_with(|c: char| c.is_ascii_digit());
    let is_table = |path: &PathBuf| matches!(Format::of(path), Some(Format::Table(_)));
    let mut files: Vec<PathBuf> = by_format.into_values().flatten().collect();
    let mut others = files.iter().filter(|path| !is_table(path)).peekable();
    if others.peek().is_some() && others.all(is_frame) {
        files.retain(is_frame);
    }
    files
}

/// The files of the commonest format, less any `map.pcd` among numbered ones.
fn sequence(by_format: BTreeMap<Format, Vec<PathBuf>>) -> Vec<PathBuf> {
    let is_numbered = |path: &PathBuf| frame_name(path).contains(|c: char| c.is_ascii_digit());
    let candidates = by_format.into_iter().map(|(format, mut files)| {
        let numbered = files.iter().filter(|path| is_numbered(path)).count();
        if numbered >= 2 && 2 * numbered > files.len() {
            files.retain(is_numbered);
        }
        let weight = if matches!(format, Format::Table(_)) { 1 } else { TEXT_HANDICAP };
        (weight * (files.len() + numbered), files)
    });
    candidates.max_by_key(|(votes, _)| *votes).map(|(_, files)| files).unwrap_or_default()
}
