//! Files made for one test.

use std::path::{Path, PathBuf};

use perception_core::PointCloud;
use perception_io::{Coordinates, Result, read_cloud};
use proptest::test_runner::{Config, RngSeed};

pub struct Scratch(tempfile::TempDir);

impl Scratch {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn file(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path().join(name);
        std::fs::write(&path, content).unwrap();
        path
    }
}

/// Reads `content` as the cloud file `name`.
pub fn cloud(name: &str, content: impl AsRef<[u8]>) -> Result<PointCloud> {
    read_cloud(Scratch::new().file(name, content), &Coordinates::default())
}

#[track_caller]
pub fn assert_fails_with<T: std::fmt::Debug>(result: Result<T>, cause: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(cause) && !message.contains('\n'), "{message}");
}

pub fn cases(cases: u32) -> Config {
    Config { cases, failure_persistence: None, rng_seed: RngSeed::Fixed(1), ..Config::default() }
}

pub fn floats(values: &[f32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

/// The body of a `binary_compressed` PCD, with `bytes` as LZF literals.
pub fn packed(bytes: &[u8]) -> Vec<u8> {
    let runs: Vec<u8> =
        bytes.chunks(32).flat_map(|run| [&[run.len() as u8 - 1], run].concat()).collect();
    [&(runs.len() as u32).to_le_bytes(), &(bytes.len() as u32).to_le_bytes(), &runs[..]].concat()
}

/// A LAS 1.4 file with millimetre steps around its first point.
#[cfg(feature = "las")]
pub fn las_bytes(points: &[[f64; 3]], format: u8, compressed: bool) -> Vec<u8> {
    let mut builder = las::Builder::from((1, 4));
    builder.point_format = las::point::Format::new(format).unwrap();
    builder.point_format.is_compressed = compressed;
    let [x, y, z] = points[0].map(|offset| las::Transform { scale: 0.001, offset: offset.round() });
    builder.transforms = las::Vector { x, y, z };
    let gps_time = builder.point_format.has_gps_time.then_some(0.0);
    let header = builder.into_header().unwrap();
    let mut writer = las::Writer::new(std::io::Cursor::new(Vec::new()), header).unwrap();
    for (intensity, &[x, y, z]) in (0..).zip(points) {
        writer
            .write_point(las::Point { x, y, z, intensity, gps_time, ..Default::default() })
            .unwrap();
    }
    writer.into_inner().unwrap().into_inner()
}
