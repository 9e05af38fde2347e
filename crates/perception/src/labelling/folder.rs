//! Training data from a user's folders.

use std::path::{Path, PathBuf};

use perception_core::{Class, PointCloud, is_finite};
use perception_io::{
    Coordinates, Error, Result, check_metres, cloud_files, is_cloud_file, natural_order,
    read_cloud, read_text,
};
use pointnet::{Dataset, Sample};
use rayon::prelude::*;

/// One in this many tracks, files or scenes is kept for validation: the thesis's share.
const VALIDATION_EVERY: usize = 5;

/// Reads labelled folders into a [`Dataset`].
#[derive(Clone, Copy, Debug, Default)]
pub struct FolderReader {
    /// The files' unit of length.
    pub coordinates: Coordinates,
    /// Whether each point's intensity is a feature.
    pub intensity: bool,
}

impl FolderReader {
    /// Objects from `<root>/<class>/<file>` and `<root>/<class>/<track>/<file>`. A track's files look
    /// alike, so they all go to training or all to validation. The class `unknown` is skipped.
    pub fn objects(&self, roots: &[PathBuf]) -> Result<Dataset> {
        let mut dataset = Dataset::default();
        let mut counts = Vec::new();
        for root in roots {
            let mut found = false;
            for folder in entries(root)?.into_iter().filter(|entry| entry.is_dir()) {
                let class =
                    Class::from_name(&folder.file_name().unwrap_or_default().to_string_lossy());
                let groups = if class == Class::Unknown { Vec::new() } else { entries(&folder)? };
                for group in groups {
                    let mut files = if group.is_dir() { entries(&group)? } else { vec![group] };
                    files.retain(|file| is_cloud_file(file));
                    if files.is_empty() {
                        continue;
                    }
                    let label = label_of(&mut dataset.classes, &class, &folder)?;
                    let samples = files.par_iter().map(|file| self.sample(file, vec![label]));
                    counts.resize(dataset.classes.len(), 0);
                    part(&mut dataset, counts[usize::from(label)])
                        .extend(samples.collect::<Result<Vec<_>>>()?);
                    counts[usize::from(label)] += 1;
                    found = true;
                }
            }
            if !found {
                return Err(Error::invalid(
                    root,
                    "holds no labelled object; expected <class>/<cloud file>",
                ));
            }
        }
        finish(dataset, roots, "files or track folders of one class")
    }

    /// Scenes from `<root>/<name>.<format>`, each beside a `<name>.txt` with one class name a point:
    /// what `perception segment` writes. Points of the class `unknown` are dropped.
    pub fn scenes(&self, roots: &[PathBuf]) -> Result<Dataset> {
        let mut dataset = Dataset::default();
        let files = roots.iter().map(cloud_files).collect::<Result<Vec<_>>>()?;
        for (index, file) in files.iter().flatten().enumerate() {
            let mut scene = self.sample(file, Vec::new())?;
            let labels_file = file.with_extension("txt");
            if labels_file == *file {
                return Err(Error::invalid(
                    file,
                    "a scene cannot be a .txt file: that name is for its labels",
                ));
            }
            let text = read_text(&labels_file)?;
            let names: Vec<&str> = text.trim_end().lines().map(str::trim).collect();
            if names.len() != scene.points.len() {
                let cause = format!("{} labels for {} points", names.len(), scene.points.len());
                return Err(Error::invalid(&labels_file, cause));
            }
            let mut known = Vec::new();
            for (point, name) in names.into_iter().enumerate() {
                match Class::from_name(name) {
                    _ if name.is_empty() => {
                        return Err(Error::at_line(&labels_file, point + 1, "no class"));
                    }
                    Class::Unknown => {}
                    class => {
                        known.push(point);
                        scene.labels.push(label_of(&mut dataset.classes, &class, &labels_file)?);
                    }
                }
            }
            let labels = std::mem::replace(&mut scene.labels, vec![0]);
            if !known.is_empty() {
                part(&mut dataset, index).push(Sample { labels, ..scene.select(&known) });
            }
        }
        finish(dataset, roots, "scenes")
    }

    fn sample(&self, file: &Path, labels: Vec<u16>) -> Result<Sample> {
        let cloud = read_cloud(file, &self.coordinates)?;
        check_metres(&cloud).map_err(|cause| Error::invalid(file, cause))?;
        let PointCloud { points, intensity, .. } = cloud;
        if !points.iter().copied().any(is_finite) {
            return Err(Error::invalid(file, "has no finite point"));
        }
        let features = match self.intensity {
            true => intensity.ok_or_else(|| Error::invalid(file, "has no intensity"))?,
            false => Vec::new(),
        };
        Ok(Sample { points, features, labels })
    }
}

/// A folder's entries in natural order, without hidden ones.
fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = folder.read_dir().and_then(Iterator::collect::<std::io::Result<Vec<_>>>);
    let mut paths: Vec<PathBuf> = (entries.map_err(Error::io(folder))?.iter())
        .filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."))
        .map(|entry| entry.path())
        .collect();
    paths.sort_by(|a, b| natural_order(a, b));
    Ok(paths)
}

fn label_of(classes: &mut Vec<Class>, class: &Class, source: &Path) -> Result<u16> {
    let place = classes.iter().position(|known| known == class).unwrap_or(classes.len());
    if place >= pointnet::MAX_CLASSES {
        return Err(Error::invalid(source, format!("more than {} classes", pointnet::MAX_CLASSES)));
    }
    if place == classes.len() {
        classes.push(class.clone());
    }
    Ok(place as u16)
}

/// The second of every five is for validation, so that two are enough to start with.
fn part(dataset: &mut Dataset, index: usize) -> &mut Vec<Sample> {
    if index % VALIDATION_EVERY == 1 { &mut dataset.validation } else { &mut dataset.training }
}

fn finish(dataset: Dataset, roots: &[PathBuf], unit: &str) -> Result<Dataset> {
    let refuse =
        |cause| Err(Error::invalid(roots.first().map_or(Path::new(""), |root| root), cause));
    if dataset.classes.len() < 2 {
        return refuse(format!(
            "training needs two classes or more, but found {}",
            dataset.classes.len()
        ));
    }
    if dataset.validation.is_empty() {
        return refuse(format!("training needs two {unit} or more, to keep one for validation"));
    }
    Ok(dataset)
}
