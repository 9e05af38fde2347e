//! From a file's numbers to metres around an origin.

use std::str::FromStr;

use perception_core::nalgebra::Vector3;
use perception_core::{Origin, PointCloud, SettingError, check_range};

/// Ground LiDARs see 300 m at most, and half of their returns are far nearer.
const LARGEST_MEDIAN_RANGE: f64 = 300.0;
/// Points around a place farther than this from (0, 0, 0) were not measured in metres from there.
const SENSOR_REACH: f64 = 1000.0;
/// A sweep is about as wide as it is far, in any unit; a map tile is many times farther than wide.
const MAP_DISTANCE_TO_SPREAD: f64 = 10.0;
/// Past this, not even millimetres explain the distance.
const SURELY_MAP: f64 = LARGEST_MEDIAN_RANGE * 1000.0;
/// Enough points for a steady median.
const SAMPLE_SIZE: usize = 255;

/// The unit of length in a file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Unit {
    /// `m`
    #[default]
    Metres,
    /// `cm`
    Centimetres,
    /// `mm`
    Millimetres,
    /// `ft`, the international foot.
    Feet,
}

impl Unit {
    /// The unit's length in metres.
    pub fn metres(self) -> f64 {
        match self {
            Self::Metres => 1.0,
            Self::Centimetres => 0.01,
            Self::Millimetres => 0.001,
            Self::Feet => 0.3048,
        }
    }
}

impl FromStr for Unit {
    type Err = SettingError;

    fn from_str(symbol: &str) -> Result<Self, SettingError> {
        match symbol {
            "m" => Ok(Self::Metres),
            "cm" => Ok(Self::Centimetres),
            "mm" => Ok(Self::Millimetres),
            "ft" => Ok(Self::Feet),
            _ => Err(SettingError::new("unit", symbol, "m, cm, mm or ft")),
        }
    }
}

/// What a file does not say about its coordinates.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Coordinates {
    /// The file's unit. Clouds always come out in metres.
    pub unit: Unit,
    /// Where the sensor stood, in the file's coordinates and unit. It overrides a PCD's `VIEWPOINT`.
    pub sensor_position: Option<[f64; 3]>,
}

impl Coordinates {
    pub(crate) fn check(&self) -> Result<(), SettingError> {
        (self.sensor_position.into_iter().flatten())
            .try_for_each(|value| check_range("sensor_position", value, -1e12..=1e12))
    }

    /// Chooses an origin for `count` positions and narrows them to `f32` around it.
    pub(super) fn place(
        &self,
        count: usize,
        position: impl Fn(usize) -> [f64; 3],
        viewpoint: Option<Vector3<f64>>,
    ) -> PointCloud {
        let narrowed =
            || (0..count).map(|index| position(index).map(|value| value as f32)).collect();
        self.place_or_copy(count, &position, viewpoint, narrowed)
    }

    /// [`place`](Self::place), with `copy` for the usual case that the positions need no scale or shift.
    pub(super) fn place_or_copy(
        &self,
        count: usize,
        position: impl Fn(usize) -> [f64; 3],
        viewpoint: Option<Vector3<f64>>,
        copy: impl FnOnce() -> Vec<[f32; 3]>,
    ) -> PointCloud {
        let scale = self.unit.metres();
        let origin = match self.sensor_position {
            Some(sensor) => Origin::Sensor(Vector3::from(sensor) * scale),
            None => choose_origin(
                &sample(count, |index| Vector3::from(position(index)) * scale),
                viewpoint.map(|viewpoint| viewpoint * scale),
            ),
        };
        let shift: [f64; 3] = origin.position().into();
        if scale == 1.0 && shift == [0.0; 3] {
            return PointCloud { points: copy(), intensity: None, origin };
        }
        let points = (0..count).map(|index| {
            let position = position(index);
            std::array::from_fn(|axis| (position[axis] * scale - shift[axis]) as f32)
        });
        PointCloud { points: points.collect(), intensity: None, origin }
    }
}

fn choose_origin(sample: &[Vector3<f64>], viewpoint: Option<Vector3<f64>>) -> Origin {
    let middle = Vector3::from_fn(|axis, _| median(sample.iter().map(|point| point[axis])));
    let distance = middle.norm();
    // A viewpoint far from its points is the sensor's pose in some other frame, not a place among them.
    let among_points = |viewpoint: &Vector3<f64>| {
        *viewpoint != Vector3::zeros() && (viewpoint - middle).norm() < SENSOR_REACH.max(distance)
    };
    if let Some(viewpoint) = viewpoint.filter(among_points) {
        return Origin::Sensor(viewpoint);
    }
    let spread = median(sample.iter().map(|point| (point - middle).norm()));
    if distance > (MAP_DISTANCE_TO_SPREAD * spread).clamp(SENSOR_REACH, SURELY_MAP) {
        return Origin::Map(middle.map(f64::round));
    }
    Origin::default()
}

/// Returns from all over the cloud. Drivers write a beam with no return as NaN or as (0, 0, 0).
fn sample(count: usize, position: impl Fn(usize) -> Vector3<f64>) -> Vec<Vector3<f64>> {
    let step = count.div_ceil(SAMPLE_SIZE).max(1);
    let is_return = |point: &Vector3<f64>| point.norm_squared().is_normal();
    (0..count)
        .step_by(step)
        .filter_map(|start| (start..count.min(start + step)).map(&position).find(is_return))
        .collect()
}

/// Zero if there are no values.
fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.collect();
    let middle = values.len() / 2;
    if values.is_empty() { 0.0 } else { *values.select_nth_unstable_by(middle, f64::total_cmp).1 }
}

/// A sweep is too large to be in metres.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error(
    "half of the points are over {median_range:.0} m from the sensor: if the file is in \
     millimetres or centimetres, set the unit (--unit mm)"
)]
pub struct NotMetres {
    /// The median distance from the sensor, taking the numbers as metres.
    pub median_range: f64,
}

/// Checks that a sweep is of a size that a LiDAR can see. A cloud in map coordinates passes.
pub fn check_metres(cloud: &PointCloud) -> Result<(), NotMetres> {
    let sample = sample(cloud.points.len(), |index| Vector3::from(cloud.points[index]).cast());
    let median_range = median(sample.iter().map(Vector3::norm));
    match cloud.origin {
        Origin::Sensor(_) if median_range > LARGEST_MEDIAN_RANGE => Err(NotMetres { median_range }),
        _ => Ok(()),
    }
}
