//! The real objects of `lidar/objects-kitti` and `lidar/objects-clutter`.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result};
use perception::{Class, Point};

/// The classes that real objects are scored in; an animal counts as other.
pub const CLASSES: [Class; 4] = [Class::Car, Class::Pedestrian, Class::Cyclist, Class::Other];
const MIN_POINTS: usize = 20;
/// KITTI's boxes have this much ground in them, in metres.
const GROUND: f32 = 0.15;

/// One labelled object.
#[derive(Clone, Debug)]
pub struct RealObject {
    /// Its points, around the sensor.
    pub points: Vec<Point>,
    /// Its place in [`CLASSES`].
    pub label: usize,
    /// The scan that it was cut from.
    pub scan: String,
    /// Whether its scan is one of the every second that were kept out of sight during development.
    pub held_out: bool,
}

#[derive(serde::Deserialize)]
struct Row {
    class: String,
    frame: String,
    offset: usize,
    count: usize,
    cz: f32,
    h: f32,
}

/// The objects of twenty points or more under `data`, without trucks, trams, sitting people and misc.
pub fn objects(data: &Path) -> Result<Vec<RealObject>> {
    let mut objects = Vec::new();
    for (folder, has_ground) in [("lidar/objects-kitti", true), ("lidar/objects-clutter", false)] {
        let folder = data.join(folder);
        let bytes = std::fs::read(folder.join("points.bin"))
            .with_context(|| folder.display().to_string())?;
        let values: Vec<f32> =
            bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect();
        let rows: Vec<Row> = csv::Reader::from_path(folder.join("objects.csv"))?
            .deserialize()
            .collect::<Result<_, _>>()?;
        let scans: BTreeSet<&str> = rows.iter().map(|row| row.frame.as_str()).collect();
        for row in &rows {
            let label = match row.class.to_lowercase().as_str() {
                "truck" | "tram" | "misc" | "person_sitting" => continue,
                "car" | "van" => 0,
                "pedestrian" | "person" => 1,
                "cyclist" => 2,
                _ => 3,
            };
            let floor = if has_ground { row.cz - row.h / 2.0 + GROUND } else { f32::MIN };
            let points = values.as_chunks().0[row.offset..][..row.count]
                .iter()
                .map(|&[x, y, z, _]| [x, y, z]);
            let points: Vec<Point> = points.filter(|point| point[2] > floor).collect();
            if points.len() >= MIN_POINTS {
                let held_out = scans.range(..row.frame.as_str()).count() % 2 == 1;
                objects.push(RealObject { points, label, scan: row.frame.clone(), held_out });
            }
        }
    }
    Ok(objects)
}
