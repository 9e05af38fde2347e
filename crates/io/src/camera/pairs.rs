//! Which images of a folder are its frames, and which of two folders belong together.

use std::path::{Path, PathBuf};

use crate::{Error, Result, natural_order};

const EXTENSIONS: [&str; 3] = ["png", "jpg", "jpeg"];

/// The PNG and JPEG files of a folder in natural order, or the one file that `path` is.
/// Hidden files and those of other kinds are skipped.
pub fn list_images(path: impl AsRef<Path>) -> Result<Vec<PathBuf>> {
    let path = path.as_ref();
    if !path.metadata().map_err(Error::io(path))?.is_dir() {
        return Ok(vec![path.into()]);
    }
    let mut images = Vec::new();
    for entry in path.read_dir().map_err(Error::io(path))? {
        let entry = entry.map_err(Error::io(path))?;
        let (file, is_hidden) =
            (entry.path(), entry.file_name().as_encoded_bytes().starts_with(b"."));
        let is_image = file
            .extension()
            .is_some_and(|end| EXTENSIONS.iter().any(|known| end.eq_ignore_ascii_case(known)));
        if is_image && !is_hidden && !file.is_dir() {
            images.push(file);
        }
    }
    if images.is_empty() {
        return Err(Error::invalid(path, "the folder holds no PNG or JPEG images"));
    }
    images.sort_unstable_by(|a, b| natural_order(a, b));
    Ok(images)
}

/// The left and right image of each frame, from two files or two folders. They are paired in order,
/// so the folders must be of equal length, and a name that both hold must be at the same place.
pub fn list_pairs(left: impl AsRef<Path>, right: impl AsRef<Path>) -> Result<Vec<[PathBuf; 2]>> {
    let (left, right) = (left.as_ref(), right.as_ref());
    let (lefts, rights) = (list_images(left)?, list_images(right)?);
    if lefts.len() != rights.len() {
        let cause = format!(
            "holds {} image(s), but {} holds {}",
            lefts.len(),
            right.display(),
            rights.len()
        );
        return Err(Error::invalid(left, cause));
    }
    let names: std::collections::HashSet<_> = rights.iter().map(|path| path.file_name()).collect();
    let mut pairs = lefts.iter().zip(&rights);
    if let Some((left, right)) =
        pairs.find(|(a, b)| a.file_name() != b.file_name() && names.contains(&a.file_name()))
    {
        let cause = format!(
            "would be paired with {}, so an earlier frame is missing on one side",
            right.display()
        );
        return Err(Error::invalid(left, cause));
    }
    Ok(lefts.into_iter().zip(rights).map(<[PathBuf; 2]>::from).collect())
}
