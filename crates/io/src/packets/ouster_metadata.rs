//! The JSON file that describes an Ouster sensor, flat as before firmware 2.4 or in sections.

use std::path::Path;

use perception_core::nalgebra::{Matrix4, Vector2};
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::{Error, Result, read_text};

/// Lengths are in metres and angles in radians.
pub(super) struct Metadata {
    /// Each beam's altitude and azimuth.
    pub beams: Vec<(f64, f64)>,
    /// Where the beams leave the head: outward, and up.
    pub beam_origin: Vector2<f64>,
    pub lidar_to_sensor: Matrix4<f64>,
    pub columns: usize,
    pub columns_per_packet: usize,
    /// The first and last column that are sent. It may wrap around.
    pub window: [usize; 2],
    pub profile: String,
    /// Whether packets have the functional-safety header.
    pub safety_header: bool,
    pub serial_number: Option<u64>,
}

struct Document<'a> {
    path: &'a Path,
    root: Value,
}

impl Document<'_> {
    /// Looks at the top, then in each section.
    fn optional<T: DeserializeOwned>(&self, key: &str) -> Result<Option<T>> {
        let sections = self.root.as_object().into_iter().flat_map(|root| root.values());
        let value = [&self.root].into_iter().chain(sections).find_map(|section| section.get(key));
        (value.filter(|value| !value.is_null()).map(T::deserialize).transpose()).map_err(|cause| {
            Error::invalid(self.path, format!("`{key}`: {:.200}", cause.to_string()))
        })
    }

    fn required<T: DeserializeOwned>(&self, key: &str) -> Result<T> {
        let missing =
            || Error::invalid(self.path, format!("not Ouster metadata: `{key}` is missing"));
        self.optional(key)?.ok_or_else(missing)
    }

    /// A transform whose translation is in millimetres.
    fn transform(&self, key: &str) -> Result<Option<Matrix4<f64>>> {
        Ok(self.optional::<[f64; 16]>(key)?.map(|values| {
            let mut matrix = Matrix4::from_row_slice(&values);
            matrix.fixed_view_mut::<3, 1>(0, 3).unscale_mut(1000.0);
            matrix
        }))
    }

    fn check(&self, holds: bool, cause: impl FnOnce() -> String) -> Result<()> {
        if holds { Ok(()) } else { Err(Error::invalid(self.path, cause())) }
    }

    fn beams(&self) -> Result<Vec<(f64, f64)>> {
        let altitudes: Vec<f64> = self.required("beam_altitude_angles")?;
        let azimuths: Vec<f64> = self.required("beam_azimuth_angles")?;
        let pixels = self.optional("pixels_per_column")?.unwrap_or(altitudes.len());
        let counts = [altitudes.len(), azimuths.len()];
        self.check(counts == [pixels; 2] && (1..=512).contains(&pixels), || {
            format!(
                "{} altitudes and {} azimuths do not describe {pixels} beams",
                counts[0], counts[1]
            )
        })?;
        Ok(altitudes.iter().zip(azimuths).map(|(a, b)| (a.to_radians(), b.to_radians())).collect())
    }

    fn columns(&self) -> Result<usize> {
        if let Some(columns) = self.optional("columns_per_frame")? {
            return Ok(columns);
        }
        let mode: String = self.required("lidar_mode")?;
        let columns = mode.split_once('x').and_then(|(columns, _rate)| columns.parse().ok());
        let cause = || format!("`lidar_mode` is {mode:.40}, not such as 1024x10");
        columns.ok_or_else(|| Error::invalid(self.path, cause()))
    }
}

/// Some tools write every number as a float, such as `1024.0`.
fn tidy_whole_numbers(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(tidy_whole_numbers),
        Value::Object(members) => members.values_mut().for_each(tidy_whole_numbers),
        _ => {
            if let Some(number) = value.as_f64().filter(|&number| number == number as u64 as f64) {
                *value = (number as u64).into();
            }
        }
    }
}

impl Metadata {
    pub fn read(path: &Path) -> Result<Self> {
        let mut root = serde_json::from_str(&read_text(path)?)
            .map_err(|cause| Error::invalid(path, format!("not valid JSON: {cause}")))?;
        tidy_whole_numbers(&mut root);
        let document = Document { path, root };
        let beams = document.beams()?;
        let columns = document.columns()?;
        let columns_per_packet = document.optional("columns_per_packet")?.unwrap_or(16);
        let window = document.optional("column_window")?.unwrap_or([0, columns.saturating_sub(1)]);
        let fits = columns <= 1 << 14 && window.iter().all(|&column| column < columns);
        document.check(fits && (1..=columns).contains(&columns_per_packet), || {
            format!("{columns} columns, {columns_per_packet} a packet, in the window {window:?} cannot be")
        })?;
        let beam_origin = match document.transform("beam_to_lidar_transform")? {
            Some(transform) => Vector2::new(transform.m14, transform.m34),
            None => {
                Vector2::x() * document.required::<f64>("lidar_origin_to_beam_origin_mm")? / 1000.0
            }
        };
        let lidar_to_sensor = document.transform("lidar_to_sensor_transform")?;
        let profile: String = document.optional("udp_profile_lidar")?.unwrap_or("LEGACY".into());
        let header: Option<String> = document.optional("header_type")?;
        let serial_number = document.optional::<Value>("prod_sn")?;
        Ok(Self {
            beams,
            beam_origin,
            lidar_to_sensor: lidar_to_sensor.ok_or_else(|| {
                Error::invalid(path, "not Ouster metadata: `lidar_to_sensor_transform` is missing")
            })?,
            columns,
            columns_per_packet,
            window,
            safety_header: profile.starts_with("FUSA_") || header.as_deref() == Some("FUSA"),
            profile,
            serial_number: serial_number
                .and_then(|n| n.as_u64().or_else(|| n.as_str()?.parse().ok())),
        })
    }
}
