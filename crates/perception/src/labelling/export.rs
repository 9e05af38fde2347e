use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use perception_core::{Class, Cluster, PointCloud, Scan, Timestamp, Track, TrackId};
use perception_io::{Error, Result, write_pcd};

use super::labeller::{is_gone, points_of};

/// Writes each track's clouds as `<class>/track-<id>/<frame>.pcd`, which training reads.
///
/// When a track's label changes, its whole folder moves. Its distant, sparse views so get the label
/// that it earned up close, and a wrong label is put right by moving one folder. Frames in
/// which it has lost its label are left out.
#[derive(Debug)]
pub struct ObjectExporter {
    root: PathBuf,
    /// Each track's folder, and when it was last written to.
    folders: BTreeMap<TrackId, (PathBuf, Timestamp)>,
    object: PointCloud,
}

impl ObjectExporter {
    /// Starts an export into `root`, which must be new or empty: ids repeat from run to run.
    pub fn create(root: impl AsRef<Path>) -> Result<Self> {
        let root = root.as_ref();
        fs::create_dir_all(root).map_err(Error::io(root))?;
        if root.read_dir().map_err(Error::io(root))?.next().is_some() {
            return Err(Error::invalid(
                root,
                "already holds files; export each recording to a new folder",
            ));
        }
        Ok(Self { root: root.to_owned(), folders: BTreeMap::new(), object: PointCloud::default() })
    }

    /// Writes the points of each track seen in frame number `frame`, around the sensor. The other
    /// arguments are those of [`Labeller::label`](super::Labeller::label), after it.
    pub fn write(
        &mut self,
        frame: usize,
        scan: &Scan,
        clusters: &[Cluster],
        tracks: &[Track],
    ) -> Result<()> {
        for track in tracks {
            let Some(points) = points_of(track, clusters) else { continue };
            let folder =
                self.root.join(folder_name(&track.class)).join(format!("track-{}", track.id));
            let earlier = self.folders.get(&track.id).filter(|(earlier, _)| *earlier != folder);
            if earlier.is_some() && track.class == Class::Unknown {
                continue;
            }
            fs::create_dir_all(&folder).map_err(Error::io(&folder))?;
            if let Some((earlier, _)) = earlier {
                move_files(earlier, &folder).map_err(Error::io(earlier))?;
            }
            let file = folder.join(format!("{frame:06}.pcd"));
            self.folders.insert(track.id, (folder, scan.time));
            scan.select(points, &mut self.object);
            write_pcd(file, &self.object, &[])?;
        }
        self.folders.retain(|_, (_, written)| !is_gone(*written, scan.time));
        Ok(())
    }
}

/// File by file, since a track that was long hidden may have left some in `to` before.
fn move_files(from: &Path, to: &Path) -> std::io::Result<()> {
    for entry in from.read_dir()?.collect::<std::io::Result<Vec<_>>>()? {
        fs::rename(entry.path(), to.join(entry.file_name()))?;
    }
    fs::remove_dir(from)
}

/// A class's name can come from a weights file, and must not lead out of the export's folder.
fn folder_name(class: &Class) -> String {
    class.name().replace(|c: char| !(c.is_alphanumeric() || " -_".contains(c)), "_")
}
