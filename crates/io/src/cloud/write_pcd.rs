use std::path::Path;

use perception_core::Origin;
use perception_core::PointCloud;
use perception_core::nalgebra::Vector3;

use crate::{Error, Result, write_file};

/// Writes a binary PCD file: x, y, z, the intensity if there is one, and a `u32` field for each of
/// `labels`, which are names with one value a point.
///
/// A cloud whose origin is not (0, 0, 0) gets 8-byte coordinates with the origin added back, and
/// the sensor's position, if known, as its `VIEWPOINT`.
pub fn write_pcd(
    path: impl AsRef<Path>,
    cloud: &PointCloud,
    labels: &[(&str, &[u32])],
) -> Result<()> {
    let (path, count) = (path.as_ref(), cloud.points.len());
    let is_shifted = cloud.origin.position() != Vector3::zeros();
    let axis_size = if is_shifted { "8" } else { "4" };
    let mut fields = ["x", "y", "z"].map(|name| ([name, axis_size, "F", "1"], count)).to_vec();
    fields
        .extend(cloud.intensity.iter().map(|values| (["intensity", "4", "F", "1"], values.len())));
    fields.extend(labels.iter().map(|(name, values)| ([*name, "4", "U", "1"], values.len())));
    for (index, ([name, ..], length)) in fields.iter().enumerate() {
        let is_word =
            !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        if !is_word
            || fields[..index].iter().any(|([earlier, ..], _)| earlier.eq_ignore_ascii_case(name))
        {
            return Err(Error::invalid(
                path,
                format!("field name `{name}` is taken, or is not one word"),
            ));
        }
        if *length != count {
            return Err(Error::invalid(
                path,
                format!("field {name} has {length} values for {count} points"),
            ));
        }
    }
    let [x, y, z] = match cloud.origin {
        Origin::Sensor(position) => position.into(),
        Origin::Map(_) => [0.0; 3],
    };

    write_file(path, |file| {
        writeln!(file, "VERSION 0.7")?;
        for (index, key) in ["FIELDS", "SIZE", "TYPE", "COUNT"].into_iter().enumerate() {
            let words: Vec<&str> = fields.iter().map(|(words, _)| words[index]).collect();
            writeln!(file, "{key} {}", words.join(" "))?;
        }
        writeln!(file, "WIDTH {count}\nHEIGHT 1\nVIEWPOINT {x} {y} {z} 1 0 0 0")?;
        writeln!(file, "POINTS {count}\nDATA binary")?;
        let mut body = Vec::with_capacity(count * 4 * fields.len());
        for (index, point) in cloud.points.iter().enumerate() {
            if is_shifted {
                cloud.position(index).iter().for_each(|value| body.extend(value.to_le_bytes()));
            } else {
                point.iter().for_each(|value| body.extend(value.to_le_bytes()));
            }
            cloud.intensity.iter().for_each(|values| body.extend(values[index].to_le_bytes()));
            labels.iter().for_each(|(_, values)| body.extend(values[index].to_le_bytes()));
        }
        file.write_all(&body)
    })
}
