//! Folders of people's crops, named as in Market-1501.

use std::path::Path;

use perception_io::camera::{list_images, read_rgb};
use perception_io::{Error, Result};
use rayon::prelude::*;
use reid::networks::Portrait;

/// The subfolder that the data set itself trains on.
const TRAINING_FOLDER: &str = "bounding_box_train";

/// Reads the crops in `folder`, or in its `bounding_box_train` if it has one. A name such as
/// `0002_c1s1_000451_03.jpg` starts with the person and the camera; person -1, junk, is left out.
pub fn read_portraits(folder: impl AsRef<Path>) -> Result<Vec<Portrait>> {
    let inner = folder.as_ref().join(TRAINING_FOLDER);
    let mut labelled = Vec::new();
    for path in list_images(if inner.is_dir() { &inner } else { folder.as_ref() })? {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if !name.starts_with("-1_") {
            let cause =
                "the name must start with the person and the camera, as 0002_c1_451.jpg does";
            labelled.push((label(&name).ok_or_else(|| Error::invalid(&path, cause))?, path));
        }
    }
    let read =
        |((identity, camera), path)| Ok(Portrait { image: read_rgb(path)?, identity, camera });
    labelled.into_par_iter().map(read).collect()
}

fn label(name: &str) -> Option<(u64, u32)> {
    let (identity, rest) = name.split_once('_')?;
    let camera = rest.strip_prefix(['c', 'C'])?.split(|c: char| !c.is_ascii_digit()).next()?;
    Some((identity.parse().ok()?, camera.parse().ok()?))
}
