//! One file, one cloud.

mod column;
mod coordinates;
#[cfg(feature = "las")]
mod las;
#[cfg(feature = "las")]
mod laz;
#[cfg(feature = "las")]
mod laz_time;
mod lzf;
mod pcd;
mod pcd_header;
mod ply;
mod point_cloud2;
mod table;
mod text_header;
mod velodyne_bin;
mod write_pcd;

use std::path::Path;

use perception_core::{MAX_POINTS, PointCloud};

pub use coordinates::{Coordinates, NotMetres, Unit, check_metres};
pub use point_cloud2::{PointCloud2, PointField};
pub use write_pcd::write_pcd;

use crate::table::read_table;
use crate::{Error, Result, read_bytes};

/// A format that holds one cloud a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Format {
    Table(&'static str),
    Bin,
    Ply,
    Las,
    Pcd,
}

impl Format {
    pub const EXTENSIONS: &str = ".pcd, .ply, .las, .laz, .bin, .csv, .tsv, .xyz, .pts, .asc, .txt";

    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "pcd" => Some(Self::Pcd),
            "ply" => Some(Self::Ply),
            "las" | "laz" => Some(Self::Las),
            "bin" => Some(Self::Bin),
            other => (["csv", "tsv", "xyz", "pts", "asc", "txt"].into_iter())
                .find(|&extension| extension == other)
                .map(Self::Table),
        }
    }
}

/// Reads one cloud, in the format that the file's extension names.
pub fn read_cloud(path: impl AsRef<Path>, coordinates: &Coordinates) -> Result<PointCloud> {
    let path = path.as_ref();
    coordinates.check()?;
    match Format::of(path) {
        Some(Format::Bin) => {
            let bytes = read_bytes(path)?;
            match PointCloud2::parse_cdr(&bytes).filter(|message| !message.fields.is_empty()) {
                Some(message) => message.decode(path, coordinates),
                None => velodyne_bin::decode(path, &bytes, coordinates),
            }
        }
        Some(Format::Pcd) => pcd::decode(path, &read_bytes(path)?, coordinates),
        Some(Format::Table(_)) => table::decode(path, &read_table(path)?, coordinates),
        Some(Format::Ply) => ply::decode(path, &read_bytes(path)?, coordinates),
        #[cfg(feature = "las")]
        Some(Format::Las) => {
            crate::file::guarded(path, || las::decode(path, &read_bytes(path)?, coordinates))
        }
        #[cfg(not(feature = "las"))]
        Some(Format::Las) => Err(Error::built_without(path, "las")),
        None => Err(Error::invalid(path, format!("not a cloud file ({})", Format::EXTENSIONS))),
    }
}

/// What tools call the strength of a return, best first.
const INTENSITY: &[&str] =
    &["intensity", "scalar_intensity", "i", "reflectivity", "reflectance", "remission", "signal"];

/// Which of a point's named fields make the cloud.
struct Wanted {
    axes: [usize; 3],
    intensity: Option<usize>,
}

impl Wanted {
    fn find<'a>(path: &Path, names: impl Iterator<Item = &'a str>) -> Result<Self> {
        let names: Vec<&str> = names.collect();
        let find = |wanted: &str| names.iter().position(|name| name.eq_ignore_ascii_case(wanted));
        let [Some(x), Some(y), Some(z)] = ["x", "y", "z"].map(find) else {
            let cause =
                format!("x, y and z are not all among its fields: {:.200}", names.join(" "));
            return Err(Error::invalid(path, cause));
        };
        Ok(Self { axes: [x, y, z], intensity: INTENSITY.iter().find_map(|name| find(name)) })
    }
}

/// Refuses a cloud of more than [`MAX_POINTS`].
fn check_count(path: &Path, count: u64) -> Result<usize> {
    if count > MAX_POINTS as u64 {
        let cause = format!("{count} points are more than the limit of {MAX_POINTS} a frame");
        return Err(Error::invalid(path, cause));
    }
    Ok(count as usize)
}

/// Refuses a file that holds fewer points than its header claims.
fn check_complete(path: &Path, claimed: usize, held: usize) -> Result<()> {
    if held < claimed {
        let cause = format!("cut off: the header claims {claimed} points, the file holds {held}");
        return Err(Error::invalid(path, cause));
    }
    Ok(())
}
